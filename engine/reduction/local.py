"""Embeddings that keep each neighborhood: LLE, Laplacian eigenmaps and locality preserving projections."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, real_number, same_length, whole_number
from engine.clustering.eigen import smallest_eigenpairs
from engine.clustering.graphs import knn_graph, nearest_others, row_sums
from engine.clustering.laplacians import find_spectrum
from engine.compiling import kernel
from engine.errors import InputError
from engine.groups import Groups
from engine.products import solve_in_place
from engine.reduction.gram import Embedding, dimensions
from engine.reduction.isomap import require_connected
from engine.reduction.pca import project
from engine.reduction.scatter import SINGULAR, unit_directions, whitener

# With more neighbors than features G is singular, so this share of its trace joins its diagonal.
LLE_RIDGE = 1e-3


@kernel
def rebuild_weights(points: Matrix, X: Matrix, neighbors: Indices, ridge: float, W: Matrix) -> bool:
    """For each point x, solve Gw = 1 with G_ab = (x − x_a)ᵀ(x − x_b), and scale w to sum to 1."""
    k = neighbors.shape[1]
    G = np.empty((k, k))
    for i in range(len(points)):
        x, w, trace = points[i], W[i], 0.0
        for a in range(k):
            for b in range(a, k):
                first, second, total = X[neighbors[i, a]], X[neighbors[i, b]], 0.0
                for j in range(len(x)):
                    total += (x[j] - first[j]) * (x[j] - second[j])
                G[a, b] = total
            trace += G[a, a]
        for a in range(k):
            for b in range(a, k):
                G[a, b] /= trace if trace > 0 else 1.0
            G[a, a] += ridge
            w[a] = 1.0
        if not solve_in_place(G, w, SINGULAR):
            return False
        total = w.sum()
        for a in range(k):
            w[a] /= total
    return True


def _weights(points: Matrix, X: Matrix, neighbors: Indices, ridge: float) -> Matrix:
    W = np.empty(neighbors.shape)
    if not rebuild_weights(points, X, neighbors, real_number(ridge, "ridge", 0), W):
        raise InputError("reduction.singular_neighbors")
    return W


def lle_weights(x: ArrayLike, neighbors: ArrayLike, ridge: float = 0.0) -> Vector:
    """The weights, summing to 1, that minimize ‖x − Σ wⱼxⱼ‖² over the neighbors xⱼ (k, d)."""
    neighbors = as_matrix(neighbors, "neighbors")
    point = as_matrix(np.reshape(x, (1, -1)), "x", neighbors.shape[1])
    return _weights(point, neighbors, np.arange(len(neighbors)).reshape(1, -1), ridge)[0]


def fit_lle(X: ArrayLike, n_neighbors: int, dims: int = 2, ridge: float = LLE_RIDGE) -> Embedding:
    """The points that the same weights rebuild best: the bottom eigenvectors of (I − W)ᵀ(I − W)."""
    X = as_matrix(X)
    n, neighbors = len(X), nearest_others(X, n_neighbors)[1]
    starts = np.arange(0, neighbors.size + 1, n_neighbors)
    W = sparse.csr_array((_weights(X, X, neighbors, ridge).ravel(), neighbors.ravel(), starts), (n, n))
    residual = sparse.eye_array(n, format="csr") - W
    M = require_connected(residual.T.tocsr() @ residual, n_neighbors)
    # No eigenvalue exceeds the largest absolute row sum. The constant vector has eigenvalue 0.
    bound = np.add.reduceat(np.abs(M.data), M.indptr[:-1]).max()
    M.data /= bound
    values, vectors = smallest_eigenpairs(M, dimensions(dims, n), np.full((n, 1), n**-0.5))
    return Embedding(unit_directions(vectors.T).T, values * bound)


def fit_eigenmaps(X: ArrayLike, n_neighbors: int, dims: int = 2) -> Embedding:
    """The bottom solutions of Ly = λDy past the constant one, for a neighbor graph with edges of weight 1."""
    W = require_connected(knn_graph(X, n_neighbors), n_neighbors)
    found = find_spectrum(W, "random_walk", dimensions(dims, W.shape[0]) + 1)
    return Embedding(found.vectors[:, 1:], found.values[1:])


@dataclass(frozen=True, eq=False)
class Projection(Embedding):
    """An embedding by a linear map, which new rows can go through too."""

    directions: Matrix
    mean: Vector

    def transform(self, X: ArrayLike) -> Matrix:
        return project(as_matrix(X, columns=len(self.mean)), self.mean, self.directions)


def fit_lpp(X: ArrayLike, n_neighbors: int, dims: int = 2) -> Projection:
    """Eigenmaps held to y = Xa: the bottom solutions of XᵀLXa = λXᵀDXa, at unit length.

    X is centered on its degree-weighted mean, which keeps y clear of the constant solution.
    """
    X = as_matrix(X)
    dims, W, rows = whole_number(dims, "dims", 1, X.shape[1]), knn_graph(X, n_neighbors), Groups(X)
    degree, centered = row_sums(W), rows.deviations()
    shift = degree @ centered / degree.sum()
    centered -= shift
    weighted = degree[:, None] * centered
    T = whitener(centered.T @ weighted, "reduction.redundant")
    values, vectors = np.linalg.eigh(T.T @ (centered.T @ (weighted - W @ centered)) @ T)
    directions = unit_directions((T @ vectors[:, :dims]).T)
    return Projection(centered @ directions.T, values[:dims], directions, rows.means[0] + shift)


def neighbors_kept(X: ArrayLike, embedded: ArrayLike, k: int) -> float:
    """The share of each row's k nearest in X that are still among its k nearest once embedded."""
    before, after = nearest_others(X, k)[1], nearest_others(embedded, k)[1]
    same_length(X=before, embedded=after)
    both = np.sort(np.hstack([before, after]), axis=1)
    return float(np.count_nonzero(both[:, 1:] == both[:, :-1]) / before.size)
