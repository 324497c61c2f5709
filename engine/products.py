"""Dense algebra at sizes where BLAS would spend most of its time on repacking or on starting up."""

import numpy as np

from engine.arrays import Matrix, Vector
from engine.compiling import kernel

# Multiplications that make a second thread worth its hand-over.
SHARD_WORK = 2_000_000


@kernel
def aligned(size: int) -> Vector:
    """An empty vector that starts on a 64-byte cache line, so that no vector load straddles two."""
    memory = np.empty(size + 8)
    start = -np.int64(memory.ctypes.data) % 64 // 8
    return memory[start : start + size]


@kernel
def empty_tile(d: int, n: int) -> Matrix:
    """Room for some of n points, one to a column, that stays in cache.

    A row is an odd number of cache lines long, which keeps the rows from competing for the same places.
    """
    width = 8 * (min(n // 8, 32) | 1)
    return aligned(d * width).reshape(d, width)


@kernel(fastmath={"reassoc", "contract"})
def add_scatter(tile: Matrix, used: int, total: Matrix) -> None:
    """total += Σ zzᵀ over the first `used` columns z of a tile, in the upper triangle. See `mirror`.

    Twelve sums grow at once, so each load serves several.
    """
    d, width = tile.shape
    for j in range(d):
        for k in range(used, width):
            tile[j, k] = 0.0
    for i in range(0, d, 3):
        i1, i2 = min(i + 1, d - 1), min(i + 2, d - 1)
        for j in range(i, d, 4):
            j1, j2, j3 = min(j + 1, d - 1), min(j + 2, d - 1), min(j + 3, d - 1)
            s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = u0 = u1 = u2 = u3 = 0.0
            for k in range(width):
                a0, a1, a2 = tile[i, k], tile[i1, k], tile[i2, k]
                b0, b1, b2, b3 = tile[j, k], tile[j1, k], tile[j2, k], tile[j3, k]
                s0, s1, s2, s3 = s0 + a0 * b0, s1 + a0 * b1, s2 + a0 * b2, s3 + a0 * b3
                t0, t1, t2, t3 = t0 + a1 * b0, t1 + a1 * b1, t2 + a1 * b2, t3 + a1 * b3
                u0, u1, u2, u3 = u0 + a2 * b0, u1 + a2 * b1, u2 + a2 * b2, u3 + a2 * b3
            sums = (s0, s1, s2, s3, t0, t1, t2, t3, u0, u1, u2, u3)
            for row in range(min(3, d - i)):
                for column in range(min(4, d - j)):
                    total[i + row, j + column] += sums[4 * row + column]


@kernel
def mirror(total: Matrix) -> None:
    """Copy the upper triangle onto the lower."""
    for i in range(len(total)):
        for j in range(i):
            total[i, j] = total[j, i]


@kernel
def solve_in_place(G: Matrix, w: Vector, least_pivot: float) -> bool:
    """w ← G⁻¹w by elimination, for a positive definite G's upper triangle. False if a pivot is too small."""
    k = len(w)
    for a in range(k):
        if G[a, a] <= least_pivot:
            return False
        for b in range(a + 1, k):
            factor = G[a, b] / G[a, a]
            w[b] -= factor * w[a]
            for c in range(np.uint64(b), np.uint64(k)):
                G[b, c] -= factor * G[a, c]
    for a in range(k - 1, -1, -1):
        for b in range(a + 1, k):
            w[a] -= G[a, b] * w[b]
        w[a] /= G[a, a]
    return True


def warm_up() -> None:
    total = np.zeros((1, 1))
    add_scatter(empty_tile(1, 1), 0, total)
    mirror(total)
    solve_in_place(np.eye(1), np.ones(1), 0.0)
