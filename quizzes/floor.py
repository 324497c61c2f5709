"""The size up to which a key or a shown number counts as zero.

Drawn numbers are of everyday size, so anything under `FLOOR` is rounding error. A learner's own numbers
come in any unit: their solutions have no floor and use `quizzes.rounding`, and demos lower it to suit them.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

FLOOR = 1e-12

_floor = ContextVar("floor", default=FLOOR)


def floor_for(spreads: Iterable[float]) -> float:
    """A floor well under the square of the narrowest column's spread, which is the size of its variance."""
    return min([FLOOR, *(1e-6 * spread**2 for spread in spreads if spread)])


def current_floor() -> float:
    return _floor.get()


@contextmanager
def floor_at(floor: float) -> Iterator[None]:
    token = _floor.set(floor)
    try:
        yield
    finally:
        _floor.reset(token)
