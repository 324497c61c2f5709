"""Ordinary least squares: minimize RSS = Σ (y − wᵀx − b)²."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import as_matrix, as_vector, real_number
from engine.compiling import kernel
from engine.errors import InputError
from engine.linear.descent import DescentState, descend, intercept_last, walk_squares
from engine.linear.factoring import Regression, center, center_vector, solve_triangle, stand_in, summarize
from engine.linear.model import LinearModel, as_start, linear_score, regression_table


@dataclass(frozen=True, eq=False)
class LeastSquaresFit(LinearModel):
    # The rank of the centered columns. The intercept is not counted.
    rank: int

    @property
    def singular(self) -> bool:
        """Whether many weights fit equally well. These are then the ones with the smallest norm."""
        return self.rank < len(self.weights)


def solve_least_squares(problem: Regression) -> LeastSquaresFit:
    """With X = QR, the normal equations XᵀXw = Xᵀy become the triangular system Rw = Qᵀy."""
    if problem.independent:
        weights, rank = solve_triangle(problem.R, problem.z), len(problem.z)
    elif (exact := problem.solve_by_rows()) is not None:
        weights, rank = exact, problem.n - 1
    else:
        basis = problem.basis()
        weights, rank = basis.shortest(solve_triangle(basis.R, basis.z)), len(basis.kept)
    return LeastSquaresFit(weights, problem.intercept(weights), rank)


def fit_least_squares(X: ArrayLike, y: ArrayLike) -> LeastSquaresFit:
    return solve_least_squares(summarize(*regression_table(X, y)))


def slope_and_intercept(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """w = Σ (x − x̄)(y − ȳ) / Σ (x − x̄)², and b = ȳ − w x̄."""
    line = fit_least_squares(as_vector(x, "x"), y)
    if line.singular:
        raise InputError("linear.vertical")
    return float(line.weights[0]), line.intercept


def with_ones(X: ArrayLike) -> Matrix:
    """X with a last column of ones, whose weight is the intercept."""
    table = as_matrix(X)
    return np.column_stack([table, np.ones(len(table))])


def normal_equations(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """XᵀX and Xᵀy, the two sides of XᵀXθ = Xᵀy. Pass `with_ones(X)` to include an intercept."""
    table, target = regression_table(X, y)
    return table.T @ table, table.T @ target


def residuals(X: ArrayLike, y: ArrayLike, weights: ArrayLike, intercept: float = 0.0) -> Vector:
    """y − (wᵀx + b)."""
    return np.subtract(y, linear_score(X, weights, intercept))


def squared_loss(X: ArrayLike, y: ArrayLike, weights: ArrayLike, intercept: float = 0.0) -> float:
    """J = RSS / (2n)."""
    r = residuals(X, y, weights, intercept)
    return float(r @ r) / (2 * len(r))


def squared_loss_gradient(X: ArrayLike, y: ArrayLike, weights: ArrayLike, intercept: float = 0.0) -> Vector:
    """(∂J/∂w, ∂J/∂b) = −(1/n) Σ (y − ŷ) · (x, 1)."""
    r = residuals(X, y, weights, intercept)
    return -np.append(np.dot(r, X), r.sum()) / len(r)


def largest_stable_rate(X: ArrayLike) -> float:
    """2 / L, where L is the largest eigenvalue of XᵀX / n. With a larger η, descent on J diverges.

    Pass `with_ones(X)` when the intercept descends too, and centered columns when it is solved for.
    """
    table = as_matrix(X)
    # XXᵀ has the same largest eigenvalue, and is the smaller of the two for a wide table.
    gram = table.T @ table if len(table) >= table.shape[1] else table @ table.T
    curvature = float(np.linalg.eigvalsh(gram)[-1]) / len(table)
    return 2 / curvature if curvature else math.inf


def least_squares_steps(
    X: ArrayLike, y: ArrayLike, learning_rate: float, max_steps: int = 200, start: ArrayLike | None = None
) -> Iterator[DescentState]:
    """Gradient descent on J = RSS / (2n), from `start` = (w₁, …, w_d, b) or from zero."""
    table, target = stand_in(*regression_table(X, y))
    rate = real_number(learning_rate, "learning_rate", 0, above_low=True)
    return descend(
        as_start(start, table.shape[1] + 1),
        partial(walk_squares, with_ones(table), target, rate, 0.0),
        intercept_last,
        max_steps,
        # On a quadratic, the loss can rise only along a direction in which it will keep rising.
        if_rising="diverged",
    )


def rss_surface(X: ArrayLike, y: ArrayLike, across: ArrayLike, up: ArrayLike) -> Matrix:
    """RSS on a grid, shape (len(up), len(across)).

    For one column of X the axes are (w, b). For two they are (w₁, w₂), each with its best intercept.
    """
    rows, values = regression_table(X, y)
    table, target = stand_in(rows, values)
    if table.shape[1] == 1:
        table = with_ones(table)
    else:
        table = as_matrix(table, columns=2)
        table, target = center(table)[0], center_vector(target)[0]
    u, v = as_vector(across, "across"), as_vector(up, "up")
    # With [X | y] = QR, the residual has the same length as R (u, v, −1), which has at most three entries.
    R = np.linalg.qr(np.column_stack([table, target]), mode="r")
    surface = np.zeros((len(v), len(u)))
    _add_squares(np.multiply(R, math.sqrt(len(rows) / len(table)), order="C"), u, v, surface)
    return surface


@kernel
def _add_squares(R: Matrix, u: Vector, v: Vector, surface: Matrix) -> None:
    for k in range(len(R)):
        a, b, c = R[k, 0], R[k, 1], R[k, 2]
        for i in range(len(v)):
            for j in range(len(u)):
                surface[i, j] += (a * u[j] + (b * v[i] - c)) ** 2
