"""The lasso: minimize RSS / (2n) + λ‖w‖₁. The intercept is free, and λ is scikit-learn's `alpha`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import real_number
from engine.errors import InputError
from engine.linear.descent import DescentState, descend, walk_squares
from engine.linear.factoring import Regression, center, center_vector, lengths, stand_in, summarize
from engine.linear.least_squares import largest_stable_rate, solve_least_squares, squared_loss
from engine.linear.model import LinearModel, Path, as_penalties, as_start, regression_table
from engine.linear.proximal import accelerate, shrink, shrunken_step
from engine.products import solve_in_place

MAX_FEATURES = 1_000
TOLERANCE = 1e-11
# Rounds of proximal steps, each longer than the last.
ROUND_LENGTHS = range(100, 1_100, 25)


def soft_threshold(z: ArrayLike, threshold: ArrayLike) -> Any:
    """S(z, t) = sign(z) · max(|z| − t, 0), for numbers or arrays."""
    return np.vectorize(lambda z, t: shrink(float(z), float(t)), [float])(z, threshold)[()]


def proximal_step(weights: ArrayLike, gradient: ArrayLike, learning_rate: float, penalty: float) -> Any:
    """w ← S(w − η ∇J, ηλ), where J is the squared error alone."""
    step = np.vectorize(lambda *numbers: shrunken_step(*map(float, numbers)), [float])
    return step(weights, gradient, learning_rate, penalty)[()]


def lasso_objective(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike, intercept: float, penalty: float
) -> float:
    """RSS / (2n) + λ Σ |w_j|."""
    return squared_loss(X, y, weights, intercept) + penalty * float(np.abs(weights).sum())


def zeroing_penalty(X: ArrayLike, y: ArrayLike) -> float:
    """λ_max = max_j |Σ (x_j − x̄_j)(y − ȳ)| / n: the smallest λ at which every weight is zero."""
    problem = summarize(*regression_table(X, y))
    return float(abs(problem.z @ problem.R).max() / problem.n)


@dataclass(frozen=True, eq=False)
class LassoFit(LinearModel):
    converged: bool


def _solve_with_signs(G: Matrix, c: Vector, penalties: Vector, w: Vector) -> None:
    """Move w to the best point that keeps its signs, dropping each weight that reaches zero on the way.

    With the signs fixed the objective is a quadratic, which one linear system minimizes. That spares
    nearly collinear columns the millions of gradient steps they would need.
    """
    while (active := np.flatnonzero(w)).size:
        block, current = G[active].take(active, axis=1), w[active]
        move = c[active] - block @ current - penalties[active] * np.sign(current)
        block.flat[:: len(active) + 1] += 1e-14 * len(active)
        if not solve_in_place(block, move, 0.0):
            return
        overshoot = -move / current
        first = overshoot.argmax()
        w[active] += move / max(overshoot[first], 1)
        if overshoot[first] < 1:
            return
        w[active[first]] = 0


def _follow(problem: Regression, penalties: Vector) -> Path:
    """Fit from the largest penalty down, each fit starting at the one before."""
    R, z = problem.R, problem.z
    if R.shape[1] > MAX_FEATURES:
        raise InputError("linear.many_features", count=R.shape[1], limit=MAX_FEATURES)
    # Unit columns give each weight a step size that suits its scale. The penalty is rescaled to match.
    scale = lengths(R)
    scale[scale == 0] = 1
    unit = R / scale
    G, c, w = unit.T @ unit, z @ unit, np.zeros(len(scale))
    tolerance = TOLERANCE * float(lengths(z))
    weights, converged = np.empty((len(penalties), len(w))), True
    for index in np.argsort(-penalties):
        if penalties[index] == 0:
            weights[index] = solve_least_squares(problem).weights
            continue
        scaled = penalties[index] * problem.n / scale
        for steps in ROUND_LENGTHS:
            if accelerate(G, c, scaled, w, tolerance, steps):
                break
            _solve_with_signs(G, c, scaled, w)
        else:
            converged = False
        weights[index] = w / scale
    return Path(penalties, weights, np.array([problem.intercept(row) for row in weights]), converged)


def lasso_path(X: ArrayLike, y: ArrayLike, penalties: ArrayLike) -> Path:
    """The fit at each penalty, in the order given. A dropped weight is exactly 0."""
    return _follow(summarize(*regression_table(X, y)), as_penalties(penalties))


def fit_lasso(X: ArrayLike, y: ArrayLike, penalty: float = 1.0) -> LassoFit:
    path = _follow(summarize(*regression_table(X, y)), np.array([real_number(penalty, "λ", 0)]))
    return LassoFit(path.weights[0], float(path.intercepts[0]), path.converged)


def lasso_steps(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    learning_rate: float | None = None,
    max_steps: int = 200,
    start: ArrayLike | None = None,
) -> Iterator[DescentState]:
    """Plain proximal gradient descent from the weights `start`, each state with its best intercept.

    The default step is 1/L, with which the objective never rises.
    """
    table, target = stand_in(*regression_table(X, y))
    (A, x_mean), (targets, y_mean) = center(table), center_vector(target)
    penalty = real_number(penalty, "λ", 0)
    if learning_rate is None:
        learning_rate = min(largest_stable_rate(A) / 2, 1e150)
    rate = real_number(learning_rate, "learning_rate", 0, above_low=True)
    return descend(
        as_start(start, table.shape[1]),
        partial(walk_squares, A, targets, rate, penalty),
        lambda weights: (weights, y_mean - weights @ x_mean),
        max_steps,
    )
