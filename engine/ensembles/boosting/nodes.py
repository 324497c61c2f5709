"""A boosted tree is one array of node records, level by level, with each right child after its sibling."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel

NODE = np.dtype(
    [
        ("threshold", np.float64),  # left is ≤; infinity parts the missing rows from all others
        ("feature", np.uint32),
        ("left", np.uint32),
        ("value", np.float64),  # a leaf's value, before the learning rate; elsewhere −G / (H + λ)
        ("missing_left", np.bool_),
        ("is_leaf", np.bool_),
        ("last_bin", np.uint8),  # the last bin that goes left
        ("slot", np.int32),  # where the grower keeps the node's histogram
        ("depth", np.int64),
        ("gain", np.float64),  # before γ
        ("G", np.float64),
        ("H", np.float64),
        ("G_L", np.float64),
        ("H_L", np.float64),
        ("start", np.int64),  # the node's training rows, as a range of the grower's row order
        ("stop", np.int64),
    ],
    align=True,
)
Nodes: TypeAlias = NDArray[np.void]
# Numbers of rows or nodes. Unsigned, so that Numba does not check them for counting from the end.
Rows: TypeAlias = NDArray[np.uint32]

# Rows that stay in the nearest cache while they go through all the trees.
BATCH = 256
# The next level could hold 16 splits, which take longer to sweep than each row takes for one step.
SWEPT_LEVELS = 4


@kernel(inline="always")
def make_leaf(nodes: Nodes, k: int, depth: int, start: int, stop: int, G: float, H: float) -> None:
    """A leaf sends every row "left" to itself, so a descent needs no test for having arrived."""
    node = nodes[k]
    node.is_leaf, node.left, node.feature, node.threshold, node.missing_left = True, k, 0, np.inf, True
    node.depth, node.start, node.stop, node.G, node.H, node.gain = depth, start, stop, G, H, 0.0
    node.slot = 0


@kernel(inline="always")
def goes_right(x: float, threshold: float, missing_left: bool, complete: bool) -> bool:
    return x > threshold if complete else (x > threshold) | (np.isnan(x) & (not missing_left))


@kernel(_nrt=False)
def descend(nodes: Nodes, columns: Matrix, leaves: Rows, complete: bool) -> None:
    """Write the leaf that each row reaches, where row i is `columns[:, i]`. `complete` rows have no NaN."""
    for i in range(len(leaves)):
        leaves[i] = 0
    # Near the root it is quickest to show every row to each split, as the processor compares many at once.
    for k, node in enumerate(nodes[: 2**SWEPT_LEVELS - 1]):
        if not node.is_leaf and node.depth < SWEPT_LEVELS:
            x, threshold = columns[node.feature], node.threshold
            here, left, missing_left = np.uint32(k), node.left, node.missing_left
            for i in range(len(leaves)):
                child = np.uint32(left + goes_right(x[i], threshold, missing_left, complete))
                leaves[i] = child if leaves[i] == here else leaves[i]
    # Further down, all rows take each step together, so their waits overlap.
    for _ in range(SWEPT_LEVELS, nodes[-1].depth):
        for i in range(len(leaves)):
            node = nodes[leaves[i]]
            x_i = columns[node.feature, i]
            leaves[i] = node.left + goes_right(x_i, node.threshold, node.missing_left, complete)


@kernel(_nrt=False)
def add_leaves(nodes: Nodes, leaves: Rows, rate: float, before: Vector, after: Vector) -> None:
    """after = before + ν · (the value of the row's leaf). The two may be one array."""
    for i in range(len(leaves)):
        after[i] = before[i] + rate * nodes[leaves[i]].value


@kernel
def add_trees(nodes: Nodes, roots: Indices, X: Matrix, rate: float, F: Matrix, first: int, stop: int) -> None:
    """F[m + 1] = F[m] + tree m, for the rows of X from `first` to `stop`. If F is one line, all add to that.

    Tree m is `nodes[roots[m] : roots[m + 1]]`.
    """
    columns, leaves, last = np.empty((X.shape[1], BATCH)), np.empty(BATCH, np.uint32), len(F) - 1
    for start in range(first, stop, BATCH):
        n, complete = min(BATCH, stop - start), True
        for i in range(n):
            for j in range(X.shape[1]):
                columns[j, i] = X[start + i, j]
                complete &= not np.isnan(columns[j, i])
        for m in range(len(roots) - 1):
            tree, before, after = nodes[roots[m] : roots[m + 1]], F[min(m, last)], F[min(m + 1, last)]
            descend(tree, columns, leaves[:n], complete)
            add_leaves(tree, leaves[:n], rate, before[start:], after[start:])
