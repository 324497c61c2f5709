"""Pre-pruning, reduced-error pruning and cost-complexity pruning, for binary and multiway trees alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Indices, Vector
from engine.checks import real_number, whole_number
from engine.compiling import kernel
from engine.trees.shape import first_children, sum_below, survivors

# Errors that differ by less than this share are equal but for rounding.
ROUNDING = 1e-10


class Prunable(Protocol):
    @property
    def parents(self) -> Indices: ...
    def node_errors(self, X: Any, y: ArrayLike) -> tuple[Vector, int]: ...
    def cut(self, nodes: Indices | list[int]) -> Self: ...


Model = TypeVar("Model", bound=Prunable)


class Decision(NamedTuple):
    """The whole tree's validation error with `node` as a leaf and as a split. Accuracy is 1 − error."""

    node: int
    error_as_leaf: float
    error_as_split: float
    cut: bool


@dataclass(frozen=True, eq=False)
class Pruning(Generic[Model]):
    full: Model  # the decisions use its node numbers
    # One entry per decision, in the order made.
    nodes: Indices
    errors_as_leaf: Vector
    errors_as_split: Vector
    cuts: NDArray[np.bool_]

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        columns = self.nodes, self.errors_as_leaf, self.errors_as_split, self.cuts
        return tuple(map(Decision, *(column.tolist() for column in columns)))

    def after(self, n_decisions: int) -> Model:
        """The full tree less what the first `n_decisions` decisions cut."""
        made = slice(whole_number(n_decisions, "n_decisions", 0))
        return self.full.cut(self.nodes[made][self.cuts[made]])

    @property
    def pruned(self) -> Model:
        return self.after(len(self.nodes))


def _is_split(parents: Indices) -> NDArray[np.bool_]:
    return first_children(parents) >= 0


def _lower(errors: Vector, others: Vector) -> NDArray[np.bool_]:
    return errors < others * (1 - ROUNDING)


def _before_each(start: float, changes: Vector) -> Vector:
    """A running total, as it stands before each change."""
    return start + (changes.cumsum() - changes)


def pre_prune(model: Model, X: Any, y: ArrayLike) -> Pruning[Model]:
    """From the root down, keep a split only if it strictly lowers the error on these validation rows.

    A node's split does not depend on the rest of the tree, so cutting a grown tree this way gives
    the very tree that stopping early would.
    """
    parents, (as_leaf, n) = model.parents, model.node_errors(X, y)
    as_split = np.bincount(parents + 1, as_leaf, len(parents) + 1)[1:].astype(np.float64)
    helps = _lower(as_split, as_leaf)
    nodes = np.flatnonzero(_is_split(parents) & survivors(parents, ~helps))
    change = as_split[nodes] - as_leaf[nodes]
    total = _before_each(as_leaf[0], change * helps[nodes])
    return Pruning(model, nodes, total / n, (total + change) / n, ~helps[nodes])


def reduced_error_prune(model: Model, X: Any, y: ArrayLike) -> Pruning[Model]:
    """From the leaves up, cut a subtree only if that strictly lowers the error on these validation rows."""
    parents, (as_leaf, n) = model.parents, model.node_errors(X, y)
    as_split = errors_of_pruned_children(parents, as_leaf)
    helps, is_split = _lower(as_leaf, as_split), _is_split(parents)
    nodes = np.flatnonzero(is_split)[::-1]
    change = as_leaf[nodes] - as_split[nodes]
    total = _before_each((as_leaf * ~is_split).sum(), change * helps[nodes])
    return Pruning(model, nodes, (total + change) / n, total / n, helps[nodes])


@kernel
def errors_of_pruned_children(parents: Indices, as_leaf: Vector) -> Vector:
    """Each node's error as a split, when every child is the better of a leaf and a split. ∞ at a leaf."""
    as_split = np.full(len(parents), np.inf)
    for t in range(1, len(parents)):
        as_split[parents[t]] = 0.0
    for t in range(len(parents) - 1, 0, -1):
        as_split[parents[t]] += min(as_leaf[t], as_split[t])
    return as_split


def cost_complexity(risk: float, n_leaves: int, alpha: float) -> float:
    """R_α(T) = R(T) + α · |T|, where R is the training error rate and |T| the number of leaves."""
    return risk + alpha * n_leaves


