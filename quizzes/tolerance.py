"""When a typed answer counts as a given value."""

import math

from quizzes.steps import Answer, Step

UNITS_ALLOWED = 1.5
# Binary fractions must not push an answer on the very edge outside.
_EDGE = 1 + 1e-9


def to_figures(value: float, figures: int) -> float:
    return float(f"{value:.{figures}g}")


def _unit(step: Step, value: float, figures: int) -> float:
    """The size of one unit in the last of `figures` significant figures."""
    if not value:
        return step.zero_unit
    return 10.0 ** (math.floor(math.log10(abs(to_figures(value, 12)))) - figures + 1)


def matches(step: Step, typed: Answer, expected: Answer, widen: float = 1) -> bool:
    if isinstance(typed, str) or isinstance(expected, str):
        return typed == expected
    if step.kind == "count" and isinstance(expected, int):
        return abs(typed - expected) < 1e-9
    return abs(typed - expected) <= widen * UNITS_ALLOWED * _unit(step, expected, step.figures) * _EDGE


def nearly_matches(step: Step, typed: Answer, expected: Answer) -> bool:
    """Right as far as it goes: rounded to two figures, or within 1%."""
    if isinstance(typed, str) or isinstance(expected, str) or step.kind == "count":
        return False
    error = abs(typed - expected)
    rounded = typed == to_figures(typed, 2) and error <= 0.5 * _unit(step, expected, 2) * _EDGE
    return rounded or error <= 0.01 * abs(expected) * _EDGE
