"""Logistic regression: minimize Σ ln(1 + e^−m) + ½ · l2 · ‖w‖², where m = ±(wᵀx + b).

The loss is a sum and the intercept is free, so `l2` is 1/C in scikit-learn. There is no penalty by
default. The positive class is the larger label, unless `positive` names it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Labels, Matrix, Vector
from engine.checks import real_number
from engine.compiling import kernel
from engine.errors import InputError
from engine.linear.factoring import BLOCK_CELLS, invert_triangle, summarize
from engine.linear.log_odds import logistic_loss, sigmoid
from engine.linear.model import LinearModel, classification_table
from engine.pool import shards, spread
from engine.products import SHARD_WORK, add_scatter, empty_tile, mirror

Separation = Literal["none", "partial", "complete"]

MAX_FEATURES = 1_000
MAX_STEPS = 200
# This many margins stay in cache while their exponentials are taken.
STRETCH = 8_192
# A total loss below ln 2 proves that every margin is positive. Going further steadies the boundary.
SEPARATED_LOSS = 1e-3


@dataclass(frozen=True, eq=False)
class LogisticFit(LinearModel):
    # The negative label, then the positive one.
    classes: Labels
    steps: int
    converged: bool
    # Without a penalty there is no finite optimum if a hyperplane parts the classes ("complete"), even with
    # some points lying on it ("partial"). The weights still predict, but their size means nothing.
    separation: Separation

    @property
    def separable(self) -> bool:
        return self.separation != "none"

    def probability(self, X: ArrayLike) -> Vector:
        """P(positive | x) = σ(wᵀx + b)."""
        return sigmoid(self.decision(X))

    def predict(self, X: ArrayLike) -> Labels:
        """The positive label where its probability is at least ½."""
        return self.classes[(self.decision(X) >= 0).astype(np.intp)]


class NewtonState(NamedTuple):
    theta: Vector
    loss: float
    # The full Newton step from here, and twice the fall in the loss that it promises.
    move: Vector
    promise: float


@kernel
def margins_of(Z: Matrix, theta: Vector, start: int, stop: int) -> Vector:
    """m = θᵀz for these columns z."""
    margins = np.zeros(stop - start)
    for j in range(len(Z)):
        row, weight = Z[j, start:stop], theta[j]
        for i in range(len(row)):
            margins[i] += weight * row[i]
    return margins


@kernel(fastmath={"reassoc", "contract"})
def _add_derivatives(Z: Matrix, first: int, doubts: Vector, gradient: Vector, hessian: Matrix) -> None:
    """Add −σ(−m) z to g and σ(m) σ(−m) zzᵀ to H, for the columns from `first` on, given each σ(−m)."""
    tile = empty_tile(len(Z), len(doubts))
    roots = np.empty(tile.shape[1])
    for start in range(0, len(doubts), len(roots)):
        doubt = doubts[start : start + len(roots)]
        for i in range(len(doubt)):
            roots[i] = math.sqrt(doubt[i] * (1 - doubt[i]))
        for j in range(len(Z)):
            row, pull = Z[j, first + start :], 0.0
            for i in range(len(doubt)):
                tile[j, i] = row[i] * roots[i]
                pull += row[i] * doubt[i]
            gradient[j] -= pull
        add_scatter(tile, len(doubt), hessian)


def _derivatives(Z: Matrix, theta: Vector, part: tuple[int, int]) -> tuple[float, Vector, Matrix]:
    """The loss of this range of columns, its gradient and its Hessian."""
    loss, gradient, hessian = 0.0, np.zeros(len(Z)), np.zeros((len(Z), len(Z)))
    for start in range(*part, STRETCH):
        margins = margins_of(Z, theta, start, min(start + STRETCH, part[1]))
        loss += logistic_loss(margins).sum()
        _add_derivatives(Z, start, sigmoid(-margins), gradient, hessian)
    mirror(hessian)
    return loss, gradient, hessian


def _examine(Z: Matrix, penalty: Matrix, theta: Vector) -> NewtonState:
    """The step −H⁻¹g, with g = −Σ σ(−m) z and H = Σ σ(m) σ(−m) z zᵀ. Each column z is ±(x, 1)."""
    gradient, hessian = penalty @ theta, penalty.copy()
    loss = float(theta @ gradient) / 2
    parts = shards(Z.shape[1], 2 * SHARD_WORK // (len(Z) + 10) ** 2)
    for more, slope, curvature in spread(partial(_derivatives, Z, theta), parts):
        loss, gradient, hessian = loss + more, gradient + slope, hessian + curvature
    # The nudge keeps H invertible when the points that bend some direction are all fitted with certainty.
    hessian.flat[:: len(Z) + 1] += 1e-15 * hessian.trace() + 1e-300
    move: Any = np.linalg.solve(hessian, -gradient)
    return NewtonState(theta, loss, move, float(-gradient @ move))


def newton(Z: Matrix, penalty: Matrix, theta: Vector) -> Iterator[NewtonState]:
    """Yield each step of Newton's method, halved until it does not raise the loss."""
    state = _examine(Z, penalty, theta)
    for _ in range(MAX_STEPS):
        yield state
        for halvings in range(60):
            trial = _examine(Z, penalty, state.theta + state.move / 2**halvings)
            if trial.loss <= state.loss * (1 + 1e-14):
                break
        else:
            return
        state = trial


