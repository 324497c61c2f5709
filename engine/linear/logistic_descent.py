"""Logistic regression by plain gradient descent, a step at a time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import real_number
from engine.compiling import kernel
from engine.linear.descent import DescentState, descend, intercept_last
from engine.linear.least_squares import with_ones
from engine.linear.logistic import STRETCH, margins_of
from engine.linear.model import as_start, classification_table
from engine.pool import shards, spread

CELLS_PER_THREAD = 200_000


@kernel(fastmath={"reassoc", "contract"})
def _add_pulls(Z: Matrix, start: int, margins: Vector, tails: Vector, logs: Vector, sums: Vector) -> None:
    """Add Σ σ(−m) z to `sums`, and the loss to its last entry, given each t = e^−|m| and ln(1 + t)."""
    loss = 0.0
    for i in range(len(margins)):
        loss += logs[i] + max(-margins[i], 0.0)
        tails[i] = (tails[i] if margins[i] > 0 else 1.0) / (1 + tails[i])
    sums[-1] += loss
    for j in range(len(Z)):
        row, pull = Z[j, start:], 0.0
        for i in range(len(tails)):
            pull += row[i] * tails[i]
        sums[j] += pull


def _pulls(Z: Matrix, theta: Vector, part: tuple[int, int]) -> Vector:
    sums = np.zeros(len(Z) + 1)
    for start in range(*part, STRETCH):
        margins = margins_of(Z, theta, start, min(start + STRETCH, part[1]))
        tails = np.exp(np.copysign(margins, -1.0))
        _add_pulls(Z, start, margins, tails, np.log1p(tails), sums)
    return sums


@kernel
def _step(thetas: Matrix, k: int, sums: Vector, n: int, rate: float, l2: float) -> float:
    """Fill thetas[k + 1] with θ − η ∇J, and give J. The intercept is not penalized."""
    loss, d = sums[-1], thetas.shape[1]
    for j in range(d):
        shrinkage = l2 * thetas[k, j] if j < d - 1 else 0.0
        loss += shrinkage * thetas[k, j] / 2
        thetas[k + 1, j] = thetas[k, j] - rate * ((shrinkage - sums[j]) / n)
    return loss / n


def logistic_steps(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float,
    l2: float = 0.0,
    max_steps: int = 200,
    start: ArrayLike | None = None,
    positive: Any = None,
) -> Iterator[DescentState]:
    """Gradient descent on the objective divided by n, from `start` = (w₁, …, w_d, b) or from zero.

    It has the same minimum as `fit_logistic`. A state's `decision` gives the log-odds.
    """
    table, signs, _ = classification_table(X, y, positive)
    rate, l2 = real_number(learning_rate, "learning_rate", 0, above_low=True), real_number(l2, "l2", 0)
    # Each column is z = ±(x, 1).
    Z, n = np.multiply(with_ones(table).T, signs, order="C"), len(signs)
    parts = shards(n, CELLS_PER_THREAD // (len(Z) + 10))

    def walk(thetas: Matrix, losses: Vector) -> None:
        for k in range(len(losses)):
            pulls = partial(_pulls, Z, thetas[k])
            sums = np.sum(spread(pulls, parts), axis=0) if len(parts) > 1 else pulls(parts[0])
            losses[k] = _step(thetas, k, sums, n, rate, l2)

    return descend(as_start(start, len(Z)), walk, intercept_last, max_steps)
