"""Squared distances, summed from differences so that they stay accurate far from the origin."""

import numpy as np

from engine.arrays import Matrix, Vector
from engine.compiling import kernel
from engine.pool import shards, spread
from engine.products import SHARD_WORK

# This many points stay in cache while every center visits them.
STRETCH = 1024


def by_column(X: Matrix) -> Matrix:
    """Shape (d, n): with each feature contiguous, one instruction serves several points."""
    columns = np.empty(X.shape[::-1])
    for start in range(0, len(X), STRETCH):
        columns[:, start : start + STRETCH] = X[start : start + STRETCH].T
    return columns


@kernel(inline="always")
def distances_to(z: Vector, columns: Matrix, start: int, out: Vector) -> None:
    """‖x − z‖² for the len(out) points of `columns` (d, n) from `start` on."""
    d = len(z)
    out[:] = 0.0
    # Four features to a pass, so that `out` is read and written a quarter as often.
    for j in range(0, d - 3, 4):
        z0, z1, z2, z3 = z[j], z[j + 1], z[j + 2], z[j + 3]
        for i in range(len(out)):
            x = np.uint64(start + i)
            total = out[i] + (columns[j, x] - z0) ** 2 + (columns[j + 1, x] - z1) ** 2
            out[i] = total + (columns[j + 2, x] - z2) ** 2 + (columns[j + 3, x] - z3) ** 2
    for j in range(d - d % 4, d):
        z0 = z[j]
        for i in range(len(out)):
            x = np.uint64(start + i)
            out[i] += (columns[j, x] - z0) ** 2


@kernel
def distance_table(Z: Matrix, columns: Matrix, table: Matrix) -> None:
    """table[c, i] = ‖xᵢ − z_c‖²."""
    for start in range(0, columns.shape[1], STRETCH):
        for c in range(len(Z)):
            distances_to(Z[c], columns, start, table[c, start : start + STRETCH])


def pairwise(Z: Matrix, columns: Matrix) -> Matrix:
    """Squared distances (m, n) from the rows of Z (m, d) to the points of `columns` (d, n)."""
    table = np.empty((len(Z), columns.shape[1]))
    parts = [slice(*part) for part in shards(len(Z), SHARD_WORK // columns.size)]
    spread(lambda rows: distance_table(Z[rows], columns, table[rows]), parts)
    return table
