"""Small tables full of ties and cancellations, as a learner types them in any unit and from any origin."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import cycle

import numpy as np

from engine import InputError
from quizzes import bank
from quizzes.own_numbers import NewRow, OneOf, SomeRows
from tools.demo_cases import sample_table

TYPES = [
    f"{lesson}/{name}"
    for lesson in bank.lessons()
    for name, kind in bank.computed_types(lesson).items()
    if kind.own
]
# Settings that are given in a power of the table's unit.
POWERS = {"threshold": 1, "width": 1, "m": 1, "penalty": 2}
NUMBER = re.compile(r"\d+(\.\d+)?(×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+| ?\\times ?10\^\{−?\d+\})?")


def typed(table, power, shift="0"):
    """A table of whole numbers, as it is read with each of them times 10^power, plus `shift`."""

    def read(column):
        is_numeric = column is not None and column.dtype.kind == "f"
        if not is_numeric:
            return column
        return np.array([float(Decimal(cell).scaleb(power) + Decimal(shift)) for cell in column])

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
                settings[name] = [row[j] for j, row in zip(range(len(table.columns)), cycle(table.rows()))]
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
