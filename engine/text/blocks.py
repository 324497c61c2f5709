"""Vectors cut into blocks that fill the CPU's lanes, and arithmetic on them for kernels.

Zeros pad the last block. They add nothing to a dot product, and sums of vectors leave them zero.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices
from engine.neighbors.lanes import WIDE_LANES, aligned, filled, inlined, lane_sum, load, multiply_add, store

Floats: TypeAlias = NDArray[np.float32]


def blocked(vectors: Floats) -> Floats:
    """A copy of a table (n, K), with shape (n, blocks, lanes)."""
    n, K = vectors.shape
    padded = aligned(n, math.ceil(K / WIDE_LANES) * WIDE_LANES, dtype=np.float32)
    padded[:, :K], padded[:, K:] = vectors, 0
    return padded.reshape(n, -1, WIDE_LANES)


def unblocked(vectors: Floats, K: int) -> Floats:
    """A copy with shape (n, K) again."""
    return vectors.reshape(len(vectors), -1)[:, :K].copy()


@inlined
def dot(u: Floats, v: Floats) -> float:
    total = load(u, 0) * load(v, 0)
    for block in range(1, len(u)):
        total = multiply_add(load(u, block), load(v, block), total)
    return lane_sum(total)


@inlined
def mean_of_rows(table: Floats, rows: Indices, mean: Floats) -> None:
    for block in range(len(mean)):
        total = filled(load(mean, block), 0)
        for j in range(len(rows)):
            total = total + load(table[np.uint64(rows[j])], block)
        store(mean, block, total * (1 / len(rows)))


@inlined
def add_to_rows(table: Floats, rows: Indices, v: Floats) -> None:
    for block in range(len(v)):
        for j in range(len(rows)):
            u = table[np.uint64(rows[j])]
            store(u, block, load(u, block) + load(v, block))


@inlined
def pull_together(table: Floats, rows: Indices, steps: Floats, h: Floats, change: Floats) -> None:
    """With u_j = table[rows[j]]: change ← Σ_j steps[j] u_j, and then each u_j ← u_j + steps[j] h."""
    for block in range(len(h)):
        part = load(h, block)
        total = filled(part, 0)
        for j in range(len(rows)):
            row, step = table[np.uint64(rows[j])], steps[j]
            u = load(row, block)
            total = multiply_add(step, u, total)
            store(row, block, multiply_add(step, part, u))
        store(change, block, total)
