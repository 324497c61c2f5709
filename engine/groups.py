"""Means and scatter matrices that stay accurate far from the origin."""

from functools import reduce

import numpy as np

from engine.arrays import Indices, Matrix
from engine.compiling import kernel
from engine.pool import shards, spread
from engine.products import SHARD_WORK, add_scatter, empty_tile, mirror

# Values to add up that make a second thread worth its hand-over.
SHARD_CELLS = 300_000


@kernel
def _sum_offsets(X: Matrix, codes: Indices, anchors: Matrix) -> Matrix:
    sums = np.zeros(anchors.shape)
    for i in range(len(X)):
        k = np.uint64(codes[i])
        for j in range(X.shape[1]):
            sums[k, j] += X[i, j] - anchors[k, j]
    return sums


@kernel
def _subtract_means(X: Matrix, codes: Indices, anchors: Matrix, offsets: Matrix, out: Matrix) -> None:
    for i in range(len(X)):
        k = np.uint64(codes[i])
        for j in range(X.shape[1]):
            out[i, j] = X[i, j] - anchors[k, j] - offsets[k, j]


@kernel
def _scatter(X: Matrix, codes: Indices, anchors: Matrix, offsets: Matrix, beside: Matrix) -> Matrix:
    """Rows are centered a tile at a time, so the table is never copied."""
    n, d = X.shape
    tile = empty_tile(d + beside.shape[1], n)
    total, width = np.zeros((len(tile), len(tile))), tile.shape[1]
    for start in range(0, n, width):
        used = min(width, n - start)
        for t in range(used):
            i = np.uint64(start + t)
            k = np.uint64(codes[i])
            for j in range(d):
                tile[j, t] = X[i, j] - anchors[k, j] - offsets[k, j]
            for j in range(beside.shape[1]):
                tile[np.uint64(d + j), t] = beside[i, j]
        add_scatter(tile, used, total)
    mirror(total)
    return total


class Groups:
    """The checked rows of X in groups numbered from 0, or all in one.

    Each mean is held as one of its group's rows plus an offset. That keeps the digits of data far from
    the origin, and centers a constant column to exact zeros.
    """

    def __init__(self, X: Matrix, codes: Indices | None = None, count: int = 1) -> None:
        n, d = X.shape
        if codes is None:
            codes, self.sizes, self._anchors = np.zeros(n, np.int64), np.array([n]), X[:1]
        else:
            members = np.empty(count, np.int64)
            members[codes] = np.arange(n)
            self.sizes, self._anchors = np.bincount(codes), X[members]
        self._X, self._codes = X, codes
        parts = [slice(*part) for part in shards(n, SHARD_CELLS // d)]
        sums = spread(lambda rows: _sum_offsets(X[rows], codes[rows], self._anchors), parts)
        self._offsets = reduce(np.add, sums) / self.sizes[:, None]
        self.means = self._anchors + self._offsets

    def centered_means(self) -> Matrix:
        """μₖ − μ for each group, where μ is the mean of all rows."""
        means = self._anchors - self._anchors[0] + self._offsets
        return means - self.sizes @ means / len(self._X)

    def deviations(self, rows: slice = slice(None)) -> Matrix:
        """x − μₖ for each row x, where k is its group."""
        centered = np.empty(self._X[rows].shape)
        _subtract_means(self._X[rows], self._codes[rows], self._anchors, self._offsets, centered)
        return centered

    def scatter(self, beside: Matrix | None = None) -> Matrix:
        """Σ (x − μₖ)(x − μₖ)ᵀ over all rows, shape (d, d). Columns `beside` X join it as they are."""
        n, d = self._X.shape
        more = np.empty((n, 0)) if beside is None else beside

        def of_part(part: tuple[int, int]) -> Matrix:
            rows = slice(*part)
            return _scatter(self._X[rows], self._codes[rows], self._anchors, self._offsets, more[rows])

        return reduce(np.add, spread(of_part, shards(n, max(2 * SHARD_WORK // (d + 6) ** 2, d))))


def warm_up() -> None:
    rows = Groups(np.ones((1, 1)))
    rows.scatter(rows.deviations())
