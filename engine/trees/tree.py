"""A binary tree as flat arrays, shared by CART, forests, stumps and boosting."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.trees.shape import node_depths, survivors
from engine.trees.walking import LEAF, in_blocks, walk


@kernel
def gain_shares(feature: Indices, gain: Vector, n_features: int) -> Vector:
    """Each feature's share of these nodes' total gain. With no gain, all are 0."""
    totals, whole = np.zeros(n_features), 0.0
    for t in range(len(feature)):
        if feature[t] != LEAF:
            totals[np.uint64(feature[t])] += gain[t]
            whole += gain[t]
    for j in range(n_features):
        totals[j] /= whole if whole > 0 else 1
    return totals


class Tree(NamedTuple):
    """One entry per node, in creation order: the root is 0, and split s adds nodes 2s + 1 and 2s + 2."""

    feature: Indices  # LEAF where the node does not split
    threshold: Vector  # x ≤ threshold goes left
    left: Indices  # the right child is left + 1; LEAF where the node does not split
    value: Matrix  # (nodes, outputs): the weight of each class, or one predicted number
    weight: Vector  # the rows' total weight, which is their number when each counts once
    gain: Vector  # how much the node's split lowered the total loss; 0 at a leaf

    @property
    def n_nodes(self) -> int:
        return len(self.feature)

    @property
    def n_splits(self) -> int:
        return self.n_nodes // 2

    @property
    def n_leaves(self) -> int:
        return self.n_splits + 1

    @property
    def leaves(self) -> Indices:
        return np.flatnonzero(self.left == LEAF)

    @property
    def parents(self) -> Indices:
        """Each node's parent, and −1 for the root."""
        split = np.flatnonzero(self.left != LEAF)
        parents = np.full(self.n_nodes, -1)
        parents[self.left[split]] = parents[self.left[split] + 1] = split
        return parents

    @property
    def depths(self) -> Indices:
        """The root has depth 0."""
        return node_depths(self.parents)

    def apply(self, X: Matrix) -> Indices:
        """The leaf that each row reaches. `X` must come from `as_matrix`, with the tree's columns."""
        leaves = np.empty(len(X), np.int64)
        walk(self.feature, self.threshold, self.left, in_blocks(X), leaves)
        return leaves

    def predict(self, X: Matrix) -> Matrix:
        """The value of each row's leaf, shape (n, outputs)."""
        return self.value.take(self.apply(X), axis=0)

    def cut(self, nodes: Indices | list[int]) -> "Tree":
        """The tree with `nodes` turned into leaves. What hung below them goes, and the rest is renumbered."""
        splits = self.left != LEAF
        splits[nodes] = False
        kept = survivors(self.parents, ~splits)
        number = np.cumsum(kept) - 1
        return Tree(
            np.where(splits, self.feature, LEAF)[kept],
            np.where(splits, self.threshold, 0.0)[kept],
            np.where(splits, number[self.left], LEAF)[kept],
            self.value[kept],
            self.weight[kept],
            np.where(splits, self.gain, 0.0)[kept],
        )

    def after(self, n_splits: int) -> "Tree":
        """The tree as it stood after its first `n_splits` splits. Nodes keep their numbers."""
        return self.cut(np.flatnonzero(self.left > 2 * n_splits))
