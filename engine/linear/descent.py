"""The loop that gradient descent and proximal gradient descent share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Vector
from engine.checks import LARGEST_VALUE, whole_number
from engine.compiling import kernel
from engine.linear.model import LinearModel

Status = Literal["running", "converged", "diverged", "oscillating", "out_of_steps"]

# Converged: a step is this small beside the first. Diverged: the loss has grown this many times.
SETTLED, EXPLODED = 1e-8, 1e6
ROUNDING = 1e-15


def gradient_step(theta: ArrayLike, gradient: ArrayLike, learning_rate: float) -> Any:
    """θ ← θ − η ∇J(θ)."""
    return np.subtract(theta, np.multiply(learning_rate, gradient))


@dataclass(frozen=True, eq=False)
class DescentState(LinearModel):
    """The model after `step` steps. Only the last state has a status other than "running"."""

    step: int
    loss: float
    status: Status


@kernel
def _largest(values: Vector) -> float:
    """max |v|, or infinity if any is not a number."""
    largest = 0.0
    for value in values:
        largest = math.inf if math.isnan(value) else max(largest, abs(value))
    return largest


def descend(
    theta: Vector,
    advance: Callable[[Vector], Vector],
    unpack: Callable[[Vector], tuple[Vector, float]],
    loss_of: Callable[[Vector, float], float],
    max_steps: int,
    if_rising: Status = "oscillating",
) -> Iterator[DescentState]:
    """Yield the start and each step from it. A step that would overflow is never yielded.

    `if_rising` is the verdict when the steps run out and the loss has lately been going up.
    """
    max_steps = whole_number(max_steps, "max_steps", 0)

    def states(theta: Vector) -> Iterator[DescentState]:
        loss = first_loss = loss_of(*unpack(theta))
        first_move, last_rise = 0.0, -1
        for step in range(max_steps + 1):
            with np.errstate(over="ignore", invalid="ignore"):
                moved = advance(theta)
                move, next_loss = _largest(moved - theta), loss_of(*unpack(moved))
            first_move = first_move or move
            if next_loss - loss > 1e-9 * first_loss:
                last_rise = step
            status: Status = "running"
            if move <= SETTLED * first_move + ROUNDING * _largest(theta) and math.isfinite(move):
                status = "converged"
            elif loss > EXPLODED * first_loss or not (move < LARGEST_VALUE and math.isfinite(next_loss)):
                status = "diverged"
            elif step == max_steps:
                status = if_rising if last_rise >= step // 2 else "out_of_steps"
            yield DescentState(*unpack(theta), step, loss, status)
            if status != "running":
                return
            theta, loss = moved, next_loss

    return states(theta)


def intercept_last(theta: Vector) -> tuple[Vector, float]:
    """θ = (w₁, …, w_d, b)."""
    return theta[:-1], float(theta[-1])
