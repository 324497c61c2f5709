"""The size up to which a key or a shown number counts as zero.

Drawn numbers are of everyday size, so anything under `FLOOR` is rounding error. A learner's own numbers
come in any unit: they have no floor, and their solutions use `quizzes.rounding` instead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

FLOOR = 1e-12

_floor = ContextVar("floor", default=FLOOR)


def current_floor() -> float:
    return _floor.get()


@contextmanager
def floor_at(floor: float) -> Iterator[None]:
    token = _floor.set(floor)
    try:
        yield
    finally:
        _floor.reset(token)
