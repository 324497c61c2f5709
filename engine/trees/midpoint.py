"""Where a split between two neighboring values goes."""

from typing import TypeVar

from numba.extending import register_jitable

from engine.arrays import Vector

Value = TypeVar("Value", float, Vector)


@register_jitable
def midpoint(below: Value, above: Value) -> Value:
    """The threshold between two values. Between adjacent floats, where no middle exists, the lower."""
    middle = (below + above) / 2
    return middle - (middle >= above) * (middle - below)