def _maximize_likelihood(Z: Matrix, penalty: Matrix) -> tuple[Vector, int, bool, Separation]:
    """θ, the steps taken, whether they converged, and the separation that was found."""
    start = np.zeros(len(Z))
    if Z.shape[1] > 1_000 * len(Z):
        # A fit to a sample is cheap, and leaves only the last few steps to be taken on all the rows.
        rough, _, converged, _ = _maximize_likelihood(Z[:, ::17].copy(), penalty / 17)
        if converged and logistic_loss(margins_of(Z, rough, 0, Z.shape[1])).mean() < np.log(2):
            start = rough
    penalized = penalty.any()
    for steps, state in enumerate(newton(Z, penalty, start)):
        if state.loss < SEPARATED_LOSS and not penalized:
            return state.theta, steps, False, "complete"
        if state.promise <= 1e-11 * state.loss:
            # A step that still widens some margins, and narrows none, could be repeated forever.
            widening = margins_of(Z, state.move, 0, Z.shape[1])
            if not penalized and widening.max() > 0.1 and widening.min() > -1e-4:
                return state.theta, steps, False, "partial"
            return state.theta + state.move, steps + 1, True, "none"
    return state.theta, steps, False, "none"


def _signed_columns(X: Matrix, signs: Vector, mean: Vector, whiten: Matrix) -> Matrix:
    """z = ±((x − x̄) @ whiten, 1) for each row x, as a column."""
    Z = np.empty((whiten.shape[1] + 1, len(X)))
    Z[-1] = signs

    def fill(part: tuple[int, int]) -> None:
        for start in range(part[0], part[1], height):
            rows = slice(start, min(start + height, part[1]))
            np.matmul(whiten.T, (X[rows] - mean).T, out=Z[:-1, rows])
            Z[:-1, rows] *= signs[rows]

    height = max(BLOCK_CELLS // X.shape[1] // 2, 256)
    spread(fill, shards(len(X), 8 * height))
    return Z


def fit_logistic(X: ArrayLike, y: ArrayLike, l2: float = 0.0, positive: Any = None) -> LogisticFit:
    """Fit by Newton's method. Collinear columns share their weight, as in least squares."""
    table, signs, classes = classification_table(X, y, positive)
    l2, (n, d) = real_number(l2, "l2", 0), table.shape
    if d > MAX_FEATURES:
        raise InputError("linear.many_features", count=d, limit=MAX_FEATURES)
    problem = summarize(table, signs)
    R, mean = problem.R, problem.x_mean
    # Newton's method works on uncorrelated columns of equal size, X @ whiten, where H is easy to invert.
    if l2:
        whiten = np.sqrt(n) * invert_triangle(np.linalg.qr(np.vstack([R, np.sqrt(l2) * np.eye(d)])).R)
    else:
        basis = problem.basis()
        whiten = np.zeros((d, len(basis.kept)))
        whiten[basis.kept] = np.sqrt(n) * invert_triangle(basis.R)
    Z = _signed_columns(table, signs, mean, whiten)
    penalty = np.zeros((len(Z), len(Z)))
    penalty[:-1, :-1] = (l2 * whiten.T) @ whiten

    theta, steps, converged, separation = _maximize_likelihood(Z, penalty)
    weights = whiten @ theta[:-1]
    if not l2:
        weights = basis.shortest(weights[basis.kept])
    return LogisticFit(weights, float(theta[-1] - weights @ mean), classes, steps, converged, separation)
