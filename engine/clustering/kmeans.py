"""K-means by Lloyd's algorithm: the one loop behind the variants and spectral clustering."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, same_length, whole_number
from engine.clustering.distances import by_column, pairwise
from engine.clustering.lloyd_steps import assign, locate, recenter, total_loss
from engine.compiling import kernel
from engine.errors import InputError
from engine.pool import shards, spread

MAX_ROUNDS = 10_000
# Multiplications in a full round that make a second thread worth its hand-over.
SHARD_WORK = 4_000_000

Round = tuple[Matrix, Indices, bool]


@dataclass(frozen=True, eq=False)
class KMeans:
    """One round: the centers (k, d), each point's nearest center (n,), and the loss of that pairing."""

    centers: Matrix
    labels: Indices
    loss: float
    # Assignments so far, this one included. The last one, which changes nothing, counts too.
    rounds: int
    # Whether every center is the mean of its points, so that another round would change nothing.
    converged: bool

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels, minlength=len(self.centers))

    @property
    def empty(self) -> list[int]:
        """The clusters with no points. They keep their centers."""
        return np.flatnonzero(self.sizes == 0).tolist()

    def predict(self, X: ArrayLike) -> Indices:
        """The nearest center of each row, the first on a tie."""
        X = as_matrix(X, columns=self.centers.shape[1])
        labels = np.empty(len(X), np.int64)

        def locate_part(rows: slice) -> None:
            n = len(labels[rows])
            locate(X[rows], self.centers, np.arange(n), labels[rows], np.empty(n))

        spread(locate_part, _parts(X, self.centers))
        return labels


def _parts(X: Matrix, centers: Matrix) -> list[slice]:
    return [slice(*part) for part in shards(len(X), SHARD_WORK // centers.size)]


def _rounds(X: Matrix, centers: Matrix, max_rounds: int) -> Iterator[Round]:
    """Assign, then recenter, until no center moves. The next round overwrites the labels."""
    (n, d), k = X.shape, len(centers)
    parts = _parts(X, centers)
    labels, margins, drift = np.full(n, -1), np.zeros(n), np.zeros(k)
    sums, sizes = np.zeros((len(parts), 2, k, d)), np.zeros((len(parts), k), np.int64)

    def assign_part(centers: Matrix, part: int) -> None:
        rows = parts[part]
        assign(X[rows], centers, drift, labels[rows], margins[rows], sums[part], sizes[part])

    for _ in range(max_rounds):
        spread(partial(assign_part, centers), range(len(parts)))
        moved = np.empty((k, d))
        converged = not recenter(centers, sums, sizes, moved, drift)
        yield centers, labels, converged
        if converged:
            return
        centers = moved


def _state(X: Matrix, number: int, found: Round) -> KMeans:
    centers, labels, converged = found
    return KMeans(centers.copy(), labels.copy(), total_loss(X, centers, labels), number, converged)


def settle(X: Matrix, centers: Matrix, max_rounds: int = MAX_ROUNDS) -> KMeans:
    """The last round, for input that is already validated."""
    return _state(X, *deque(enumerate(_rounds(X, centers, max_rounds), 1), maxlen=1).pop())


def points_and_centers(X: ArrayLike, centers: ArrayLike) -> tuple[Matrix, Matrix]:
    """Validated points (n, d) and starting centers (k, d), with k ≤ n."""
    X = as_matrix(X)
    centers = as_matrix(centers, "centers", columns=X.shape[1])
    cluster_count(len(centers), len(X))
    return X, centers


def cluster_count(k: int, n: int) -> int:
    if whole_number(k, "k") > n:
        raise InputError("clustering.too_many_clusters", k=k, n=n)
    return int(k)


@kernel(_nrt=False)
def _copy_if_whole(numbers: Vector, k: int, labels: Indices) -> bool:
    same = True
    for i in range(len(numbers)):
        labels[i] = int(min(max(numbers[i], 0.0), k - 1))
        same &= labels[i] == numbers[i]
    return same


def cluster_numbers(labels: ArrayLike, k: int) -> Indices:
    """Validated labels from 0 to k − 1."""
    numbers = as_matrix(labels, "labels", columns=1).ravel()
    valid = np.empty(len(numbers), np.int64)
    if not _copy_if_whole(numbers, k, valid):
        raise InputError("clustering.cluster_numbers", highest=k - 1)
    return valid


def lloyd(X: ArrayLike, centers: ArrayLike, max_rounds: int = MAX_ROUNDS) -> Iterator[KMeans]:
    """Yield each round of K-means from these starting centers. The loss never rises."""
    X, centers = points_and_centers(X, centers)
    rounds = _rounds(X, centers, whole_number(max_rounds, "max_rounds"))
    return (_state(X, number, found) for number, found in enumerate(rounds, 1))


def fit_kmeans(X: ArrayLike, centers: ArrayLike, max_rounds: int = MAX_ROUNDS) -> KMeans:
    """The last round of `lloyd`: a local optimum, unless `max_rounds` ran out first."""
    return settle(*points_and_centers(X, centers), whole_number(max_rounds, "max_rounds"))


def squared_distances(X: ArrayLike, centers: ArrayLike) -> Matrix:
    """‖xᵢ − μ_c‖², shape (n, k)."""
    X = as_matrix(X)
    centers = as_matrix(centers, "centers", columns=X.shape[1])
    # The side that is laid out by column must be long enough to fill the vector registers.
    return pairwise(X, by_column(centers)) if len(centers) >= 32 else pairwise(centers, by_column(X)).T


def kmeans_loss(X: ArrayLike, centers: ArrayLike, labels: ArrayLike) -> float:
    """J = Σᵢ ‖xᵢ − μ_c(i)‖², where c(i) = labels[i] need not be the nearest center."""
    X = as_matrix(X)
    centers = as_matrix(centers, "centers", columns=X.shape[1])
    labels = cluster_numbers(labels, len(centers))
    same_length(X=X, labels=labels)
    return total_loss(X, centers, labels)
