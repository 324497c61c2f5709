"""Compiled passes over the edges of a graph, dense or by compressed rows."""

from typing import Any

import numpy as np
from scipy import sparse

from engine.arrays import Indices, Matrix, Vector
from engine.checks import LARGEST_VALUE
from engine.clustering.lanes import Compressed, compressed
from engine.compiling import kernel
from engine.pool import shards, spread

BAND = 64
# Entries of a dense graph that make a second thread worth its hand-over.
SHARD_CELLS = 200_000


def as_csr(A: Compressed) -> Any:
    n, size = len(A.starts) - 1, A.starts[-1]
    return sparse.csr_array(
        (A.values[:size], A.places[:size].view(np.int32), A.starts.view(np.int32)), (n, n)
    )


@kernel
def is_tidy_rows(W: Compressed) -> bool:
    """Whether the weights are in range and exactly symmetric, and each row is sorted, with no repeat or zero.

    Then the rows, read in turn, meet the mirror images of their entries in order too.
    """
    starts, places, weights = W
    n, unmatched = len(starts) - 1, starts.copy()
    for i in range(n):
        previous = i - 1
        for entry in range(unmatched[i], starts[i + 1]):
            j, weight = places[entry], weights[entry]
            if not (previous < j < n and 0 < weight <= LARGEST_VALUE):
                return False
            image, previous = unmatched[j], j
            if image == starts[j + 1] or places[image] != i or weights[image] != weight:
                return False
            unmatched[j] += 1
    return True


@kernel
def is_tidy_band(W: Matrix, first: int) -> bool:
    """Whether `BAND` rows of a dense W are in range, and equal to their columns, from the diagonal on."""
    n, height, faults = len(W), min(BAND, len(W) - first), 0
    image = np.empty((BAND, BAND))
    for corner in range(first, n, BAND):
        width = min(BAND, n - corner)
        # The mirror image of a square is turned in cache, so that W is only ever read along its rows.
        for j in range(width):
            for i in range(height):
                image[j, i] = W[np.uint64(corner + j), np.uint64(first + i)]
        for i in range(height):
            for j in range(width):
                weight = W[np.uint64(first + i), np.uint64(corner + j)]
                faults += (weight != image[j, i]) | (weight < 0) | (weight > LARGEST_VALUE)
    return faults == 0


def is_tidy(W: Any) -> bool:
    """Whether W is a graph just as kernels take it, which one pass can tell."""
    if not (isinstance(W, np.ndarray | sparse.csr_array) and W.dtype == np.float64 and W.ndim == 2):
        return False
    if not W.shape[0] == W.shape[1] > 0:
        return False
    if not isinstance(W, np.ndarray):
        return is_tidy_rows(compressed(W))
    if type(W) is not np.ndarray or not W.flags.carray:
        return False
    # Bands get shorter toward the bottom, so threads take them in turn.
    bands, turns = range(0, len(W), BAND), len(shards(W.size, SHARD_CELLS))
    return all(spread(lambda turn: all(is_tidy_band(W, first) for first in bands[turn::turns]), range(turns)))


@kernel
def join_neighbors(neighbors: Indices, weights: Matrix, mutual: bool) -> Compressed:
    """Sorted rows, with an edge where either point lists the other (both, if `mutual`). Shapes are (n, k)."""
    n, k = neighbors.shape
    starts = np.zeros(n + 1, np.uint32)
    for i in range(n):
        for j in neighbors[i]:
            starts[j + 1] += 1
    for i in range(n):
        starts[i + 1] += starts[i] + k
    # First each listing goes into both its rows, in any order.
    size, ends = starts[n], starts.copy()
    others, values = np.empty(size, np.uint32), np.empty(size)
    for i in range(n):
        for a in range(k):
            j = neighbors[i, a]
            others[ends[i]], others[ends[j]] = j, i
            values[ends[i]] = values[ends[j]] = weights[i, a]
            ends[i], ends[j] = ends[i] + 1, ends[j] + 1
    # Transposing sorts the rows, which brings the two listings of an edge together.
    places, sorted_values, ends = np.empty(size, np.uint32), np.empty(size), starts.copy()
    for i in range(n):
        for entry in range(starts[i], starts[i + 1]):
            j = others[entry]
            places[ends[j]], sorted_values[ends[j]] = i, values[entry]
            ends[j] += 1
    kept, entry = 0, 0
    for i in range(n):
        while entry < ends[i]:
            twice = (entry + 1 < ends[i]) & (places[min(entry + 1, len(places) - 1)] == places[entry])
            others[kept], values[kept] = (
                places[entry],
                max(sorted_values[entry], sorted_values[entry + twice]),
            )
            kept += (values[kept] > 0) & (twice | (not mutual))
            entry += 1 + twice
        starts[i + 1] = kept
    return Compressed(starts, others[:kept].copy(), values[:kept].copy())


@kernel
def flood(W: Matrix) -> Indices:
    """The component of each node of a dense graph, by breadth-first search."""
    n = len(W)
    component, queue = np.empty(n, np.int64), np.empty(n, np.int64)
    component[:] = -1
    reached, visited, count = 0, 0, 0
    for root in range(n):
        if component[root] >= 0:
            continue
        component[root], queue[reached] = count, root
        reached += 1
        while visited < reached < n:
            i = queue[visited]
            visited += 1
            for j in range(n):
                if component[j] < 0 and W[i, j] > 0:
                    component[j], queue[reached] = count, j
                    reached += 1
        count += 1
    return component


@kernel
def flood_rows(W: Compressed) -> Indices:
    """`flood` for a sparse graph. A stored zero is an edge too."""
    n = len(W.starts) - 1
    component, queue = np.empty(n, np.int64), np.empty(n + 1, np.uint32)
    seen, reached, visited, count = np.zeros(n, np.uint32), 0, 0, 0
    for root in range(n):
        if seen[root]:
            continue
        seen[root], queue[reached] = 1, root
        reached += 1
        while visited < reached:
            i = queue[visited]
            component[i], visited = count, visited + 1
            for entry in range(W.starts[i], W.starts[i + 1]):
                # Every neighbor is written down, but only a new one stays: there is no branch to guess.
                j = queue[np.uint64(reached)] = W.places[entry]
                reached += seen[j] == 0
                seen[j] = 1
        count += 1
    return component


@kernel
def leaving_rows(W: Compressed, labels: Indices) -> Vector:
    """For each node, the weight of its edges to other clusters."""
    totals = np.empty(len(labels))
    for i, own in enumerate(labels):
        total = 0.0
        for entry in range(W.starts[i], W.starts[i + 1]):
            total += W.values[entry] * (labels[W.places[entry]] != own)
        totals[i] = total
    return totals


@kernel(fastmath={"reassoc"})
def leaving(W: Matrix, labels: Indices) -> Vector:
    """`leaving_rows` for a dense graph."""
    totals = np.empty(len(labels))
    for i, own in enumerate(labels):
        total = 0.0
        for j in range(len(labels)):
            total += W[i, j] * (labels[j] != own)
        totals[i] = total
    return totals


@kernel
def squared_gaps(W: Compressed, f: Vector) -> float:
    """Σᵢⱼ wᵢⱼ (fᵢ − fⱼ)²."""
    total = 0.0
    for i in range(len(f)):
        for entry in range(W.starts[i], W.starts[i + 1]):
            total += W.values[entry] * (f[i] - f[W.places[entry]]) ** 2
    return total