def effective_alpha(risk_as_leaf: float, risk_of_subtree: float, n_leaves: float) -> float:
    """g(t) = (R(t) − R(T_t)) / (|T_t| − 1): the α from which a leaf costs no more than the subtree."""
    return (risk_as_leaf - risk_of_subtree) / (n_leaves - 1)


_effective_alpha = kernel(effective_alpha)


@kernel
def weakest_links(parents: Indices, risks: Vector, subtree_risks: Vector, n_leaves: Vector) -> Vector:
    """Cut the node of least g(t) again and again. Return the α at which each node stops being a split."""
    n = len(parents)
    first, stop = np.zeros(n, np.int64), np.zeros(n, np.int64)  # each node's range of children
    for t in range(1, n):
        first[parents[t]] = t if stop[parents[t]] == 0 else first[parents[t]]
        stop[parents[t]] = t + 1
    g, weakest, alphas = np.full(n, np.inf), np.arange(n), np.full(n, np.inf)

    def update(t: int) -> None:
        """Refresh g(t), and which node at or below t has the least g."""
        g[t] = _effective_alpha(risks[t], subtree_risks[t], n_leaves[t]) if n_leaves[t] > 1 else np.inf
        weakest[t] = t
        for child in range(first[t], stop[t] if n_leaves[t] > 1 else 0):
            if g[weakest[child]] < g[weakest[t]]:
                weakest[t] = weakest[child]

    for t in range(n - 1, -1, -1):
        update(t)
    alpha = 0.0
    while n_leaves[0] > 1:
        t = weakest[0]
        if g[t] > alpha + ROUNDING * risks[t] / (n_leaves[t] - 1):
            alpha = g[t]
        alphas[t], added_risk, lost_leaves = alpha, risks[t] - subtree_risks[t], n_leaves[t] - 1
        while t >= 0:
            subtree_risks[t] += added_risk
            n_leaves[t] -= lost_leaves
            update(t)
            t = parents[t]
    for t in range(1, n):
        alphas[t] = min(alphas[t], alphas[parents[t]]) if stop[t] > 0 else 0.0
    return alphas if n > 1 else np.zeros(1)


@dataclass(frozen=True, eq=False)
class PruningPath(Generic[Model]):
    """Nested subtrees. Subtree k is the smallest of least cost from `alphas[k]` up to the next α."""

    full: Model
    node_alphas: Vector  # from this α on, the node is a leaf or gone
    node_risks: Vector  # R(t), were the node a leaf

    @property
    def alphas(self) -> Vector:
        """The first is 0, where the splits that correct no mistake have already gone."""
        return np.unique(self.node_alphas)

    @property
    def n_leaves(self) -> Indices:
        return self._sum_over_leaves(np.ones(len(self.node_alphas))).astype(np.int64)

    @property
    def risks(self) -> Vector:
        """Each subtree's training error rate, or mean squared error."""
        return self._sum_over_leaves(self.node_risks)

    def errors(self, X: Any, y: ArrayLike) -> Vector:
        """Each subtree's error rate, or mean squared error, on other rows."""
        errors, n = self.full.node_errors(X, y)
        return self._sum_over_leaves(errors) / n

    def position(self, alpha: float) -> int:
        """Which subtree is best for `alpha`."""
        reach = real_number(alpha, "alpha", 0) * (1 + ROUNDING)
        return int(np.searchsorted(self.alphas, reach, side="right")) - 1

    def subtree(self, alpha: float) -> Model:
        return self.full.cut(np.flatnonzero(self.node_alphas <= self.alphas[self.position(alpha)]))

    def _sum_over_leaves(self, amounts: Vector) -> Vector:
        """A node is a leaf from its own α until its parent's."""
        alphas, joins = np.unique(self.node_alphas, return_inverse=True)
        leaves = np.bincount(joins[self.full.parents[1:]], amounts[1:], len(alphas))
        return np.maximum(np.cumsum(np.bincount(joins, amounts) - leaves), 0)


def cost_complexity_path(model: Model, X: Any, y: ArrayLike) -> PruningPath[Model]:
    """Breiman's weakest-link pruning, given the training rows, with R = misclassified / n."""
    parents, (errors, n) = model.parents, model.node_errors(X, y)
    is_leaf = np.where(_is_split(parents), 0.0, 1.0)
    # Whole numbers of mistakes keep ties exact, so n divides only at the end.
    alphas = weakest_links(parents, errors, sum_below(parents, errors * is_leaf), sum_below(parents, is_leaf))
    return PruningPath(model, alphas / n, errors / n)
