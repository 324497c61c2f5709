"""One race at several sizes."""

from collections.abc import Callable
from functools import partial

from benchmarks.workload import Race, Workload


def sized(name: str, race: Callable[[int], Race], *sizes: int) -> list[Workload]:
    """A row for each size, which fills the braces in `name`. The target is that of a loop."""
    return [Workload(name.format(n), 2, partial(race, n)) for n in sizes]
