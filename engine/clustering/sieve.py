"""A quick proof, in float32, of which center is nearest to most points of a K-means round.

‖x − μ‖² = ‖x‖² − 2 (x·μ − ‖μ‖²/2) is fast but inexact. Its rounding error is below ε (‖x‖² + ‖μ‖²)
with ε = (d + 16)·2⁻²³, so a point whose best center wins by more than that is settled. Every other
point is left to the exact distances, and the clusters are the same as without the sieve.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.neighbors.lanes import (
    WIDE_LANES,
    filled,
    inlined,
    larger,
    load,
    multiply_add,
    root,
    store,
    where,
)
from engine.products import aligned

# With fewer values than this in the centers, the exact distances are as quick.
LEAST_VALUES = 128
# Near underflow the exact distances lose digits, and the sieve must not know better than they do.
LEAST_REACH = 1e-100


class Rough(NamedTuple):
    """The centers less their mean, in units of the largest coordinate that is left, with ‖μ‖² for each."""

    origin: Vector
    reach: float
    centers: NDArray[np.float32]
    norms: NDArray[np.float32]


@kernel
def sift(X: Matrix, centers: Matrix, doubtful: Indices, nearest: Indices, margins: Vector) -> Indices:
    """Write the nearest center and margin of each `doubtful` point that is clear, and list the others."""
    k, d = centers.shape
    if k * d < LEAST_VALUES:
        return doubtful
    rough = _roughen(centers)
    if rough.reach < LEAST_REACH:
        return doubtful
    memory, unsettled = aligned((d + 2) * WIDE_LANES // 2), np.empty(len(doubtful), np.int64)
    memory[:] = 0
    tile, count = memory.view(np.float32).reshape(d + 2, WIDE_LANES), 0
    for start in range(0, len(doubtful), WIDE_LANES):
        rows = doubtful[start : start + WIDE_LANES]
        _gather(X, rows, rough.origin, 1 / rough.reach, tile)
        _rank(tile, rough)
        for t in range(len(rows)):
            i, margin = np.uint64(rows[t]), tile[d + 1, t]
            nearest[i], margins[i], unsettled[np.uint64(count)] = tile[d, t], rough.reach * margin, i
            # A point that overflows float32 has a margin of NaN, and stays on the list too.
            count += not margin > 0
    return unsettled[:count]


@kernel
def _roughen(centers: Matrix) -> Rough:
    k, d = centers.shape
    origin, reach = np.zeros(d), 0.0
    for c in range(k):
        for j in range(d):
            origin[j] += centers[c, j] / k
    for c in range(k):
        for j in range(d):
            reach = max(reach, abs(centers[c, j] - origin[j]))
    rough = Rough(origin, reach, np.empty((k, d), np.float32), np.empty(k, np.float32))
    for c in range(k):
        norm = 0.0
        for j in range(d):
            rough.centers[c, j] = value = (centers[c, j] - origin[j]) / reach
            norm += value * value
        rough.norms[c] = norm
    return rough


@inlined
def _gather(X: Matrix, rows: Indices, origin: Vector, scale: float, tile: NDArray[np.float32]) -> None:
    """Write these rows down the columns of `tile`, in the units of the rough centers."""
    for j in range(len(origin)):
        middle = origin[j]
        for t in range(len(rows)):
            tile[j, t] = (X[np.uint64(rows[t]), j] - middle) * scale


@inlined
def _rank(tile: NDArray[np.float32], rough: Rough) -> None:
    """Under each column's point, write its best center, and at least how much farther the next one is."""
    k, d = rough.centers.shape
    zeros = filled(load(tile, 0), 0.0)
    winner, best, rival, longest = zeros, zeros - np.inf, zeros - np.inf, 0.0
    # Two centers at a time keep eight registers adding.
    for first in range(0, k, 2):
        c0, c1 = np.uint64(first), np.uint64(min(first + 1, k - 1))
        a, b = filled(zeros, -rough.norms[c0] / 2), filled(zeros, -rough.norms[c1] / 2)
        for j in range(d):
            x = load(tile, j)
            a, b = multiply_add(rough.centers[c0, j], x, a), multiply_add(rough.centers[c1, j], x, b)
        winner, best, rival = _credit(first, a, winner, best, rival)
        if c1 != c0:
            winner, best, rival = _credit(first + 1, b, winner, best, rival)
        longest = max(longest, rough.norms[c0], rough.norms[c1])
    length = zeros
    for j in range(d):
        length = multiply_add(load(tile, j), load(tile, j), length)
    error = (length + longest) * ((d + 16) * 2.0**-23)
    store(tile, d, winner)
    store(tile, d + 1, root(length - rival * 2 - error) - root(length - best * 2 + error))


@inlined
def _credit(c: int, score: Any, winner: Any, best: Any, rival: Any) -> tuple[Any, Any, Any]:
    """The center with the highest score x·μ − ‖μ‖²/2 so far, that score, and the next highest."""
    wins = best < score
    return where(wins, c, winner), larger(score, best), where(wins, best, larger(score, rival))
