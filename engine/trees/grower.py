"""The exact grower behind CART, forests and stumps.

Each column is sorted once. A node owns the same stretch of every sorted column, and a split
divides those stretches without disturbing their order, so nothing is ever sorted again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.pool import shards, spread
from engine.trees.midpoint import midpoint
from engine.trees.scans import (
    TIE,
    Node,
    Rows,
    scan_entropy,
    scan_gini,
    scan_stump,
    scan_variance,
    whole_logs,
)
from engine.trees.tree import LEAF, Tree

GINI, ENTROPY, SQUARED_ERROR, STUMP_ERROR = range(4)
CRITERIA = {"gini": GINI, "entropy": ENTROPY, "squared_error": SQUARED_ERROR}
UNLIMITED = 2**31
CELLS_PER_THREAD = 20_000


class Rules(NamedTuple):
    criterion: int
    max_depth: int = UNLIMITED
    min_split: int = 2  # rows that a node needs in order to split
    min_leaf: int = 1  # rows that each child must get
    min_decrease: float = 0.0  # of the node's own impurity
    max_features: int = UNLIMITED  # drawn afresh at each split


class Grower:
    """Sorts a checked table once, then grows any number of trees on it with different row weights."""

    def __init__(self, X: Matrix, y: Vector | Indices, n_outputs: int, rules: Rules) -> None:
        self.columns, self.order = np.empty(X.shape[::-1]), np.empty(X.shape[::-1], np.uint32)
        self.y, self.n_outputs, self.rules = y.astype(np.float64), n_outputs, rules
        self.whole_logs = whole_logs(len(X) if rules.criterion == ENTROPY else 0)

        def sort(features: tuple[int, int]) -> None:
            self.columns[slice(*features)] = X.T[slice(*features)]
            for f in range(*features):
                self.order[f] = self.columns[f].argsort()

        spread(sort, shards(X.shape[1], -(-CELLS_PER_THREAD // len(X))))

    def grow(self, weights: Vector, seed: int = 0) -> Tree:
        """Rows of weight 0 are left out. `seed` decides the features drawn."""
        n = int(np.count_nonzero(weights))
        tree, node, work = self.blank(weights, n)
        order = rows_in_use(self.order, weights, n)
        n_nodes = grow_nodes(tree, self.columns, order, n, node, self.rules, work, seed)
        return Tree._make(array[:n_nodes].copy() for array in tree)

    def blank(self, weights: Vector, n: int) -> tuple[Tree, Node, "Workspace"]:
        """What `grow_nodes` fills, with room for a tree on `n` of the rows."""
        K, rules = self.n_outputs, self.rules
        room = min(2 * n, 2 << min(rules.max_depth, 32)) - 1
        (feature, left), (threshold, weight, gain) = np.empty((2, room), np.int64), np.empty((3, room))
        tree = Tree(feature, threshold, left, np.empty((room, K)), weight, gain)
        residual = np.empty(len(weights))
        node = Node(self.y, weights, residual, np.empty(K), np.empty(K), self.whole_logs, rules.min_leaf)
        work = Workspace(
            np.empty((room, 3), np.int64),
            np.arange(len(self.order)),
            np.empty(len(weights), np.uint8),
            np.empty(n, np.uint32),
        )
        return tree, node, work


class Workspace(NamedTuple):
    spans: Indices  # each node's start and stop in the sorted columns, and its depth
    features: Indices
    goes_left: NDArray[np.uint8]
    spare: Rows


@kernel(_nrt=False)
def grow_nodes(
    tree: Tree, columns: Matrix, order: Rows, n: int, node: Node, rules: Rules, work: Workspace, seed: int
) -> int:
    """Fill `tree` level by level, giving each node its best split, and return the number of nodes."""
    if rules.max_features < len(columns):
        np.random.seed(seed)  # Numba keeps one generator per thread
    spans, t, n_nodes = work.spans, 0, 1
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, n, 0
    while t < n_nodes:
        start, stop, depth = spans[t, 0], spans[t, 1], spans[t, 2]
        W, unit = summarize(order[0, start:stop], node, rules.criterion, tree.value[t])
        tree.feature[t], tree.threshold[t], tree.left[t] = LEAF, 0.0, LEAF
        tree.weight[t], tree.gain[t] = W, 0.0
        if unit > 0 and depth < rules.max_depth and stop - start >= rules.min_split:
            score, f, size = best_split(columns, order, start, stop, node, W, rules, work.features)
            if size > 0 and (score + TIE) * unit >= rules.min_decrease:
                middle = start + size
                tree.feature[t], tree.left[t], tree.gain[t] = f, n_nodes, W * max(score, 0.0) * unit
                tree.threshold[t] = midpoint(columns[f, order[f, middle - 1]], columns[f, order[f, middle]])
                # Children that cannot split again need only one list of their rows.
                n_columns = len(columns) if depth + 1 < rules.max_depth else 1
                divide(order, n_columns, f, start, middle, stop, work)
                spans[n_nodes, 0], spans[n_nodes, 1], spans[n_nodes, 2] = start, middle, depth + 1
                spans[n_nodes + 1, 0], spans[n_nodes + 1, 1], spans[n_nodes + 1, 2] = middle, stop, depth + 1
                n_nodes += 2
        t += 1
    return n_nodes


@kernel(inline="always")
def by_variance(criterion: int, node: Node) -> bool:
    """With two classes, Gini = 2p(1 − p) is twice the variance of y, whose scan is the quickest."""
    return criterion == SQUARED_ERROR or (criterion == GINI and len(node.totals) == 2)


@kernel(_nrt=False)
def summarize(rows: Rows, node: Node, criterion: int, value: Vector) -> tuple[float, float]:
    """Fill in the node's value. Return its weight, and the impurity per unit of score: 0 if it is pure."""
    y, w = node.y, node.w
    # Measuring y from one of its own values keeps the digits of targets far from 0.
    origin, W, total, extent = y[rows[0]], 0.0, 0.0, 0.0
    for row in rows:
        W += w[row]
        total += w[row] * (y[row] - origin)
        extent = max(extent, abs(y[row] - origin))
    mean = total / W
    if by_variance(criterion, node) and extent > 0:
        for row in rows:
            node.residual[row] = w[row] * ((y[row] - origin - mean) / extent)
    if criterion == SQUARED_ERROR:
        value[0] = origin + mean
        return W, max(extent**2, 1e-300) if extent > 0 else 0.0
    for k in range(len(value)):
        value[k] = 0.0
    for row in rows:
        value[np.uint32(y[row])] += w[row]
    for k in range(len(value)):
        node.totals[k] = value[k]
    return W, 0.0 if extent == 0 else 2.0 if by_variance(criterion, node) else 1.0


