"""Exact nearest-neighbor search, by whichever method suits the table's shape."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, whole_number
from engine.compiling import kernel
from engine.distances import minkowski_order, whitening
from engine.errors import InputError
from engine.neighbors.boxes import search_boxes
from engine.neighbors.packets import Batch
from engine.neighbors.tiles import search_tiles

# A table whose values are all below this is scaled up by MAGNIFY, or its squared gaps would vanish.
TINY = 2.0**-300
MAGNIFY = 2.0**700
# On Gaussian data, the tree and brute force break even at about this many points to the power d.
TREE_GROWTH = 4.5
# Building the tree takes as long as this many queries by brute force, and a pair in it as this many pairs.
BUILD_COST, PAIR_COST = 1000, 8


class Metric:
    """Minkowski distance of order p, or Mahalanobis distance if there is a covariance."""

    def __init__(self, columns: int, p: float = 2, covariance: ArrayLike | None = None) -> None:
        self.p = minkowski_order(p)
        self.W = None if covariance is None else whitening(covariance, columns)
        if self.W is not None and self.p != 2:
            raise InputError("neighbors.two_metrics", p=p)


@kernel
def _whiten(X: Matrix, origin: Vector, W: Matrix) -> Matrix:
    """W (x − origin) for each row. Unlike a BLAS product, it rounds equal rows equally."""
    Z = np.zeros(X.shape)
    for i in range(len(X)):
        for a in range(len(W)):
            for j in range(len(W)):
                Z[i, a] += W[a, j] * (X[i, j] - origin[j])
    return Z


def _share_nearby(X: Matrix, queries: Matrix, k: int) -> float:
    """From a sample, the share of rows that a query cannot rule out: those within twice its k-th distance."""
    rng = np.random.default_rng(0)
    rows, asked = X[rng.integers(len(X), size=256)], queries[rng.integers(len(queries), size=16)]
    squares = np.sort([np.vecdot(gaps := rows - query, gaps) for query in asked])
    return float(np.mean(squares <= 4 * squares[:, min(1 + k * len(rows) // len(X), len(rows) - 1), None]))


def _tree_pays(X: Matrix, queries: Matrix, k: int) -> bool:
    """To prune, a tree needs exponentially many points and queries, unless the rows lie in clusters."""
    (n, d), m = X.shape, len(queries)
    if d <= max(3, math.log(min(n, m), TREE_GROWTH)):
        return True
    return min(n, m) > 4 * BUILD_COST and BUILD_COST / m + PAIR_COST * _share_nearby(X, queries, k) < 1


def search(X: Matrix, queries: Matrix, k: int, metric: Metric, deliver: Batch) -> list[Any]:
    """Hand checked queries' neighbors to `deliver` in batches, and list what it returns.

    It is called from several threads, with arrays that are overwritten afterwards.
    """
    if metric.W is not None:
        origin = np.median(X[:: 1 + len(X) // 64], axis=0)
        X, queries = (as_matrix(_whiten(table, origin, metric.W)) for table in (X, queries))
    largest = float(max(X.max(), -X.min(), queries.max(), -queries.min())) or 1.0
    if largest < TINY:
        return search(
            X * MAGNIFY,
            queries * MAGNIFY,
            k,
            Metric(X.shape[1], metric.p),
            lambda members, distances, rows: deliver(members, distances / MAGNIFY, rows),
        )
    if metric.p != 2 or _tree_pays(X, queries, k):
        by_thread = search_boxes(X, queries, k, metric.p, deliver)
    else:
        by_thread = search_tiles(X, queries, k, largest, deliver)
    return [result for results in by_thread for result in results]


@kernel(_nrt=False)
def _scatter(
    all_distances: Matrix, all_rows: Indices, members: Indices, distances: Matrix, rows: Indices
) -> None:
    """Copy a batch to its queries' places, while other threads go on."""
    for i in range(len(members)):
        query = np.uint64(members[i])
        for place in range(rows.shape[1]):
            all_distances[query, place], all_rows[query, place] = distances[i, place], rows[i, place]


def all_neighbors(X: Matrix, queries: Matrix, k: int, metric: Metric) -> tuple[Matrix, Indices]:
    """`nearest`, for input that is already checked."""
    # The allocator reuses one block from call to call, where it would hand two back to the system.
    block = np.empty((2, len(queries), k))
    all_distances, all_rows = block[0], block[1].view(np.int64)
    search(X, queries, k, metric, partial(_scatter, all_distances, all_rows))
    return all_distances, all_rows


def nearest(
    X: ArrayLike, queries: ArrayLike, k: int, p: float = 2, covariance: ArrayLike | None = None
) -> tuple[Matrix, Indices]:
    """The distances and row numbers of each query's k nearest rows of X, both of shape (m, k).

    The nearest comes first, and equal distances come in row order. The distance is Minkowski's of
    order p (`math.inf` included), or Mahalanobis's if a covariance matrix or its diagonal is given.
    The latter is measured on whitened rows, whose rounding may part a tie between distinct rows.
    """
    X = as_matrix(X)
    n, d = X.shape
    return all_neighbors(
        X, as_matrix(queries, "queries", d), whole_number(k, "k", 1, n), Metric(d, p, covariance)
    )
