"""The k-d tree as textbooks teach it: one point in each node, axes in turn, the upper median."""

import math
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, as_vector, one_of, whole_number
from engine.compiling import kernel
from engine.neighbors.lanes import inlined
from engine.neighbors.ordering import stable_order
from engine.pool import shards, spread

NONE = -1
MEDIANS, AXES = ("upper", "lower"), ("turn", "range", "variance")
TURN, RANGE, VARIANCE = range(len(AXES))
# Widths this close, as a ratio, are equal but for rounding.
TIE = 1e-12
ACTIONS = ("descend", "visit", "backtrack", "cross", "prune")
DESCEND, VISIT, BACKTRACK, CROSS, PRUNE = range(len(ACTIONS))
# No tree is this deep.
DEPTH = 65
QUERIES_PER_THREAD = 500


class KdTree(NamedTuple):
    """A node is named by its point's row number, and a missing child is `NONE`."""

    X: Matrix
    root: int
    left: Indices
    right: Indices
    depth: Indices
    axis: Indices


class SearchStep(NamedTuple):
    """One move of a search, and where it leaves things.

    - "descend": pass through `node` on the way down, measuring nothing.
    - "visit": measure `node`, at the bottom of a descent.
    - "backtrack": climb back to `node` and measure it.
    - "cross", "prune": search or skip `far`, the child across the node's plane.
    """

    action: str
    node: int
    far: int
    # From the query to the node's point, and to its splitting plane.
    distance: float
    plane_distance: float
    # The nearest point so far: `NONE` and infinity until one is measured.
    best: int
    radius: float
    measured: int


@kernel
def _widest_axis(X: Matrix, orders: Indices, start: int, stop: int, rule: int) -> int:
    """The first axis with the largest range, or variance, within a group."""
    widths, widest = np.empty(len(orders)), 0.0
    for j in range(len(orders)):
        gap = total = squares = 0.0
        for i in range(start, stop):
            gap = X[orders[j, i], j] - X[orders[j, start], j]
            total, squares = total + gap, squares + gap**2
        widths[j] = gap if rule == RANGE else squares - total * (total / (stop - start))
        widest = max(widest, widths[j])
    axis = 0
    while widths[axis] < (1 - TIE) * widest:
        axis += 1
    return axis


@inlined
def _divide(
    orders: Indices, axis: int, start: int, middle: int, stop: int, side: Vector, spare: Indices
) -> None:
    """In every order, move the rows before the median on `axis` to its left, and the rest to its right."""
    for i in range(start, stop):
        side[np.uint64(orders[axis, np.uint64(i)])] = i - middle
    for j in range(len(orders)):
        if j != axis:
            left, right = start, 0
            for i in range(start, stop):
                row = orders[j, np.uint64(i)]
                offset = side[np.uint64(row)]
                # Writing to both sides spares a branch that the processor could not predict.
                orders[j, np.uint64(left)] = spare[np.uint64(right)] = row
                left, right = left + (offset < 0), right + (offset > 0)
            for i in range(right):
                orders[j, np.uint64(middle + 1 + i)] = spare[i]


@kernel
def _grow(tree: KdTree, orders: Indices, is_lower: bool, rule: int) -> None:
    """Fill in the tree. A group is one stretch of all the `orders`, so it is never sorted again."""
    n, d = tree.X.shape
    side, spare, waiting = np.empty(n), np.empty(n, np.int64), np.empty((DEPTH, 4), np.int64)
    waiting[0], count = (0, n, NONE, 0), 1
    while count:
        count -= 1
        start, stop, parent = waiting[count, 0], waiting[count, 1], waiting[count, 2]
        depth = 0 if parent == NONE else tree.depth[parent] + 1
        axis = depth % d if rule == TURN else _widest_axis(tree.X, orders, start, stop, rule)
        middle = start + (stop - start - is_lower) // 2
        node = orders[axis, middle]
        tree.depth[node], tree.axis[node] = depth, axis
        if parent != NONE and waiting[count, 3]:
            tree.right[parent] = node
        elif parent != NONE:
            tree.left[parent] = node
        if stop - start > 1:
            _divide(orders, axis, start, middle, stop, side, spare)
        for first, last, is_right in ((start, middle, 0), (middle + 1, stop, 1)):
            if first < last:
                waiting[count] = first, last, node, is_right
                count += 1


def build_kd_tree(X: ArrayLike, median: str = "upper", axes: str = "turn") -> KdTree:
    """Sort a group along axis (depth mod d), make its point number ⌊size/2⌋ the node, and split the rest.

    Points count from 0, and equal values stay in row order.
    Other books take the "lower" median, or the axis with the largest "range" or "variance".
    """
    X = as_matrix(X).copy()
    is_lower, rule = one_of(median, "median", MEDIANS) == "lower", AXES.index(one_of(axes, "axes", AXES))
    tree = KdTree(X, NONE, *np.full((4, len(X)), NONE))
    # Axes taken in turn never get past the tree's height.
    columns = X.T[: len(X).bit_length()] if rule == TURN else X.T
    _grow(tree, stable_order(columns.copy()), is_lower, rule)
    return KdTree(X, int(tree.depth.argmin()), *tree[2:])


def subtree(tree: KdTree, node: int) -> list[int]:
    """A node and all below it, each parent first and left before right."""
    if node == NONE:
        return []
    return [int(node), *subtree(tree, tree.left[node]), *subtree(tree, tree.right[node])]