@kernel(_nrt=False)
def best_split(
    columns: Matrix, order: Rows, start: int, stop: int, node: Node, W: float, rules: Rules, features: Indices
) -> tuple[float, int, int]:
    """The best score, its feature and the size of its left child, which is 0 if nothing can split.

    A forest draws `max_features` candidates without replacement, and more only if none can split.
    """
    d, best, best_feature, best_size = len(features), -1.0, LEAF, 0
    for drawn in range(d):
        if drawn >= rules.max_features and best_size > 0:
            break
        if rules.max_features < d:
            pick = drawn + int(np.random.random() * (d - drawn))
            features[drawn], features[pick] = features[pick], features[drawn]
        f = features[drawn]
        rows, x = order[f, start:stop], columns[f]
        if x[rows[0]] == x[rows[-1]]:
            continue
        if by_variance(rules.criterion, node):
            best, size = scan_variance(rows, x, node, W, best)
        elif rules.criterion == GINI:
            best, size = scan_gini(rows, x, node, W, best)
        elif rules.criterion == ENTROPY:
            best, size = scan_entropy(rows, x, node, W, best)
        else:
            best, size = scan_stump(rows, x, node, W, best)
        if size > 0:
            best_feature, best_size = f, size
    return best, best_feature, best_size


@kernel(_nrt=False)
def divide(
    order: Rows, n_columns: int, feature: int, start: int, middle: int, stop: int, work: Workspace
) -> None:
    """In each sorted column, bring the left child's rows to the front of the node's stretch."""
    for row in order[feature, start:middle]:
        work.goes_left[row] = 1
    for row in order[feature, middle:stop]:
        work.goes_left[row] = 0
    for f in range(n_columns):
        if f != feature:
            partition(order[f, start:stop], work.goes_left, work.spare)


@kernel(_nrt=False)
def partition(rows: Rows, goes_left: NDArray[np.uint8], spare: Rows) -> None:
    """A stable partition. Each row is written to both sides, because a branch would be a coin toss."""
    n_left = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[n_left] = spare[np.uint64(i) - n_left] = row
        n_left += goes_left[row]
    right = rows[n_left:]
    for i in range(len(right)):
        right[i] = spare[i]


@kernel
def rows_in_use(order: Rows, weights: Vector, n: int) -> Rows:
    """A copy of the sorted columns with only the `n` rows of positive weight, and one spare place."""
    used = np.empty(len(weights), np.uint8)
    for row in range(len(weights)):
        used[row] = weights[row] > 0
    kept = np.empty((len(order), n + 1), np.uint32)
    for f in range(len(order)):
        size = np.uint64(0)
        for row in order[f]:
            kept[f, size] = row
            size += used[row]
    return kept
