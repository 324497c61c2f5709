"""A learner's table in tiny or huge units: true zeros stay 0, and everything else keeps its figures."""

import itertools
import math
import re

import numpy as np
import pytest

from engine.data.dataset import Dataset
from quizzes import bank, mark
from quizzes.outcome import judge
from tests.quizzes.typed_tables import TYPES, ask, cancelling_table, outline

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SEEDS = 15


def on_paper(question):
    return {
        name: f"{key:.2e}" if isinstance(key, float) else str(key)
        for name, key in question.worked.keys.items()
    }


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
            # The axes of equal eigenvalues fall either way.
            if plain.worked.shown.get("repeated"):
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
