"""K-means in a kernel's feature space, where a center is known only as a mean of points."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix
from engine.checks import as_matrix, same_length, whole_number
from engine.clustering.graphs import gaussian_kernel
from engine.clustering.kmeans import cluster_count, cluster_numbers
from engine.clustering.seeding import generator
from engine.errors import InputError

MAX_ROUNDS = 300


@dataclass(frozen=True, eq=False)
class KernelKMeans:
    """One round: the clusters, and the squared distance (n, k) from each point to each one's center."""

    labels: Indices
    distances: Matrix
    loss: float
    rounds: int
    converged: bool
    # The labels that the run began with, from which `kernel_lloyd` replays it.
    start: Indices

    @property
    def empty(self) -> list[int]:
        """The clusters with no points. They keep their last centers."""
        return np.setdiff1d(np.arange(self.distances.shape[1]), self.labels).tolist()


def _distances(K: Matrix, members: Matrix) -> Matrix:
    """‖φ(xᵢ) − μ_c‖² = Kᵢᵢ − (2/|c|) Σ_(j∈c) Kᵢⱼ + (1/|c|²) Σ_(j,l∈c) Kⱼₗ; `members` is 0/1, (k, n)."""
    sizes = members.sum(axis=1)
    sums = members @ K
    squared = K.diagonal()[:, None] - 2 * sums.T / sizes + (sums * members).sum(axis=1) / sizes**2
    return np.maximum(squared, 0)


def _rounds(K: Matrix, start: Indices, max_rounds: int) -> Iterator[KernelKMeans]:
    labels, clusters, points = start, np.arange(start.max() + 1), np.arange(len(K))
    members, seen = np.zeros((len(clusters), len(K))), set()
    for number in range(1, max_rounds + 1):
        current = labels == clusters[:, None]
        members = np.where(current.any(axis=1, keepdims=True), current, members)
        distances = _distances(K, members)
        nearest = distances.argmin(axis=1)
        # Rounding can make duplicates hop between two equal centers, so any repeat ends the run.
        seen.add(labels.tobytes())
        converged = nearest.tobytes() in seen
        yield KernelKMeans(
            labels, distances, float(distances[points, labels].sum()), number, converged, start
        )
        if converged:
            return
        labels = nearest


def _gram_and_labels(K: ArrayLike, labels: ArrayLike) -> tuple[Matrix, Indices]:
    K = as_matrix(K, "K")
    if K.shape[0] != K.shape[1]:
        raise InputError("clustering.not_square", name="K", shape=K.shape)
    if (K - K.T).max() > 1e-10 * np.abs(K).max():
        raise InputError("clustering.not_symmetric", name="K")
    labels = cluster_numbers(labels, len(K))
    same_length(K=K, labels=labels)
    if not np.bincount(labels).all():
        raise InputError("clustering.empty_start")
    return K, labels


def kernel_lloyd(K: ArrayLike, labels: ArrayLike, max_rounds: int = MAX_ROUNDS) -> Iterator[KernelKMeans]:
    """Yield each round for the Gram matrix K (n, n), from starting clusters numbered 0 to k − 1."""
    return _rounds(*_gram_and_labels(K, labels), whole_number(max_rounds, "max_rounds"))


def kernel_distances(K: ArrayLike, labels: ArrayLike) -> Matrix:
    """The squared distance (n, k) in feature space from each point to the mean of each cluster."""
    return next(kernel_lloyd(K, labels)).distances


def fit_kernel_kmeans(X: ArrayLike, k: int, sigma: float, n_starts: int = 10, seed: int = 0) -> KernelKMeans:
    """The best of several runs with the Gaussian kernel.

    A start ranks the points and cuts that order into k equal parts: first by their total similarity to
    all points, which tells a core from its surroundings, then by their similarity to a random one.
    """
    X, rng = as_matrix(X), generator(seed)
    k, K = cluster_count(k, len(X)), gaussian_kernel(X, sigma)
    anchors = rng.integers(len(X), size=whole_number(n_starts, "n_starts") - 1)
    scores = [K.sum(axis=1), *K[anchors]]
    starts = ((-score).argsort(kind="stable").argsort() * k // len(X) for score in scores)
    runs = (deque(_rounds(K, start, MAX_ROUNDS), maxlen=1).pop() for start in starts)
    return min(runs, key=lambda run: run.loss)
