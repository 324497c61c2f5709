"""An order of elimination that keeps the factors of a sparse symmetric matrix sparse.

This is approximate minimum degree (Amestoy, Davis and Duff, 1996). Eliminating a node joins all its
neighbors to each other. Instead of adding those edges, the node turns into a clique, which lists them.
Every order gives correct factors, so nothing here needs to be exact.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.clustering.lanes import Compressed
from engine.compiling import kernel
from engine.neighbors.lanes import inlined

Numbers = NDArray[np.uint32]
NODE, CLIQUE, GONE = range(3)


class Elimination(NamedTuple):
    """Entry i of each array is about node i, and later about the clique that it turns into."""

    state: Numbers
    # Its neighbors or its members are lists[start:stop].
    start: Numbers
    stop: Numbers
    # Nodes with the same neighbors act as one, of this weight. `twin` leads round the ring of them.
    weight: Numbers
    twin: Numbers
    # The weight of a node's neighbors, or of a clique's members.
    degree: Numbers
    # The latest pivot to touch it, and the weight of a clique's members outside that pivot's clique.
    touched: Numbers
    outside: Numbers
    # The pivot whose clique took this one in.
    parent: Numbers
    # The waiting nodes of degree d form a ring with entry n + d.
    before: Numbers
    after: Numbers


def minimum_degree(A: Compressed) -> Numbers:
    """The rows of a symmetric matrix, in the order in which to eliminate them."""
    n = len(A.starts) - 1
    weight, degree = np.ones(n, np.uint32), np.minimum(np.diff(A.starts), n)
    touched, outside, parent = np.full((3, n), n, np.uint32)
    twin, before, after = (np.arange(size, dtype=np.uint32) for size in (n, 2 * n + 1, 2 * n + 1))
    start, stop, state = A.starts[:-1].copy(), A.starts[1:].copy(), np.full(n, NODE, np.uint32)
    graph = Elimination(state, start, stop, weight, twin, degree, touched, outside, parent, before, after)
    return _family_order(graph, _eliminate(graph, A.places))


@inlined
def _enqueue(g: Elimination, i: int) -> None:
    head = np.uint64(len(g.state) + g.degree[i])
    g.before[i], g.after[i] = head, g.after[head]
    g.before[g.after[head]], g.after[head] = i, i


@inlined
def _dequeue(g: Elimination, i: int) -> None:
    g.after[g.before[i]], g.before[g.after[i]] = g.after[i], g.before[i]


@inlined
def _merge(g: Elimination, i: int, into: int) -> None:
    g.state[i] = GONE
    g.weight[into] += g.weight[i]
    g.twin[i], g.twin[into] = g.twin[into], g.twin[i]


@kernel
def _eliminate(g: Elimination, neighbors: Numbers) -> Numbers:
    """The pivots: each is a node of the lowest degree that is left."""
    n, used = len(g.state), len(neighbors)
    lists, pivots = neighbors, np.empty(n, np.uint32)
    prints, owners = np.zeros(n, np.uint64), np.zeros(1024, np.uint32)
    for i in range(n):
        _enqueue(g, i)
    count, left, lowest = 0, n, 0
    while left:
        while g.after[n + lowest] >= n:
            lowest += 1
        if used + n > len(lists):
            shorter, lists = lists, np.empty(3 * used // 2 + 2 * n, np.uint32)
            for entry in range(used):
                lists[entry] = shorter[entry]
        pivot = pivots[count] = g.after[n + lowest]
        _form_clique(g, lists, pivot, used)
        _measure_overlaps(g, lists, pivot)
        _update_members(g, lists, pivot, prints, owners)
        count, left, used = count + 1, left - g.weight[pivot], g.stop[pivot]
        for entry in range(g.start[pivot], g.stop[pivot]):
            i = lists[entry]
            if g.state[i] == NODE:
                g.degree[i] = min(np.int64(g.degree[i] + g.degree[pivot]), left) - g.weight[i]
                lowest = min(lowest, g.degree[i])
                _enqueue(g, i)
    return pivots[:count]


@inlined
def _form_clique(g: Elimination, lists: Numbers, pivot: int, used: int) -> None:
    """List the pivot's neighbors and the members of its cliques, which the new one replaces."""
    _dequeue(g, pivot)
    g.state[pivot], end, total = GONE, used, 0
    for entry in range(g.start[pivot], g.stop[pivot]):
        j = lists[entry]
        members = lists[g.start[j] : g.stop[j]] if g.state[j] == CLIQUE else lists[entry : entry + 1]
        if g.state[j] == CLIQUE:
            g.state[j], g.parent[j] = GONE, pivot
        for i in members:
            if g.state[i] == NODE and g.touched[i] != pivot:
                _dequeue(g, i)
                g.touched[i], lists[np.uint64(end)] = pivot, i
                end += 1
                total += g.weight[i]
    g.start[pivot], g.stop[pivot], g.degree[pivot] = used, end, total


