"""ID3 and C4.5: one branch for each category, two for a number, and fractions of rows for missing values."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import one_of, real_number, same_length, whole_number
from engine.errors import InputError
from engine.impurity import shares
from engine.trees.choosing import Splits, divisible, first_of_best
from engine.trees.flow import Flow, Routes, check_size
from engine.trees.gains import RULES, count_table, winners
from engine.trees.levels import Scorer
from engine.trees.mistakes import node_mistakes
from engine.trees.scans import TIE
from engine.trees.shape import ancestors, first_children, node_depths, survivors
from engine.trees.table import Cells, FeatureScore, Table, read_columns, score_feature, split_columns
from engine.trees.target import majority, read_against
from engine.trees.walking import LEAF


class Choice(NamedTuple):
    """What a node could split on."""

    scores: list[FeatureScore]
    best: list[int]  # every feature that ties for best, of which the first is taken; none if none is usable


@dataclass(frozen=True, eq=False)
class MultiwayTree:
    """One entry per node, in creation order. A node's children are adjacent, in the order of its branches."""

    table: Table
    tie_class: int  # the class that wins a tied vote, if it is among the tied; otherwise the first does
    parents: Indices  # −1 for the root
    feature: Indices  # LEAF where the node does not split
    threshold: Vector  # NaN unless the feature is numeric; x ≤ threshold takes branch 0
    counts: Matrix  # (nodes, K): the training rows of each class

    @cached_property
    def first_child(self) -> Indices:
        return first_children(self.parents)

    @cached_property
    def depths(self) -> Indices:
        return node_depths(self.parents)

    @property
    def branches(self) -> Indices:
        """Which of its parent's branches each node is, and −1 for the root."""
        return np.append(-1, np.arange(1, len(self.parents)) - self.first_child[self.parents[1:]])

    @cached_property
    def sizes(self) -> Vector:
        """The weight of the training rows at each node."""
        return self.counts @ np.ones(self.counts.shape[1])

    @property
    def leaves(self) -> Indices:
        return np.flatnonzero(self.feature == LEAF)

    @cached_property
    def probabilities(self) -> Matrix:
        """Each node's class shares. A branch that no row took has its parent's."""
        return shares(
            np.where(self.counts.any(axis=1, keepdims=True), self.counts, self.counts[self.parents])
        )

    @cached_property
    def answers(self) -> Indices:
        """The class that each node would predict as a leaf."""
        return self._vote(self.probabilities)

    def predict(self, X: Cells) -> Labels:
        """A row with a missing or unknown value follows every branch, in the training rows' proportions."""
        cells = self.table.encode(X)
        flow, n = self._at_leaves(cells), cells.shape[1]
        votes = [np.bincount(flow.rows, flow.weights * p[flow.nodes], n) for p in self.probabilities.T]
        return self.table.classes[self._vote(np.column_stack(votes))]

    def node_errors(self, X: Cells, y: ArrayLike) -> tuple[Vector, int]:
        """Each node's mistakes on these rows if it were a leaf, and the number of rows.

        A row that a missing value has divided counts in fractions.
        """
        cells, truth = self.table.encode(X), read_against(y, self.table.classes)
        same_length(X=cells.T, y=truth)
        rows, leaves, weights = self._at_leaves(cells)
        K = len(self.table.classes)
        return node_mistakes(self.parents, self.answers, leaves, truth[rows], weights, K), len(truth)

    def rows_at(self, node: int) -> tuple[Indices, Vector]:
        """The training rows that reach `node`, and their weights there."""
        node = whole_number(node, "node", 0, len(self.parents) - 1)
        on_the_way = np.where(ancestors(self.parents, node), self.feature, LEAF)
        routes = Routes(self.parents, on_the_way, self.threshold, self.first_child)
        flow = Flow.at_root(len(self.table.y)).to_leaves(self.table.cells, routes, self.sizes)
        flow = flow.where(flow.nodes == node)
        return flow.rows, flow.weights

    def choice(self, node: int = 0, rule: str = "gain", base: float = 2) -> Choice:
        """Every feature's arithmetic at `node`, and the best by "gain", "gain_ratio" or "c45"."""
        rows, weights = self.rows_at(node)
        scores = [score_feature(self.table, f, rows, weights, base) for f in range(len(self.table.cells))]
        gains, informations, usable = map(
            np.array, zip(*((s.gain, s.information, s.usable) for s in scores), strict=True)
        )
        best = winners(one_of(rule, "rule", RULES), gains, informations, usable)
        return Choice(scores, np.flatnonzero(best).tolist())

    def split(self, node: int, feature: int) -> "MultiwayTree":
        """The tree with leaf `node` split on a feature of the caller's choosing."""
        rows, weights = self.rows_at(node)
        feature = whole_number(feature, "feature", 0, len(self.table.cells) - 1)
        if self.feature[node] != LEAF:
            raise InputError("trees.not_leaf", node=node)
        score = score_feature(self.table, feature, rows, weights)
        if not score.usable:
            raise InputError("trees.cannot_split")
        threshold = np.nan if score.threshold is None else score.threshold
        flow = Flow(rows, np.full(len(rows), node), weights)
        return self._sprout((np.array([node]), np.array([feature]), np.array([threshold])), flow)[0]

    def growth(
        self, rule: str = "gain", max_depth: int | None = None, min_split: int = 2, min_gain: float = 0.0
    ) -> Iterator["MultiwayTree"]:
        """Yield this tree, then the tree after each further level of splits.

        A node stays a leaf if it is pure or empty, its rows agree in every feature, it lies at `max_depth`,
        it has fewer than `min_split` rows, or the chosen feature gains less than `min_gain` bits.
        """
        one_of(rule, "rule", RULES)
        deepest = np.inf if max_depth is None else float(whole_number(max_depth, "max_depth", 0))
        fewest, min_gain = (
            float(whole_number(min_split, "min_split", 2)),
            real_number(min_gain, "min_gain", 0),
        )
        tree, flow, scorer, newest = self, self._at_leaves(self.table.cells), Scorer(self.table), 0
        yield tree
        while len(nodes := divisible(tree.parents, tree.feature, tree.counts, newest, fewest, deepest)):
            flow, (gains, informations, thresholds) = scorer.score(flow, nodes, len(tree.parents))
            best = winners(rule, gains, informations, informations > 0)
            splits, newest = first_of_best(nodes, best, gains, thresholds, min_gain), len(tree.parents)
            if len(splits[0]) == 0:
                return
            tree, flow = tree._sprout(splits, flow)
            yield tree

    def grown(
        self, rule: str = "gain", max_depth: int | None = None, min_split: int = 2, min_gain: float = 0.0
    ) -> "MultiwayTree":
        """The last tree of `growth`."""
        return deque(self.growth(rule, max_depth, min_split, min_gain), maxlen=1)[0]

    def cut(self, nodes: Indices | list[int]) -> "MultiwayTree":
        """The tree with `nodes` turned into leaves. What hung below them goes, and the rest is renumbered."""
        leaf = self.feature == LEAF
        leaf[nodes] = True
        kept = survivors(self.parents, leaf)
        return replace(
            self,
            parents=np.append(-1, (np.cumsum(kept) - 1)[self.parents[kept][1:]]),
            feature=np.where(leaf, LEAF, self.feature)[kept],
            threshold=np.where(leaf, np.nan, self.threshold)[kept],
            counts=self.counts[kept],
        )

    def after(self, n_splits: int) -> "MultiwayTree":
        """The tree as it stood after its first `n_splits` splits. Nodes keep their numbers."""
        in_order = self.parents[np.sort(self.first_child[self.feature != LEAF])]
        return self.cut(in_order[whole_number(n_splits, "n_splits", 0) :])

    def _vote(self, votes: Matrix) -> Indices:
        first = majority(votes)
        if self.tie_class == 0:
            return first
        tied = votes[:, self.tie_class] >= votes[np.arange(len(votes)), first] - TIE
        return np.where(tied, self.tie_class, first)

    def _at_leaves(self, cells: Matrix) -> Flow:
        routes = Routes(self.parents, self.feature, self.threshold, self.first_child)
        return Flow.at_root(cells.shape[1]).to_leaves(cells, routes, self.sizes)

    def _sprout(self, splits: Splits, flow: Flow) -> tuple["MultiwayTree", Flow]:
        """Split these leaves, whose rows are in `flow`. Return the new tree, and the flow at its leaves."""
        table, n_old, (nodes, features, thresholds) = self.table, len(self.parents), splits
        widths = table.n_branches[features]
        check_size(n_nodes := n_old + sum(widths.tolist()))
        parents = np.concatenate([self.parents, nodes.repeat(widths)])
        feature, threshold = np.empty(n_nodes, np.int64), np.empty(n_nodes)
        feature[:n_old], feature[n_old:], feature[nodes] = self.feature, LEAF, features
        threshold[:n_old], threshold[n_old:], threshold[nodes] = self.threshold, np.nan, thresholds
        flow = flow.to_leaves(table.cells, Routes(parents, feature, threshold, first_children(parents)))
        counts = count_table(flow.nodes, table.y[flow.rows], (n_nodes, len(table.classes)), flow.weights)
        counts[:n_old] = self.counts
        return MultiwayTree(table, self.tie_class, parents, feature, threshold, counts), flow


def sapling(table: Table, tie_label: object = None) -> MultiwayTree:
    """One leaf, to `split` by hand or to grow. A tied vote goes to `tie_label`, or else the first class."""
    labels = table.classes.tolist()
    if tie_label is not None and tie_label not in labels:
        raise InputError(
            "checks.option", name="tie_label", value=tie_label, options=", ".join(map(str, labels))
        )
    counts = np.bincount(table.y, minlength=len(labels)).astype(np.float64)[None]
    tie_class = 0 if tie_label is None else labels.index(tie_label)
    return MultiwayTree(table, tie_class, np.array([-1]), np.array([LEAF]), np.array([np.nan]), counts)


def fit_multiway(
    X: Cells,
    y: ArrayLike,
    rule: str = "gain",
    max_depth: int | None = None,
    *,
    numeric: Collection[int] | None = None,
    tie_label: object = None,
) -> MultiwayTree:
    """ID3 with the rule "gain", and C4.5's growth with "c45". None or NaN in `X` is a missing value.

    `numeric` lists the columns to split at a threshold: by default, those whose values are floats.
    """
    return sapling(read_columns(split_columns(X), y, numeric), tie_label).grown(rule, max_depth)
