"""What ties on paper goes by the stated rule, whatever the decimals and however far from the origin."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from engine import InputError
from quizzes import bank
from quizzes.own_numbers import NewRow, OneOf, SomeRows
from tests.quizzes.by_fractions import SOLVERS
from tests.quizzes.typed_tables import typed
from tools.demo_cases import sample_table

SEEDS = 60
# A power of ten for the whole numbers, and what is then added to them.
UNITS = [(0, "0"), (-1, "0"), (-2, "0.7"), (-1, "1000.1"), (-2, "1000.1"), (-2, "100000.1")]
CHOICES = {
    "rate": [0.1, 0.3, 0.5, 0.9, 1.0],
    "n_rounds": [2, 3, 5],
    "depth": [1, 2, 3],
    "k": [1, 2, 3, 4],
    "l2": [0.0, 0.1, 1.0],
    "gamma": [0.0, 0.01, 0.5],
    "numbers": ["gaussian", "gaussian", "categorical"],
}


def tied_question(question_id, seed):
    """A question on a table with few distinct values, or None if it is refused."""
    rng, own, unit = (
        np.random.default_rng(seed),
        bank.question_type(question_id).own,
        UNITS[seed % len(UNITS)],
    )
    table = sample_table(own.needs, rows=rng.integers(4, 11), features=rng.integers(1, 4), seed=seed)
    values = rng.integers(0, rng.choice([2, 3, 4, 8]), (len(table.columns) + 1, len(table))).astype(float)
    columns = tuple(
        x if old.dtype.kind == "f" else old for x, old in zip(values, table.columns, strict=False)
    )
    target = values[-1] if own.needs.target == "number" else table.target
    table, settings = typed(replace(table, columns=columns, target=target), *unit), {}
    for name, kind in own.settings.items():
        match kind:
            case _ if name in CHOICES:
                settings[name] = rng.choice(CHOICES[name]).item()
            case OneOf(options):
                settings[name] = options[rng.integers(len(options))]
            case SomeRows():
                settings[name] = (rng.permutation(len(table))[: rng.integers(2, 4)] + 1).tolist()
            case NewRow():
                settings[name] = [column[rng.integers(len(table))] for column in table.columns]
            case _:
                settings[name] = kind.default
    try:
        question = bank.from_table(question_id, table, **settings)
        return question if question.steps else None
    except InputError:
        return None


def in_fractions(data):
    if isinstance(data, list):
        return [in_fractions(item) for item in data]
    return Fraction(str(data)) if isinstance(data, float) else data


def wrong_keys(question, solver):
    expected = solver(**{name: in_fractions(given) for name, given in question.givens.items()})
    return [
        name
        for name, key in expected.items()
        if question.worked.keys.get(name)
        != (key if isinstance(key, str) else pytest.approx(float(key), rel=1e-6, abs=1e-18))
    ]


def is_shortened(question):
    """A logistic step so long that it is cut, which the solution explains."""
    return any(
        leaf["shortened"]
        for each in question.worked.shown.get("rounds", [])
        for leaf in each.get("leaves", [])
    )


@pytest.mark.parametrize("question_id", SOLVERS)
def test_the_keys_are_those_of_exact_arithmetic(question_id):
    asked = {seed: tied_question(question_id, seed) for seed in range(SEEDS)}
    asked = {seed: question for seed, question in asked.items() if question and not is_shortened(question)}
    assert len(asked) > SEEDS / 2
    assert not [seed for seed, question in asked.items() if wrong_keys(question, SOLVERS[question_id])]