@inlined
def _measure_overlaps(g: Elimination, lists: Numbers, pivot: int) -> None:
    for member in range(g.start[pivot], g.stop[pivot]):
        i = lists[member]
        for entry in range(g.start[i], g.stop[i]):
            j = lists[entry]
            if g.state[j] == CLIQUE:
                g.outside[j] = (g.outside[j] if g.touched[j] == pivot else g.degree[j]) - g.weight[i]
                g.touched[j] = pivot


@inlined
def _update_members(
    g: Elimination, lists: Numbers, pivot: int, prints: NDArray[np.uint64], owners: Numbers
) -> None:
    """Drop from each member's list what the new clique covers, and weigh the rest.

    Members whose lists have the same fingerprint are twins. One with an empty list leaves with the pivot.
    """
    for member in range(g.start[pivot], g.stop[pivot]):
        i = lists[member]
        end, degree, fingerprint = np.uint64(g.start[i]), 0, _scramble(pivot)
        for entry in range(g.start[i], g.stop[i]):
            j = lists[entry]
            if g.state[j] == CLIQUE and g.outside[j] == 0:
                g.state[j], g.parent[j] = GONE, pivot
            elif g.state[j] == CLIQUE or (g.state[j] == NODE and g.touched[j] != pivot):
                degree += g.outside[j] if g.state[j] == CLIQUE else g.weight[j]
                lists[end], end, fingerprint = j, end + np.uint64(1), fingerprint + _scramble(j)
        slot = fingerprint % np.uint64(1024)
        other = owners[slot]
        if degree == 0:
            g.degree[pivot] -= g.weight[i]
            _merge(g, i, pivot)
        elif prints[other] == fingerprint and g.state[other] == NODE and other != i:
            _merge(g, i, other)
        else:
            # The entry that led from the pivot to this member has been dropped, which leaves room.
            lists[end], g.stop[i] = pivot, end + np.uint64(1)
            g.degree[i], prints[i], owners[slot] = min(degree, g.degree[i]), fingerprint, i
    g.state[pivot] = CLIQUE


@inlined
def _scramble(number: int) -> np.uint64:
    mixed = np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(8)


@kernel
def _family_order(g: Elimination, pivots: Numbers) -> Numbers:
    """Put each pivot and its twins right after its descendants. The factors keep their size, and the rows
    that are worked on together lie together."""
    n = len(g.state)
    order, family, end = np.empty(n, np.uint32), np.zeros(n + 1, np.int64), np.empty(n + 1, np.int64)
    for pivot in pivots:
        family[pivot] += g.weight[pivot]
        family[g.parent[pivot]] += family[pivot]
    end[n] = n
    for step in range(len(pivots) - 1, -1, -1):
        pivot = i = pivots[step]
        end[pivot] = end[g.parent[pivot]]
        end[g.parent[pivot]] -= family[pivot]
        for _ in range(g.weight[pivot]):
            end[pivot] -= 1
            order[end[pivot]], i = i, g.twin[i]
    return order
