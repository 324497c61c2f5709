"""Similarity graphs: symmetric weights W ≥ 0 with no self-loops, as a dense or a sparse matrix."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from engine.arrays import Indices, Matrix, Vector
from engine.checks import LARGEST_VALUE, as_matrix, as_vector, real_number, whole_number
from engine.clustering.distances import by_column, distance_table
from engine.clustering.edges import SHARD_CELLS, as_csr, flood, flood_rows, is_tidy, join_neighbors
from engine.clustering.lanes import compressed
from engine.errors import InputError
from engine.neighbors import nearest
from engine.pool import shards, spread

# A dense `Matrix` or a `scipy.sparse.csr_array`.
Graph: TypeAlias = Any

# A dense graph of this many nodes takes 0.8 GB, and its Laplacian as much again.
MAX_DENSE_NODES = 10_000
MAX_EDGES = 25_000_000


def gaussian_affinity(squared_distance: Any, sigma: float, out: Matrix | None = None) -> Any:
    """w = exp(−‖x − z‖² / (2σ²)), for one squared distance or an array of them."""
    sigma = real_number(sigma, "sigma", 1 / LARGEST_VALUE, LARGEST_VALUE)
    with np.errstate(over="ignore"):
        return np.exp(np.multiply(squared_distance, -0.5 / sigma**2, out=out), out=out)


def gaussian_kernel(X: ArrayLike, sigma: float) -> Matrix:
    """The affinity of every pair of rows, shape (n, n), with ones on the diagonal."""
    X = as_matrix(X)
    n, columns = len(X), by_column(X)
    if n > MAX_DENSE_NODES:
        raise InputError("clustering.too_dense", n=n, limit=MAX_DENSE_NODES)
    K, height = np.empty((n, n)), max(50_000 // n, 16)

    def fill(part: tuple[int, int]) -> None:
        # A few rows at a time, so that the distances are still in cache for the exponential.
        for start in range(*part, height):
            rows = slice(start, min(start + height, part[1]))
            distance_table(X[rows], columns, K[rows])
            gaussian_affinity(K[rows], sigma, out=K[rows])

    spread(fill, shards(n, 300))
    return K


def gaussian_graph(X: ArrayLike, sigma: float) -> Matrix:
    """The full graph, dense: every pair of points is joined by its Gaussian affinity."""
    W = gaussian_kernel(X, sigma)
    np.fill_diagonal(W, 0)
    return W


def nearest_others(X: ArrayLike, n_neighbors: int) -> tuple[Matrix, Indices]:
    """Distances and rows (n, n_neighbors) of each point's nearest points, itself left out."""
    X = as_matrix(X)
    n = len(X)
    if whole_number(n_neighbors, "n_neighbors") >= n:
        raise InputError("clustering.too_many_neighbors", n_neighbors=n_neighbors, n=n)
    distances, rows = nearest(X, X, n_neighbors + 1)
    others = rows != np.arange(n)[:, None]
    # Among duplicates a point need not come first in its own list, nor appear in it at all.
    others[others.all(axis=1), -1] = False
    return distances[others].reshape(n, -1), rows[others].reshape(n, -1)


def knn_graph(X: ArrayLike, n_neighbors: int, sigma: float | None = None, mutual: bool = False) -> Graph:
    """Sparse: join two points if either is among the other's nearest (if both are, when `mutual`).

    An edge weighs 1, or its Gaussian affinity when `sigma` is given.
    """
    distances, rows = nearest_others(X, n_neighbors)
    weights = np.ones(rows.shape) if sigma is None else gaussian_affinity(distances**2, sigma)
    return as_csr(join_neighbors(rows, weights, bool(mutual)))


def epsilon_graph(X: ArrayLike, epsilon: float) -> Graph:
    """Sparse: an edge of weight 1 joins two points at a distance of at most ε."""
    from scipy.spatial import KDTree  # Slow to import, and needed nowhere else.

    X, epsilon = as_matrix(X), real_number(epsilon, "epsilon", low=0)
    n, tree = len(X), KDTree(X)
    if n * n > 2 * MAX_EDGES and tree.count_neighbors(tree, epsilon) - n > 2 * MAX_EDGES:
        raise InputError("clustering.too_many_edges", limit=MAX_EDGES)
    pairs = tree.query_pairs(epsilon, output_type="ndarray").astype(np.int32)
    A = sparse.csr_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(n, n))
    return A + A.T


def as_graph(W: Any) -> Graph:
    """Validated weights, sparse if they came so. Asymmetry within rounding error is averaged away.

    They may be the caller's own: never write to them.
    """
    if is_tidy(W):
        return W
    if sparse.issparse(W):
        W = sparse.csr_array(W, dtype=np.float64, copy=True)
        W.sum_duplicates()
        W.eliminate_zeros()
        if W.nnz:
            as_vector(W.data, "W")
    else:
        W = as_matrix(W, "W")
    if W.ndim != 2 or W.shape[0] != W.shape[1] or W.shape[0] == 0:
        raise InputError("clustering.not_square", name="W", shape=W.shape)
    if W.min() < 0:
        raise InputError("clustering.negative_weight")
    asymmetry = (W - W.T).max()
    if asymmetry > 1e-10 * W.max():
        raise InputError("clustering.not_symmetric", name="W")
    return (W + W.T) / 2 if asymmetry else W


def to_dense(W: Graph) -> Matrix:
    return W.toarray() if sparse.issparse(W) else W


def find_components(W: Graph) -> Indices:
    """`components` for a graph that is already validated."""
    return flood_rows(compressed(W)) if sparse.issparse(W) else flood(W)


def components(W: Any) -> Indices:
    """Each node's connected component, numbered from 0 in order of their first nodes."""
    return find_components(as_graph(W))


def numbered_by_first_row(labels: Indices) -> Indices:
    """The same groups, renumbered in the order in which they first appear."""
    first = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    return first.argsort().argsort()[labels]


def row_sums(W: Graph) -> Vector:
    if sparse.issparse(W):
        return W @ np.ones(W.shape[0])
    parts = shards(len(W), 2 * SHARD_CELLS // len(W))
    return np.concatenate(spread(lambda part: np.einsum("ij->i", W[slice(*part)]), parts))


def degrees(W: Any) -> Vector:
    """dᵢ = Σⱼ wᵢⱼ."""
    return row_sums(as_graph(W))
