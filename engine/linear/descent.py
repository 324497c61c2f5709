"""The loop that gradient descent and proximal gradient descent share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import LARGEST_VALUE, whole_number
from engine.compiling import kernel
from engine.linear.model import LinearModel
from engine.linear.proximal import shrunken_step

Status = Literal["running", "converged", "diverged", "oscillating", "out_of_steps"]

# Converged: a step is this small beside the first. Diverged: the loss has grown this many times.
SETTLED, EXPLODED = 1e-8, 1e6
ROUNDING = 1e-15
STEPS_AT_ONCE = 128


def gradient_step(theta: ArrayLike, gradient: ArrayLike, learning_rate: float) -> Any:
    """θ ← θ − η ∇J(θ)."""
    return np.subtract(theta, np.multiply(learning_rate, gradient))


@dataclass(frozen=True, eq=False)
class DescentState(LinearModel):
    """The model after `step` steps. Only the last state has a status other than "running"."""

    step: int
    loss: float
    status: Status


# Given thetas[0], it fills each losses[k] with J(thetas[k]), and thetas[k + 1] with the step from there.
Walk = Callable[[Matrix, Vector], None]
# The weights and the intercept of each row of thetas.
Unpack = Callable[[Matrix], tuple[Matrix, Vector]]


@kernel(fastmath={"reassoc"})
def walk_squares(A: Matrix, y: Vector, rate: float, penalty: float, thetas: Matrix, losses: Vector) -> None:
    """The `Walk` on J = ‖Aθ − y‖² / (2n) + λ‖θ‖₁. With λ = 0 it is plain gradient descent."""
    n, d = A.shape
    gradient = np.empty(d)
    for k in range(len(losses)):
        squares = size = 0.0
        gradient[:] = 0
        for i in range(n):
            score = 0.0
            for j in range(d):
                score += A[i, j] * thetas[k, j]
            error = score - y[i]
            squares += error**2
            for j in range(d):
                gradient[j] += error * A[i, j]
        for j in range(d):
            size += abs(thetas[k, j])
            thetas[k + 1, j] = shrunken_step(thetas[k, j], gradient[j] / n, rate, penalty)
        losses[k] = squares / (2 * n) + penalty * size


def _trail(theta: Vector, walk: Walk, unpack: Unpack, count: int) -> Iterator[tuple]:
    """For `count` points: the weights, the intercept, max |θ|, the loss, and the next move and loss."""
    for done in range(0, count, STEPS_AT_ONCE):
        m = min(STEPS_AT_ONCE, count - done)
        thetas, losses = np.empty((m + 2, len(theta))), np.empty(m + 1)
        thetas[0] = theta
        with np.errstate(over="ignore", invalid="ignore"):
            walk(thetas, losses)
            weights, intercepts = unpack(thetas[:m])
            sizes, moves = abs(thetas[:m]).max(axis=1), abs(thetas[1:-1] - thetas[:m]).max(axis=1)
        columns = intercepts, sizes, losses[:m], moves, losses[1:]
        yield from zip(weights, *(column.tolist() for column in columns), strict=True)
        theta = thetas[m]


def descend(
    theta: Vector, walk: Walk, unpack: Unpack, max_steps: int, if_rising: Status = "oscillating"
) -> Iterator[DescentState]:
    """Yield the start and each step from it. A step that would overflow is never yielded.

    `if_rising` is the verdict when the steps run out and the loss has lately been going up.
    """
    max_steps = whole_number(max_steps, "max_steps", 0)

    def states() -> Iterator[DescentState]:
        first_move, last_rise = 0.0, -1
        trail = _trail(theta, walk, unpack, max_steps + 1)
        for step, (w, b, size, loss, move, next_loss) in enumerate(trail):
            if step == 0:
                first_loss = loss
            first_move = first_move or move
            if next_loss - loss > 1e-9 * first_loss:
                last_rise = step
            status: Status = "running"
            if move <= SETTLED * first_move + ROUNDING * size and math.isfinite(move):
                status = "converged"
            elif loss > EXPLODED * first_loss or not (move < LARGEST_VALUE and math.isfinite(next_loss)):
                status = "diverged"
            elif step == max_steps:
                status = if_rising if last_rise >= step // 2 else "out_of_steps"
            yield DescentState(w, b, step, loss, status)
            if status != "running":
                return

    return states()


def intercept_last(thetas: Matrix) -> tuple[Matrix, Vector]:
    """θ = (w₁, …, w_d, b)."""
    return thetas[:, :-1], thetas[:, -1]
