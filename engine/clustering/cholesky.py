"""A = LDLᵀ for a sparse, symmetric, positive definite A.

Row k of L comes from a triangular solve with the rows above it (Davis, Direct Methods for Sparse Linear
Systems, 2006). Neighboring rows need nearly the same columns, so eight are solved for at once.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Matrix, Vector
from engine.clustering.lanes import LANES, Compressed, line_times, row, set_row
from engine.clustering.ordering import Numbers, minimum_degree
from engine.compiling import kernel
from engine.neighbors.lanes import filled, inlined
from engine.products import aligned


class Factors(NamedTuple):
    """Row k of the factors stands for row order[k] of A. L is by columns, without its diagonal of ones."""

    order: Numbers
    L: Compressed
    D: Vector


def factor(A: Compressed, shift: float) -> Factors:
    """The factors of A + shift·I."""
    order = minimum_degree(A)
    place, parent, starts = np.empty_like(order), np.empty_like(order), np.zeros(len(order) + 1, np.uint32)
    place[order] = np.arange(len(order))
    size = _count_entries(A, order, place, parent, starts)
    L = Compressed(starts, np.zeros(size, np.uint32), np.zeros(size))
    factors = Factors(order, L, np.empty(len(order)))
    _fill(A, shift, place, parent, factors)
    return factors


@kernel
def _count_entries(A: Compressed, order: Numbers, place: Numbers, parent: Numbers, starts: Numbers) -> int:
    """Find where each column of L starts, and its parent: the first row in which it has an entry.

    A row with an entry in some column has one in that column's parent too.
    """
    n = len(order)
    seen = np.empty(n, np.uint32)
    for k in range(n):
        parent[k], seen[k] = n, k
        for entry in range(A.starts[order[k]], A.starts[order[k] + 1]):
            j = place[A.places[entry]]
            while j < k and seen[j] != k:
                parent[j], seen[j] = min(parent[j], np.uint32(k)), k
                starts[j + 1] += 1
                j = parent[j]
    for k in range(n):
        starts[k + 1] += starts[k]
    return starts[n]


@inlined
def _subtract_column(L: Compressed, j: Any, stop: int, Y: Matrix) -> None:
    """Y[i] ← Y[i] − Lᵢⱼ Y[j], for the entries of column j up to `stop`."""
    solved = row(Y, j)
    for entry in range(L.starts[j], stop):
        i = L.places[entry]
        set_row(Y, i, row(Y, i) - solved * L.values[entry])


@kernel
def _fill(A: Compressed, shift: float, place: Numbers, parent: Numbers, factors: Factors) -> None:
    (order, L, D), n = factors, len(place)
    Y, ends = aligned(n * LANES).reshape(n, LANES), L.starts.copy()
    seen, path, needed = np.zeros(n, np.uint32), np.empty(n, np.uint32), np.empty(n, np.uint32)
    zeros = filled(row(Y, 0), 0.0)
    for i in range(n):
        set_row(Y, i, zeros)
    for first in range(0, n, LANES):
        stop, top = min(first + LANES, n), n
        # Lane by lane, Y takes the rows of A. `needed[top:]` lists the columns, each before its parent.
        for k in range(first, stop):
            Y[k, k - first] = shift
            for entry in range(A.starts[order[k]], A.starts[order[k] + 1]):
                j, length = place[A.places[entry]], 0
                if j <= k:
                    Y[j, k - first] += A.values[entry]
                while j < first and seen[j] != stop:
                    path[length], seen[j], j, length = j, stop, parent[j], length + 1
                top -= length
                for step in range(length):
                    needed[top + step] = path[step]
        for step in range(top, n + stop - first):
            column = needed[step] if step < n else np.uint32(first + step - n)
            if step >= n:
                D[column] = Y[column, step - n]
            end, inverse = ends[column], 1 / D[column]
            for lane in range(max(step - n + 1, 0), stop - first):
                if Y[column, lane] != 0:
                    L.places[end], L.values[end] = first + lane, Y[column, lane] * inverse
                    end = np.uint32(end + 1)
            ends[column] = end
            _subtract_column(L, column, end, Y)
            set_row(Y, column, zeros)


@kernel
def solve(factors: Factors, B: Matrix) -> Matrix:
    """B ← A⁻¹B, for shape (n, 8)."""
    (order, L, D), n = factors, len(B)
    Y = aligned(n * LANES).reshape(n, LANES)
    for k in range(n):
        set_row(Y, k, row(B, order[k]))
    for k in range(n):
        _subtract_column(L, k, L.starts[k + 1], Y)
    for k in range(n - 1, -1, -1):
        set_row(Y, k, row(Y, k) * (1 / D[k]) - line_times(L, k, Y))
        set_row(B, order[k], row(Y, k))
    return B
