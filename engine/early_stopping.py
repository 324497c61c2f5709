"""Early stopping: end training once the validation loss has stopped improving."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from engine.arrays import Vector
from engine.checks import as_vector, whole_number
from engine.compiling import kernel


class Stop(NamedTuple):
    """Rounds count from 1."""

    last: int
    best: int
    # False if the losses ran out before the patience did.
    stopped: bool


@kernel(_nrt=False)
def watch(losses: Vector, patience: int) -> tuple[int, int, bool]:
    best = 0
    for index in range(len(losses)):
        if losses[index] < losses[best]:
            best = index
        elif index - best == patience:
            return index + 1, best + 1, True
    return len(losses), best + 1, False


def early_stop(losses: ArrayLike, patience: int) -> Stop:
    """Stop after `patience` rounds in a row that are not strictly below the best loss so far."""
    values = as_vector(losses, "losses")
    return Stop._make(watch(values, min(whole_number(patience, "patience"), len(values))))


def warm_up() -> None:
    early_stop([0], 1)
