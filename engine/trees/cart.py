"""CART: one greedy binary tree on numeric features, for classes or for a number."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_matrix, one_of, real_number, same_length, whole_number
from engine.compiling import kernel
from engine.trees.grower import CRITERIA, UNLIMITED, Grower, Rules
from engine.trees.mistakes import node_mistakes, node_squared_errors
from engine.trees.shape import ancestors
from engine.trees.target import majority, read_against, read_target, read_weights
from engine.trees.tree import LEAF, Tree, gain_shares


class Boxes(NamedTuple):
    """Node t covers low[t] < x ≤ high[t], feature by feature."""

    low: Matrix
    high: Matrix


@dataclass(frozen=True, eq=False)
class Cart:
    tree: Tree
    classes: Labels | None  # None for regression
    criterion: str
    n_features: int

    @cached_property
    def answers(self) -> Vector:
        """What each node would predict as a leaf: the index of its majority class, or its mean."""
        return self.tree.value[:, 0] if self.classes is None else majority(self.tree.value).astype(np.float64)

    @cached_property
    def parents(self) -> Indices:
        return self.tree.parents

    @property
    def importances(self) -> Vector:
        """Each feature's share of the impurity that the tree removed."""
        return gain_shares(self.tree.feature, self.tree.gain, self.n_features)

    def apply(self, X: ArrayLike) -> Indices:
        """The leaf that each row reaches."""
        return self.tree.apply(as_matrix(X, columns=self.n_features))

    def predict(self, X: ArrayLike) -> Labels:
        by_node = self.answers if self.classes is None else self.classes[self.answers.astype(np.int64)]
        return by_node.take(self.apply(X))

    def rows_at(self, node: int, X: ArrayLike) -> Indices:
        """The rows of `X` that pass through `node`."""
        node = whole_number(node, "node", 0, self.tree.n_nodes - 1)
        on_the_way = self.tree._replace(left=np.where(ancestors(self.parents, node), self.tree.left, LEAF))
        return np.flatnonzero(on_the_way.apply(as_matrix(X, columns=self.n_features)) == node)

    def boxes(self, low: ArrayLike = -np.inf, high: ArrayLike = np.inf) -> Boxes:
        """Every node's rectangle inside the frame from `low` to `high`. Those of the leaves tile it."""
        lows, highs = np.empty((2, self.tree.n_nodes, self.n_features))
        lows[0], highs[0] = low, high
        hand_down_boxes(self.tree, lows, highs)
        return Boxes(lows, highs)

    def node_errors(self, X: ArrayLike, y: ArrayLike) -> tuple[Vector, int]:
        """Each node's mistakes (or squared error) on these rows if it were a leaf, and the number of rows."""
        leaves, truth = self.apply(X), read_against(y, self.classes)
        same_length(X=leaves, y=truth)
        if self.classes is None:
            return node_squared_errors(self.parents, self.answers, leaves, truth), len(truth)
        answers, w = self.answers.astype(np.int64), np.ones(len(truth))
        return node_mistakes(self.parents, answers, leaves, truth, w, len(self.classes)), len(truth)

    def cut(self, nodes: Indices | list[int]) -> "Cart":
        """The model with `nodes` turned into leaves."""
        return replace(self, tree=self.tree.cut(nodes))

    def after(self, n_splits: int) -> "Cart":
        """The model as it stood after its first `n_splits` splits."""
        return replace(self, tree=self.tree.after(whole_number(n_splits, "n_splits", 0)))


@kernel
def hand_down_boxes(tree: Tree, low: Matrix, high: Matrix) -> None:
    """Given the root's box, cut each node's in two for its children."""
    for t, left in enumerate(tree.left):
        if left != LEAF:
            for f in range(low.shape[1]):
                low[left, f] = low[left + 1, f] = low[t, f]
                high[left, f] = high[left + 1, f] = high[t, f]
            f = tree.feature[t]
            high[left, f] = low[left + 1, f] = min(max(tree.threshold[t], low[t, f]), high[t, f])


def growth_rules(
    criterion: str, max_depth: int | None, min_leaf: int, min_split: int = 2, min_decrease: float = 0.0
) -> Rules:
    return Rules(
        CRITERIA[one_of(criterion, "criterion", CRITERIA)],
        UNLIMITED if max_depth is None else min(whole_number(max_depth, "max_depth", 0), UNLIMITED),
        min(whole_number(min_split, "min_split", 2), UNLIMITED),
        min(whole_number(min_leaf, "min_leaf"), UNLIMITED),
        real_number(min_decrease, "min_decrease", 0),
    )


def fit_cart(
    X: ArrayLike,
    y: ArrayLike,
    criterion: str = "gini",
    max_depth: int | None = None,
    *,
    min_split: int = 2,
    min_leaf: int = 1,
    min_decrease: float = 0.0,
    weights: ArrayLike | None = None,
) -> Cart:
    """Grow a tree by "gini", "entropy" or, for regression, "squared_error".

    Thresholds are midpoints, and ties go to the first feature, then the lowest threshold. A node
    stays a leaf if it is pure, lies at `max_depth`, has fewer than `min_split` rows, cannot give
    each child `min_leaf` rows, or would lower its own impurity by less than `min_decrease`.
    """
    rules = growth_rules(criterion, max_depth, min_leaf, min_split, min_decrease)
    X, (classes, target) = as_matrix(X), read_target(y, criterion)
    same_length(X=X, y=target)
    w = read_weights(weights, target)
    tree = Grower(X, target, 1 if classes is None else len(classes), rules).grow(w)
    return Cart(tree, classes, criterion, X.shape[1])
