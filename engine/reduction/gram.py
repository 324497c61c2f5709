"""Coordinates from a matrix of inner products: kernel PCA, and the last step of Isomap."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator, eigsh

from engine.arrays import Matrix, Vector
from engine.checks import as_matrix, whole_number
from engine.clustering.graphs import gaussian_kernel
from engine.compiling import kernel
from engine.errors import InputError
from engine.pool import shards, spread
from engine.reduction.scatter import unit_directions

# Up to this many rows for each eigenvector wanted, LAPACK's direct method is the fastest.
DIRECT_ROWS = 50


@dataclass(frozen=True, eq=False)
class Embedding:
    """New coordinates (n, dims) for the rows, and the eigenvalue behind each column."""

    points: Matrix
    eigenvalues: Vector


def dimensions(dims: int, n: int) -> int:
    """n points span at most n − 1 dimensions."""
    if whole_number(dims, "dims") >= n:
        raise InputError("reduction.few_points", dims=dims, least=dims + 1, n=n)
    return int(dims)


def center_kernel(K: ArrayLike) -> Matrix:
    """K̃ᵢⱼ = Kᵢⱼ − mean of row i − mean of column j + mean of all, which is K̃ = HKH for H = I − 11ᵀ/n."""
    K = as_matrix(K, "K")
    if K.shape[0] != K.shape[1]:
        raise InputError("reduction.not_symmetric", name="K")
    centered = K - K.mean(axis=1, keepdims=True)
    centered -= centered.mean(axis=0)
    return centered


@kernel(fastmath={"reassoc", "contract"})
def _triangle_product(K: Matrix, v: Vector, start: int, stop: int) -> Vector:
    """What these rows of K's lower triangle, and their mirror image, add to Kv."""
    product, rest = np.zeros(len(v)), stop - (stop - start) % 4
    # Four rows to a pass read and write the product a quarter as often.
    for i in range(start, rest, 4):
        i0, i1, i2, i3 = np.uint64(i), np.uint64(i + 1), np.uint64(i + 2), np.uint64(i + 3)
        v0, v1, v2, v3 = v[i0], v[i1], v[i2], v[i3]
        t0 = t1 = t2 = t3 = 0.0
        for j in range(i):
            a, b, c, d, x = K[i0, j], K[i1, j], K[i2, j], K[i3, j], v[j]
            t0, t1, t2, t3 = t0 + a * x, t1 + b * x, t2 + c * x, t3 + d * x
            product[j] += a * v0 + b * v1 + c * v2 + d * v3
        # The square on the diagonal is its own mirror image.
        for k in (i0, i1, i2, i3):
            x = v[k]
            t0, t1, t2, t3 = t0 + K[i0, k] * x, t1 + K[i1, k] * x, t2 + K[i2, k] * x, t3 + K[i3, k] * x
        product[i0], product[i1], product[i2], product[i3] = t0, t1, t2, t3
    for i in range(rest, stop):
        row, own, total = K[i], v[i], 0.0
        for j in range(i):
            total += row[j] * v[j]
            product[j] += row[j] * own
        product[i] = total + row[i] * own
    return product


@kernel(fastmath={"reassoc"})
def _less_mean(v: Vector) -> Vector:
    total, centered = 0.0, np.empty(len(v))
    for i in range(len(v)):
        total += v[i]
    for i in range(len(v)):
        centered[i] = v[i] - total / len(v)
    return centered


def centered_product(K: Matrix) -> Callable[[Vector], Vector]:
    """v ↦ HKHv, where H subtracts a vector's mean. Memory is the bottleneck, so only half of K is read."""
    # The first r rows of the triangle hold about r²/2 entries, so threads share out the squares.
    parts = [(isqrt(low), isqrt(high)) for low, high in shards(K.size, 500_000)]

    def shared(v: Vector) -> Vector:
        return reduce(np.add, spread(lambda rows: _triangle_product(K, v, *rows), parts))

    times_K = shared if len(parts) > 1 else lambda v: _triangle_product(K, v, 0, len(K))
    return lambda v: _less_mean(times_K(_less_mean(v)))


def _leading_eigenpairs(K: Matrix, count: int) -> tuple[Vector, Matrix]:
    """Those of the centered K, in ascending order."""
    n = len(K)
    if n <= DIRECT_ROWS * count:
        values, vectors = eigh(center_kernel(K), driver="evd", check_finite=False)
        return values[-count:], vectors[:, -count:]

    centered = LinearOperator((n, n), centered_product(K), dtype=float)
    # At any tolerance above 0, Lanczos stops before it meets the second copy of a repeated eigenvalue.
    return eigsh(centered, count, which="LA", tol=0, rng=0)


def embed_gram(K: Matrix, dims: int) -> Embedding:
    """Coordinate j of point i is √λⱼ vⱼᵢ, for the leading eigenpairs of the centered, symmetric K."""
    if np.ptp(K[0]) == 0 and np.ptp(K) == 0:
        raise InputError("reduction.no_variance")
    values, vectors = _leading_eigenpairs(K, dims)
    values = np.maximum(values[::-1], 0)
    return Embedding(unit_directions(vectors.T[::-1]).T * np.sqrt(values), values)


def fit_kernel_pca(X: ArrayLike, sigma: float, dims: int = 2) -> Embedding:
    """PCA in the feature space of the kernel exp(−‖x − z‖² / (2σ²))."""
    K = gaussian_kernel(X, sigma)
    return embed_gram(K, dimensions(dims, len(K)))
