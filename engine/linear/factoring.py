"""The linear algebra behind the fits, arranged so that no column's scale or offset costs accuracy."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, qr_multiply

from engine.arrays import Indices, Matrix, Vector
from engine.checks import LARGEST_VALUE
from engine.compiling import kernel
from engine.groups import Groups

EPSILON = np.finfo(np.float64).eps
# Going through XᵀX squares the condition number. Up to this one, 11 digits are still left.
WELL_CONDITIONED = 300
VERY_WIDE = 400
# Rows are taken in blocks that fit in the processor's cache.
BLOCK_CELLS = 50_000
# Variation this small beside a column's mean may be nothing but the rounding of its stored values.
FAINT = 1e-9
# Variation keeps 11 digits when it is added to a mean this many times as large.
FAR = 1e5


def center(X: Matrix) -> tuple[Matrix, Vector]:
    """X − x̄, and x̄."""
    rows = Groups(np.require(X, np.float64, ["C", "W"]))
    return rows.deviations(), rows.means[0]


def center_vector(y: Vector) -> tuple[Vector, float]:
    centered = y - y[0]
    offset = centered.sum() / len(y)
    centered -= offset
    return centered, y[0] + offset


def lengths(A: Matrix) -> Vector:
    """The length of each column. `hypot` is slower, but copes with squares that vanish or overflow."""
    squares = np.einsum("i...,i...->...", A, A)
    if 1e-280 < squares.min() <= squares.max() < math.inf:
        return np.sqrt(squares)
    return np.hypot.reduce(A, axis=0, initial=0.0)


def solve_triangle(R: Matrix, b: Matrix, transposed: bool = False) -> Matrix:
    """R⁻¹b, or R⁻ᵀb, reading only the upper triangle of R."""
    return lapack.dtrtrs(R, b, trans=int(transposed))[0] if len(R) else b


def invert_triangle(R: Matrix) -> Matrix:
    return lapack.dtrtri(R)[0] if len(R) else R


def cholesky_if_safe(gram: Matrix) -> Matrix | None:
    """The R of X = QR from XᵀX = RᵀR, which is several times faster than QR when it is accurate."""
    R, failed = lapack.dpotrf(gram)
    if failed or gram.diagonal().min() < 1e-280:
        return None
    inverse_condition, _ = lapack.dtrcon(R / np.sqrt(gram.diagonal()))
    return R if inverse_condition * WELL_CONDITIONED > 1 else None


def _householder(rows: Groups, y: Vector) -> Matrix:
    """The triangle of Householder's QR of the centered [X | y], found a block of rows at a time."""
    d = rows.means.shape[1]
    height, triangle = max(BLOCK_CELLS // d, 16 * d), np.empty((0, d + 1))
    for start in range(0, len(y), height):
        part, above = slice(start, start + height), len(triangle)
        # The triangle so far stands in for all the rows before.
        block = np.empty((above + len(y[part]), d + 1), order="F")
        block[:above], block[above:, :d], block[above:, d] = triangle, rows.deviations(part), y[part]
        triangle = np.triu(lapack.dgeqrt(min(d // 4 + 1, 32), block, overwrite_a=True)[0][: d + 1])
    return triangle


@kernel
def _rotate_in(triangle: Matrix, rows: Matrix) -> None:
    """Add rows to a QR factorization by Givens rotations, which are accurate for rows of any size."""
    for i in range(len(rows)):
        for j in range(len(triangle)):
            top, row = triangle[j, j:], rows[i, j:]
            if row[0] != 0:
                length = math.hypot(top[0], row[0])
                cos, sin = top[0] / length, row[0] / length
                for k in range(len(row)):
                    top[k], row[k] = cos * top[k] + sin * row[k], cos * row[k] - sin * top[k]


def damped_solve(A: Matrix, b: Vector, penalty: float) -> Vector:
    """argmin ‖b − Aw‖² + λ‖w‖² = (AᵀA + λI)⁻¹Aᵀb, for λ > 0: least squares with A stacked under √λ I."""
    m, d = A.shape
    if d > max(m, VERY_WIDE):
        # The answer lies in the span of the rows, so w = Qv where Aᵀ = QR.
        Q, R = np.linalg.qr(A.T)
        return Q @ damped_solve(R.T, b, penalty)
    triangle, rows = math.sqrt(penalty) * np.eye(d, d + 1), np.empty((m, d + 1))
    rows[:, :d], rows[:, d] = A, b
    _rotate_in(triangle, rows)
    return solve_triangle(triangle[:, :d], triangle[:, d])


class Basis(NamedTuple):
    """Independent columns, and how the rest are made of them: X[:, dependent] = X[:, kept] @ recipe."""

    kept: Indices
    dependent: Indices
    recipe: Matrix
    # The R and z of `summarize`, for the kept columns alone.
    R: Matrix
    z: Vector

    def shortest(self, kept_weights: Vector) -> Vector:
        """Of all the weights that predict as these do, the ones with the smallest norm."""
        weights = np.zeros(len(self.kept) + len(self.dependent))
        if self.recipe.any():
            weights[self.dependent] = damped_solve(self.recipe, kept_weights, 1.0)
        weights[self.kept] = kept_weights - self.recipe @ weights[self.dependent]
        return weights


def find_basis(R: Matrix, z: Vector, mean: Vector, n: int) -> Basis:
    """QR with pivoting. A column is independent if what is new in it exceeds its own rounding error."""
    spread = lengths(R)
    # Rounding from our arithmetic, and from storing values that lie far from the origin.
    noise = EPSILON * (max(n, len(mean), 16) * spread + 2 * np.sqrt(n) * abs(mean))
    noise[noise == 0] = 1
    z, U, order = qr_multiply(R / noise, z, pivoting=True)
    rank = min(int(np.count_nonzero(abs(U.diagonal()) > 1)), n - 1)
    kept, dependent = order[:rank], order[rank:]
    recipe = solve_triangle(U[:rank, :rank], U[:rank, rank:])
    # An ingredient that is only rounding error would look large once the columns get their scales back.
    recipe[abs(recipe) * (spread / noise)[kept, None] < 1] = 0
    recipe *= noise[dependent] / noise[kept, None]
    return Basis(kept, dependent, recipe, U[:rank, :rank] * noise[kept], z[:rank])


class Regression(NamedTuple):
    """A table with the intercept taken out by centering, and its rows compressed."""

    R: Matrix
    z: Vector
    x_mean: Vector
    y_mean: float
    n: int
    # Whether the columns are plainly independent, so that R is a triangle that is safe to solve with.
    independent: bool = False

    def intercept(self, weights: Vector) -> float:
        """b = ȳ − wᵀx̄: with a free intercept, the fit passes through the mean."""
        return float(self.y_mean - weights @ self.x_mean)

    def solve_by_rows(self, penalty: float = 0.0) -> Vector | None:
        """w = Xᵀ(XXᵀ + λI)⁻¹y, the smaller system for a wide table. None unless its rows are independent."""
        X, n = self.R, self.n
        if n > X.shape[1]:
            return None
        # Centered rows add up to zero. A constant fills that one direction of XXᵀ, in which y has no part.
        gram = X @ X.T
        R = cholesky_if_safe(gram + gram.trace() / n**2 + penalty * np.eye(n))
        if R is None or R.diagonal().min() <= FAINT * math.sqrt(n) * abs(self.x_mean).max():
            return None
        return lapack.dpotrs(R, self.z)[0] @ X

    def basis(self) -> Basis:
        return find_basis(self.R, self.z, self.x_mean, self.n)


def summarize(X: Matrix, y: Vector) -> Regression:
    """R and z, of at most d rows, with ‖y − Xw‖² = ‖z − Rw‖² + a constant: X = QR and z = Qᵀy, centered."""
    (n, d), rows, (target, y_mean) = X.shape, Groups(X), center_vector(y)
    x_mean = rows.means[0]
    if n <= d:
        return Regression(rows.deviations(), target, x_mean, y_mean, n)
    products = rows.scatter(beside=target.reshape(n, 1))
    if (R := cholesky_if_safe(products[:d, :d])) is None:
        triangle = _householder(rows, target)
        return Regression(triangle[:d, :d], triangle[:d, d], x_mean, y_mean, n)
    independent = bool((R.diagonal() > FAINT * math.sqrt(n) * abs(x_mean)).all())
    return Regression(R, solve_triangle(R, products[d, :d], transposed=True), x_mean, y_mean, n, independent)


def stand_in(X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """A few rows with the same means and covariances, and so the same mean squared error for any w and b."""
    n, d = X.shape
    if n < 100 * (d + 1):
        return X, y
    rows, (target, y_mean) = Groups(X), center_vector(y)
    reach = _householder(rows, target) * math.sqrt((d + 1) / n)
    means, widths = np.append(rows.means[0], y_mean), abs(reach).max(axis=0)
    table = means + np.vstack([reach, -reach])
    # Far from the origin these rows are rounded too coarsely. They also reach further than the real ones.
    if ((widths > 0) & (abs(means) > FAR * widths)).any() or abs(table).max() > LARGEST_VALUE:
        return X, y
    return table[:, :d].copy(), table[:, d].copy()
