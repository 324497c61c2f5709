"""A learner's table in tiny or huge units: true zeros stay 0, and everything else keeps its figures."""

import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest

from engine import InputError
from engine.data.dataset import Dataset
from quizzes import bank, mark
from quizzes.outcome import judge
from quizzes.own_numbers import NewRow, OneOf, SomeRows
from tools.demo_cases import sample_table

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TYPES = [
    f"{lesson}/{name}"
    for lesson in bank.lessons()
    for name, kind in bank.computed_types(lesson).items()
    if kind.own
]
SEEDS = 15
# Settings that are given in a power of the table's unit.
POWERS = {"threshold": 1, "width": 1, "m": 1, "penalty": 2}
NUMBER = re.compile(r"\d+(\.\d+)?(×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+| ?\\times ?10\^\{−?\d+\})?")


def typed(table, power):
    """A table of whole numbers, as it is read with each of them times 10^power."""

    def read(column):
        is_numeric = column is not None and column.dtype.kind == "f"
        return np.array([float(f"{int(cell)}e{power}") for cell in column]) if is_numeric else column

    return replace(table, columns=tuple(map(read, table.columns)), target=read(table.target))


def cancelling_table(needs, seed):
    """So few rows and values that sums cancel, fits are perfect and scores tie."""
    rng = np.random.default_rng(seed)
    table = sample_table(needs, rows=rng.integers(3, 7), features=rng.integers(1, 4), seed=seed)
    values = [(-3, 1, 2), (1, 2, 3), (-1, 0, 1, 3), (101, 102, 103)][seed % 4]
    X = rng.choice(values, (len(table.columns) + 1, len(table))).astype(float)
    if seed % 3 == 1:
        X[-1] = 3 * X[0]
    if seed % 5 == 2:
        X[-2:] = 7 * X[0] if seed % 2 else 7
    if needs.role == "weights":
        X = np.abs(X[:-1] + X[:-1].T) * (1 - np.eye(len(table)))
    columns = tuple(x if old.dtype.kind == "f" else old for x, old in zip(X, table.columns, strict=False))
    return replace(table, columns=columns, target=X[-1] if needs.target == "number" else table.target)


def ask(question_id, table, power, seed):
    """The question, or the cause of its refusal."""
    table, settings = typed(table, power), {}
    for name, kind in bank.question_type(question_id).own.settings.items():
        match kind:
            case OneOf(options):
                # These have a number of their own, in no unit.
                options = [o for o in options if o not in ("accuracies", "given", "gamma", "multinomial")]
                settings[name] = "best" if name == "start" and seed % 3 == 1 else options[seed % len(options)]
            case SomeRows():
                settings[name] = kind.within(len(table))
            case NewRow():
                settings[name] = table.rows()[0]
            case _ if name in POWERS:
                settings[name] = float(f"1e{power * POWERS[name]}")
            case _:
                settings[name] = 1.0 if name == "rate" and seed % 2 == 0 else kind.default
    try:
        question = bank.from_table(question_id, table, **settings)
        return question if question.steps else "no steps"
    except InputError as error:
        return error.cause


def outline(question):
    """The solution's words, with each number as 0 or #."""
    text = re.sub("[()]", "", question.solution("en"))
    return NUMBER.sub(lambda found: "#" if found[0].strip("0.") else "0", text)


def on_paper(question):
    return {
        name: f"{key:.2e}" if isinstance(key, float) else str(key)
        for name, key in question.worked.keys.items()
    }


def is_left_to_rounding(question):
    """Equal distances, and the axes of equal eigenvalues, fall either way in decimals."""
    by_distance = question.id in ("kmeans/run", "validation/leave_one_out")
    return (by_distance and question.worked.tie) or question.worked.shown.get("repeated")


@pytest.mark.parametrize("question_id", TYPES)
def test_the_unit_changes_only_the_powers_of_ten(question_id):
    compared = 0
    for seed in range(SEEDS):
        table = cancelling_table(bank.question_type(question_id).own.needs, seed)
        plain = ask(question_id, table, 0, seed)
        for power in (-1, -9, -20, 9, 23):
            scaled = ask(question_id, table, power, seed)
            if isinstance(plain, str):
                assert scaled == plain
                continue
            assert scaled.worked.tie == plain.worked.tie
            assert judge(scaled, on_paper(scaled)).status == "right"
            if is_left_to_rounding(plain):
                continue
            compared += 1
            assert outline(scaled) == outline(plain), (seed, power)
            assert not re.search(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]\^", scaled.solution("zh")), "LaTeX refuses two superscripts"
            for step, key in zip(scaled.steps, plain.worked.keys.values(), strict=True):
                if not isinstance(key, float):
                    assert step.answer == key
                    continue
                in_units = [key * 10.0 ** (power * degree) for degree in range(-2, 3)]
                assert any(math.isclose(step.answer, one, rel_tol=1e-6) for one in in_units), (seed, power)
    assert compared


def from_columns(question_id, x, y):
    return bank.from_table(question_id, Dataset(("x",), (np.array(x),), "y", np.array(y)))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("2.5e-14", "correct"),
        ("2.5×10⁻¹⁴", "correct"),
        ("0", "wrong"),
        ("3e-14", "wrong"),
        ("2.5e-13", "wrong"),
    ],
)
def test_a_tiny_key_wants_its_figures(text, verdict):
    asked = from_columns("regression_error/rmse", [2e-7, 1e-7], [1e-7, 3e-7])
    assert mark(asked, {"mse": text})["mse"].verdict == verdict
    assert mark(asked, {"mse": "5e-14"})["mse"].mistake == "summed"


@pytest.mark.parametrize(("x_power", "y_power"), [*itertools.product((-9, -1, 9, 23), repeat=2)])
def test_a_zero_key_takes_zero_and_no_small_number(x_power, y_power):
    x, y = [float(f"{k}e{x_power}") for k in (1, 2, 7)], [float(f"{k}e{y_power}") for k in (3, 6, 21)]
    asked = from_columns("least_squares/line", x, y)
    assert asked.worked.keys == {
        "slope": pytest.approx(3 * 10.0 ** (y_power - x_power), rel=1e-9, abs=0),
        "intercept": 0,
    }
    texts = ["0", f"1e{y_power} + 2e{y_power} - 3e{y_power}", f"1e{y_power - 3}"]
    verdicts = [mark(asked, {"intercept": text})["intercept"].verdict for text in texts]
    assert verdicts == ["correct", "correct", "wrong"]


def test_a_calculators_own_rounding_error_passes_for_zero():
    asked = from_columns("least_squares/line", [0.1, 0.2, 0.7], [0.3, 0.6, 2.1])
    assert mark(asked, {"intercept": "2.2e-16"})["intercept"].verdict == "correct"


def test_a_small_spread_far_from_the_origin_is_no_rounding_error():
    times = 1.7e12 + np.array([1.0, 2.0, 6.0])
    asked = from_columns("feature_selection/pearson", times, times[::-1])
    assert asked.worked.keys == pytest.approx({"sxy": -11, "sxx": 14, "syy": 14, "r": -11 / 14})