def cells(tree: KdTree, low: ArrayLike, high: ArrayLike) -> tuple[Matrix, Matrix]:
    """The lower and upper corners of the region that each node splits, within the root's."""
    n, d = tree.X.shape
    lows, highs = (np.tile(_point(corner, "corner", d), (n, 1)) for corner in (low, high))
    for node in np.argsort(tree.depth):
        for child, bounded in ((tree.left[node], highs), (tree.right[node], lows)):
            if child != NONE:
                lows[child], highs[child] = lows[node], highs[node]
                bounded[child, tree.axis[node]] = tree.X[node, tree.axis[node]]
    return lows, highs


def _point(values: ArrayLike, name: str, d: int) -> Vector:
    return as_matrix(as_vector(values, name).reshape(1, -1), name, d)[0]


@register_jitable
def must_cross(plane_distance: float, radius: float) -> bool:
    """The other side can hold a point as near as the best only if the ball reaches the plane."""
    return plane_distance <= radius


@inlined
def _sides(tree: KdTree, node: int, query: Vector) -> tuple[int, int, float]:
    """The query's own child, the other, and |q_axis − x_axis|. A query on the plane goes right."""
    row = np.uint64(node)
    axis, left, right = np.uint64(tree.axis[row]), tree.left[row], tree.right[row]
    gap = query[axis] - tree.X[row, axis]
    return left if gap < 0 else right, right if gap < 0 else left, abs(gap)


@inlined
def _distance(tree: KdTree, node: int, query: Vector) -> float:
    total = 0.0
    for j in range(len(query)):
        total += (tree.X[np.uint64(node), j] - query[j]) ** 2
    return math.sqrt(total)


@inlined
def _note(moves: Indices, count: int, action: int, node: int, best: int) -> int:
    """Write down a move, if there is room for it, and count it."""
    if count < len(moves):
        moves[count, 0], moves[count, 1], moves[count, 2] = action, node, best
    return count + 1


@kernel(_nrt=False)
def _search(tree: KdTree, query: Vector, path: Indices, moves: Indices) -> tuple[int, int]:
    """Search for the nearest point. Count the moves, and the points that are measured."""
    best, radius = NONE, math.inf
    node, action, depth, count, measured = tree.root, VISIT, 0, 0, 0
    while depth or node != NONE:
        while node != NONE:
            count = _note(moves, count, DESCEND, node, best)
            path[depth], depth = node, depth + 1
            node, action = _sides(tree, node, query)[0], VISIT
        here, depth = path[depth - 1], depth - 1
        distance, measured = _distance(tree, here, query), measured + 1
        if distance < radius or (distance == radius and here < best):
            best, radius = here, distance
        count, action = _note(moves, count, action, here, best), BACKTRACK
        _, far, plane_distance = _sides(tree, here, query)
        if far != NONE:
            if must_cross(plane_distance, radius):
                node = far
            count = _note(moves, count, PRUNE if node == NONE else CROSS, here, best)
    return count, measured


@kernel
def _measured_moves(tree: KdTree, query: Vector) -> list[tuple[str, int, int, float, float, int, float, int]]:
    """The search's moves, with the fields of `SearchStep`."""
    # A node is passed, measured, and then crossed or pruned: three moves at most.
    moves, steps, measured = np.empty((3 * len(tree.X), 3), np.int64), [], 0
    for i in range(_search(tree, query, np.empty(DEPTH, np.int64), moves)[0]):
        action, node, best = moves[i, 0], moves[i, 1], moves[i, 2]
        measured += action in (VISIT, BACKTRACK)
        _, far, plane_distance = _sides(tree, node, query)
        distance, radius = (
            _distance(tree, node, query),
            math.inf if best == NONE else _distance(tree, best, query),
        )
        steps.append((ACTIONS[action], node, far, distance, plane_distance, best, radius, measured))
    return steps


def search_steps(tree: KdTree, query: ArrayLike) -> Iterator[SearchStep]:
    """Go down to the query's cell, then back up, crossing each plane that the best ball reaches."""
    moves = _measured_moves(tree, _point(query, "query", tree.X.shape[1]))
    yield from map(tuple.__new__, repeat(SearchStep), moves)  # `_make`, without a Python call for each


def node_reached(tree: KdTree, query: ArrayLike) -> int:
    """Where the first descent ends: a leaf, or a node with no child on the query's side."""
    return next(step.node for step in search_steps(tree, query) if step.action == "visit")


@kernel
def _count_measured(tree: KdTree, queries: Matrix, rows: Indices, counts: Indices) -> None:
    path, no_moves = np.empty(DEPTH, np.int64), np.empty((0, 3), np.int64)
    for q in rows:
        counts[q] = _search(tree, queries[q], path, no_moves)[1]


def points_visited(tree: KdTree, queries: ArrayLike) -> Indices:
    """How many points the search measures for each query. Brute force measures all n."""
    queries = as_matrix(queries, "queries", tree.X.shape[1])
    counts = np.empty(len(queries), np.int64)
    if len(queries) < QUERIES_PER_THREAD:
        _count_measured(tree, queries, np.arange(len(queries)), counts)
        return counts
    # Queries that lie close together find their nodes in the processor's cache.
    order = queries[:, 0].argsort()
    parts = [order[start:stop] for start, stop in shards(len(order), QUERIES_PER_THREAD)]
    spread(lambda rows: _count_measured(tree, queries, rows, counts), parts)
    return counts


def visited_by_dimension(n: int, dimensions: list[int], n_queries: int = 30, seed: int = 0) -> Vector:
    """The mean of `points_visited` in each dimension, with points and queries uniform in the unit cube."""
    n, n_queries = whole_number(n, "n"), whole_number(n_queries, "n_queries")
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    clouds = (rng.random((n + n_queries, whole_number(d, "dimension"))) for d in dimensions)
    return np.array([points_visited(build_kd_tree(cloud[:n]), cloud[n:]).mean() for cloud in clouds])
