"""Spectral clustering: points → graph → spectrum → embedding → K-means."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix
from engine.checks import as_matrix, as_vector, one_of, whole_number
from engine.clustering.graphs import (
    Graph,
    as_graph,
    epsilon_graph,
    gaussian_graph,
    knn_graph,
    numbered_by_first_row,
)
from engine.clustering.kmeans import cluster_count
from engine.clustering.laplacians import KINDS, Spectrum, find_spectrum
from engine.clustering.seeding import best_kmeans
from engine.compiling import kernel
from engine.errors import InputError

DEFAULT_NEIGHBORS = 10


@dataclass(frozen=True, eq=False)
class Spectral:
    """Every stage. Clusters are numbered in order of their first rows."""

    graph: Graph
    spectrum: Spectrum
    # The rows (n, k) that K-means clusters.
    embedding: Matrix
    labels: Indices

    @property
    def surplus_components(self) -> int:
        """How many more components the graph has than k.

        The k largest then get an eigenvector each. The others sit at the origin of the embedding, and
        the graph says nothing about which cluster they should join.
        """
        return max(0, self.spectrum.n_components - self.embedding.shape[1])


def normalize_rows(U: ArrayLike) -> Matrix:
    """tᵢ = uᵢ / ‖uᵢ‖. A row of zeros stays as it is."""
    return _unit_rows(as_matrix(U, "U"))


@kernel
def _unit_rows(U: Matrix) -> Matrix:
    T = np.empty(U.shape)
    for i in range(len(U)):
        squares = 0.0
        for j in range(U.shape[1]):
            squares += U[i, j] ** 2
        length = math.sqrt(squares)
        if squares < 1e-280:
            # Squares this small have lost digits. `hypot` is slower, but does not form them.
            length = 0.0
            for j in range(U.shape[1]):
                length = math.hypot(length, U[i, j])
        for j in range(U.shape[1]):
            T[i, j] = U[i, j] / (length or 1.0)
    return T


def eigengap(eigenvalues: ArrayLike) -> int:
    """The k with the largest gap λ_(k+1) − λ_k, counting from the smallest; the first on a tie."""
    values = np.sort(as_vector(eigenvalues, "eigenvalues"))
    if len(values) < 2:
        raise InputError("clustering.too_few_values", name="eigenvalues", least=2)
    return int(np.diff(values).argmax()) + 1


def _cluster(W: Graph, k: int, kind: str, seed: int, n_eigenvalues: int) -> Spectral:
    count = min(max(k, whole_number(n_eigenvalues, "n_eigenvalues", low=0)), W.shape[0])
    spectrum = find_spectrum(W, one_of(kind, "kind", KINDS), count)
    U = spectrum.vectors[:, :k]
    embedding = normalize_rows(U) if kind == "symmetric" else U
    # Random-walk entries can span 160 powers of ten. One common factor keeps all their squares in range.
    labels = best_kmeans(embedding * (1e100 / np.abs(embedding).max()), k, seed=seed).labels
    return Spectral(W, spectrum, embedding, numbered_by_first_row(labels))


def cluster_graph(
    W: Any, k: int, kind: str = "random_walk", seed: int = 0, n_eigenvalues: int = 0
) -> Spectral:
    """Run K-means on the rows of the eigenvectors of the k smallest eigenvalues.

    `kind` chooses the algorithm: "plain" (unnormalized), "random_walk" (Shi and Malik) or "symmetric"
    (Ng, Jordan and Weiss, which normalizes the rows). Ask for `n_eigenvalues` beyond k to see the eigengap.
    """
    W = as_graph(W)
    return _cluster(W, cluster_count(k, W.shape[0]), kind, seed, n_eigenvalues)


def fit_spectral(
    X: ArrayLike,
    k: int,
    n_neighbors: int | None = None,
    sigma: float | None = None,
    seed: int = 0,
    kind: str = "random_walk",
    epsilon: float | None = None,
    n_eigenvalues: int = 0,
) -> Spectral:
    """`cluster_graph` on a graph of the points.

    `sigma` alone gives the full Gaussian graph, `n_neighbors` the k-NN graph (with Gaussian weights if
    `sigma` comes too), and `epsilon` the ε graph. With none of them it is the k-NN graph of 10
    neighbors, or of half an average cluster if that is fewer.
    """
    X = as_matrix(X)
    k = cluster_count(k, len(X))
    if epsilon is not None:
        if n_neighbors is not None or sigma is not None:
            raise InputError("clustering.two_graphs")
        W = epsilon_graph(X, epsilon)
    elif n_neighbors is not None:
        W = knn_graph(X, n_neighbors, sigma)
    elif sigma is not None:
        W = gaussian_graph(X, sigma)
    elif len(X) == 1:
        W = np.zeros((1, 1))
    else:
        W = knn_graph(X, min(DEFAULT_NEIGHBORS, math.ceil(len(X) / (2 * k))))
    return _cluster(W, k, kind, seed, n_eigenvalues)
