"""How neighbors, nearest first, turn into a prediction."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_vector, encode_labels, same_length
from engine.compiling import kernel
from engine.errors import InputError
from engine.neighbors.ordering import stable_order

# Weighted votes this close are equal but for rounding, as 1/2 and 1/3 + 1/6 are.
TIE = 1e-12


def inverse_distance_weights(distances: Matrix) -> Matrix:
    """w_i = (1/d_i) / Σ_j (1/d_j) along the last axis. Neighbors at distance 0 share all the weight."""
    # Dividing the smallest distance, in place of 1, changes no ratio and cannot overflow.
    smallest = distances.min(axis=-1, keepdims=True)
    w = np.divide(smallest, distances, out=np.ones(distances.shape), where=distances > 0)
    return w / w.sum(axis=-1, keepdims=True)


@kernel
def winners(rows: Indices, y: Indices, weights: Matrix, n_classes: int, from_k: int) -> Indices:
    """argmax_c Σ_{i ≤ k} w_i [y_i = c], for each query and each k from `from_k` up.

    A tie goes to the tied class with the nearest neighbor. `rows` has shape (m, K), and so has
    `weights`, unless one row of them serves every query.
    """
    m, K = rows.shape
    result = np.empty((m, K - from_k + 1), np.int64)
    votes, first_seen = np.zeros(n_classes), np.zeros(n_classes, np.int64)
    # Unsigned indices spare each access Numba's check for a negative one.
    labels = np.empty(K, np.uint64)
    for q in range(m):
        w = weights[min(q, len(weights) - 1)]
        for i in range(K - 1, -1, -1):
            c = labels[np.uint64(i)] = np.uint64(y[np.uint64(rows[q, np.uint64(i)])])
            votes[c], first_seen[c] = 0, i
        leader = labels[0]
        for i in range(K):
            c = labels[i]
            votes[c] += w[i]
            if c != leader and votes[c] > votes[leader] + (
                -TIE if first_seen[c] < first_seen[leader] else TIE
            ):
                leader = c
            if i + 1 >= from_k:
                result[q, i + 1 - from_k] = leader
    return result


@kernel
def means(rows: Indices, y: Vector, weights: Matrix, from_k: int) -> Matrix:
    """Σ_{i ≤ k} w_i y_i / Σ_{i ≤ k} w_i, for each query and each k from `from_k` up."""
    m, K = rows.shape
    result = np.empty((m, K - from_k + 1))
    for q in range(m):
        total = total_weight = 0.0
        for i in range(K):
            w = weights[min(q, len(weights) - 1), i]
            total += w * y[rows[q, i]]
            total_weight += w
            if i + 1 >= from_k:
                result[q, i + 1 - from_k] = total / total_weight
    return result


def neighbor_weights(distances: ArrayLike, weighted: bool = True) -> Vector:
    """Each neighbor's share of the prediction: by inverse distance, or 1/k."""
    d = as_vector(distances, "distances")
    if d.min() < 0:
        raise InputError("neighbors.negative_distance")
    return inverse_distance_weights(d) if weighted else np.full(len(d), 1 / len(d))


def _nearest_first(values: Labels, distances: ArrayLike, weighted: bool) -> tuple[Indices, Matrix]:
    d = as_vector(distances, "distances")
    same_length(y=values, distances=d)
    order = stable_order(d[None])
    return order, neighbor_weights(d[order[0]], weighted)[None]


def vote(labels: ArrayLike, distances: ArrayLike, weighted: bool = False) -> object:
    """The label that these neighbors, in any order, elect."""
    classes, y = encode_labels(labels)
    rows, weights = _nearest_first(y, distances, weighted)
    return classes.item(winners(rows, y, weights, len(classes), len(y))[0, 0])


def average(values: ArrayLike, distances: ArrayLike, weighted: bool = False) -> float:
    """The number that these neighbors, in any order, predict."""
    y = as_vector(values)
    rows, weights = _nearest_first(y, distances, weighted)
    return float(means(rows, y, weights, len(y))[0, 0])
