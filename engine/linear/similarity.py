"""The kernel functions K(x, z) of a support vector machine."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import as_matrix, one_of, real_number, whole_number
from engine.compiling import kernel
from engine.errors import InputError
from engine.pool import shards, spread

KERNEL_NAMES = ("linear", "polynomial", "rbf")
# The last is ‖x − z‖² alone, whose exponentials NumPy then takes several at a time.
LINEAR, POLYNOMIAL, RBF, DISTANCE = range(4)
# The index of the name, γ, the degree and coef0: a `Kernel` as compiled code takes it.
Settings = tuple[int, float, int, float]
BLOCK = 1_024
BLOCK_CELLS = 50_000


@kernel
def _term(kind: int, x: float, z: float) -> float:
    """One feature's part of ‖x − z‖² or of xᵀz."""
    return (x - z) ** 2 if kind >= RBF else x * z


@kernel
def kernel_row(settings: Settings, columns: Matrix, z: Vector, row: Vector) -> None:
    """K(x, z) for each column x: xᵀz, (γ xᵀz + coef0)^degree or exp(−γ‖x − z‖²)."""
    kind, gamma, degree, coef0 = settings
    d, n = columns.shape
    for i in range(n):
        row[i] = 0.0
    # Four features at a time, since loading and storing the row costs more than the arithmetic.
    for j in range(0, d - 3, 4):
        a, b, c, e = z[j], z[j + 1], z[j + 2], z[j + 3]
        for i in range(n):
            first = _term(kind, columns[j, i], a) + _term(kind, columns[j + 1, i], b)
            row[i] += first + _term(kind, columns[j + 2, i], c) + _term(kind, columns[j + 3, i], e)
    for j in range(d - d % 4, d):
        a = z[j]
        for i in range(n):
            row[i] += _term(kind, columns[j, i], a)
    if kind == RBF:
        for i in range(n):
            row[i] = math.exp(-gamma * row[i])
    elif kind == POLYNOMIAL:
        base = np.empty(n)
        for i in range(n):
            base[i] = row[i] = gamma * row[i] + coef0
        for _ in range(degree - 1):
            for i in range(n):
                row[i] *= base[i]


@kernel
def _kernel_rows(settings: Settings, columns: Matrix, Z: Matrix, rows: Matrix) -> None:
    for k in range(len(Z)):
        kernel_row(settings, columns, Z[k], rows[k])


@kernel
def _add_rows(settings: Settings, columns: Matrix, Z: Matrix, weights: Vector, total: Vector) -> None:
    row = np.empty(len(total))
    for k in range(len(Z)):
        kernel_row(settings, columns, Z[k], row)
        weight = weights[k]
        for i in range(len(total)):
            total[i] += weight * row[i]


def require_finite(values: Matrix) -> Matrix:
    if not np.isfinite(values).all():
        raise InputError("linear.overflow")
    return values


@dataclass(frozen=True)
class Kernel:
    """Linear: xᵀz. Polynomial: (γ xᵀz + coef0)^degree. RBF: exp(−γ‖x − z‖²)."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 1.0

    def __post_init__(self) -> None:
        one_of(self.name, "kernel", KERNEL_NAMES)
        real_number(self.gamma, "γ", 0, above_low=True)
        whole_number(self.degree, "degree", 1, 20)
        # With a negative constant the polynomial is no inner product, and the dual is not concave.
        real_number(self.coef0, "coef0", 0)

    @property
    def settings(self) -> Settings:
        return KERNEL_NAMES.index(self.name), float(self.gamma), int(self.degree), float(self.coef0)

    def cost(self, d: int) -> int:
        """Roughly the arithmetic operations in one value of K, for points of d features."""
        return d + (1 if self.name == "linear" else 20)

    def __call__(self, x: ArrayLike, z: ArrayLike) -> float:
        """K(x, z) for two points."""
        return float(self.matrix(np.atleast_2d(x), np.atleast_2d(z))[0, 0])

    def matrix(self, X: ArrayLike, Z: ArrayLike) -> Matrix:
        """K(x, z) for each row x of X and each row z of Z, shape (len(X), len(Z))."""
        left = as_matrix(X)
        right = as_matrix(Z, "Z", columns=left.shape[1])
        rows, columns = np.empty((len(left), len(right))), right.T.copy()
        height = BLOCK_CELLS // len(right) + 1

        def fill(part: tuple[int, int]) -> None:
            for start in range(part[0], part[1], height):
                block = slice(start, min(start + height, part[1]))
                if self.name == "rbf":
                    _kernel_rows((DISTANCE, *self.settings[1:]), columns, left[block], rows[block])
                    with np.errstate(over="ignore"):
                        np.exp(np.multiply(rows[block], -self.gamma, out=rows[block]), out=rows[block])
                else:
                    _kernel_rows(self.settings, columns, left[block], rows[block])
                    require_finite(rows[block])

        spread(fill, shards(len(left), 2 * height))
        return rows

    def diagonal(self, X: Matrix) -> Vector:
        """K(x, x) for each row. For the two inner-product kernels it depends on ‖x‖² alone."""
        if self.name == "rbf":
            return np.ones(len(X))
        row = np.empty(len(X))
        kernel_row(self.settings, np.einsum("ij,ij->i", X, X).reshape(1, -1), np.ones(1), row)
        return require_finite(row)

    def expand(self, centers: Matrix, weights: Vector, X: Matrix) -> Vector:
        """Σ_k weights_k · K(centers_k, x) for each row x, without ever holding the whole kernel matrix."""
        if self.name == "linear":
            return X @ (weights @ centers)
        total = np.zeros(len(X))

        def fill(rows: tuple[int, int]) -> None:
            for start in range(*rows, BLOCK):
                block = slice(start, min(start + BLOCK, rows[1]))
                _add_rows(self.settings, X[block].T.copy(), centers, weights, total[block])

        spread(fill, shards(len(X), 100_000 // max(len(centers), 1)))
        return require_finite(total)
