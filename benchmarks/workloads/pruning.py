"""Pruning a grown tree, reading its nodes, and stopping early. Growing is timed only where a race says so."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import mean_squared_error
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.sizes import sized
from benchmarks.workload import Race
from benchmarks.workloads.trees import numbers, table
from engine.arrays import Labels, Matrix, Vector
from engine.early_stopping import early_stop
from engine.ensembles.importance import impurity_removed
from engine.trees import Cart, cost_complexity_path, fit_cart, fit_multiway, pre_prune, reduced_error_prune


def node_errors(peer: Any, X: Labels, y: Labels) -> Vector:
    """Each node's mistakes if it were a leaf."""
    counts = peer.decision_path(X).T @ np.eye(peer.n_classes_)[y]
    return counts.sum(axis=1) - counts[np.arange(len(counts)), peer.tree_.value[:, 0].argmax(axis=1)]


def top_down(errors: list[float], left: list[int], right: list[int], t: int = 0) -> float:
    if left[t] < 0 or errors[left[t]] + errors[right[t]] >= errors[t]:
        return errors[t]
    return top_down(errors, left, right, left[t]) + top_down(errors, left, right, right[t])


def bottom_up(errors: list[float], left: list[int], right: list[int], t: int = 0) -> float:
    if left[t] < 0:
        return errors[t]
    return min(errors[t], bottom_up(errors, left, right, left[t]) + bottom_up(errors, left, right, right[t]))


def pruned(ours: Callable[..., Any], recursion: Callable[..., float], n: int, multiway: bool = False) -> Race:
    """No library has these, so the other side is a recursion over scikit-learn's tree.

    The validation errors that remain must be within a point.
    """
    X, y = table(n + n // 2)[:2]
    (X, held), (y, truth) = np.split(X > 0 if multiway else X, [n]), np.split(y, [n])
    model = fit_multiway(X, y) if multiway else fit_cart(X, y, "entropy")
    peer = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X, y)

    def prune_peer() -> float:
        arrays = node_errors(peer, held, truth), peer.tree_.children_left, peer.tree_.children_right
        return recursion(*(array.tolist() for array in arrays)) / len(truth)

    return Race(
        lambda: ours(model, held, truth).pruned,
        {"scikit-learn": prune_peer},
        lambda tree, error: abs(np.mean(tree.predict(held) != truth) - error) <= 0.01,
    )


def path(n: int) -> Race:
    """Both grow a regression tree, where the two definitions of R coincide, and find every α."""
    X, y = numbers(n)[:2]
    peer = DecisionTreeRegressor(min_samples_leaf=5, random_state=0)
    return Race(
        lambda: cost_complexity_path(fit_cart(X, y, "squared_error", min_leaf=5), X, y).alphas,
        {"scikit-learn": lambda: peer.cost_complexity_pruning_path(X, y).ccp_alphas},
        lambda a, b: np.allclose(a[-20:], b[-20:]),
    )


def subtree(n: int, alpha: float = 0.2) -> Race:
    """Both grow a tree, prune it for one α and score it on new rows. We score every other α as well."""
    X, y, held, _, truth = numbers(n)
    peer = DecisionTreeRegressor(min_samples_leaf=5, ccp_alpha=alpha, random_state=0)

    def ours() -> tuple[int, float]:
        found = cost_complexity_path(fit_cart(X, y, "squared_error", min_leaf=5), X, y)
        return found.subtree(alpha).tree.n_leaves, found.errors(held, truth)[found.position(alpha)]

    def theirs() -> tuple[int, float]:
        return peer.fit(X, y).get_n_leaves(), mean_squared_error(truth, peer.predict(held))

    return Race(ours, {"scikit-learn": theirs}, np.allclose)


def twins(n: int) -> tuple[Matrix, Cart, Any]:
    """Leaves of 20 rows leave no ties, so both sides grow the same tree."""
    X, y = (part.astype(np.float32).astype(np.float64) for part in numbers(n)[:2])
    peer = DecisionTreeRegressor(min_samples_leaf=20, random_state=0).fit(X, y)
    return X, fit_cart(X, y, "squared_error", min_leaf=20), peer


def rows_at(n: int) -> Race:
    X, model, peer = twins(n)
    peers = {"scikit-learn": lambda: peer.decision_path(X)[:, 1].nonzero()[0]}
    return Race(partial(model.rows_at, 1, X), peers, np.array_equal)


def boxes(n: int) -> Race:
    """The other side hands each node's box down scikit-learn's tree."""
    X, model, peer = twins(n)

    def theirs() -> tuple[Matrix, Matrix]:
        tree = peer.tree_
        low, high = (np.full((tree.node_count, X.shape[1]), edge) for edge in (0.0, 1.0))
        nodes = zip(tree.children_left, tree.children_right, tree.feature, tree.threshold, strict=True)
        for t, (left, right, feature, threshold) in enumerate(nodes):
            if left >= 0:
                low[left], low[right], high[left], high[right] = low[t], low[t], high[t], high[t]
                high[left, feature] = low[right, feature] = threshold
        return low, high

    def agree(a: Any, b: Any) -> bool:
        return np.allclose(np.sort(a, axis=1), np.sort(b, axis=1))

    return Race(partial(model.boxes, 0, 1), {"scikit-learn": theirs}, agree)


def importances(n: int) -> Race:
    _, model, peer = twins(n)
    return Race(lambda: model.importances, {"scikit-learn": lambda: peer.feature_importances_}, np.allclose)


def removed(n: int) -> Race:
    """Our side is given the splits of scikit-learn's tree as a list."""
    X, _, peer = twins(n)
    tree, sizes = peer.tree_, peer.tree_.weighted_n_node_samples
    splits, loss = np.flatnonzero(tree.children_left >= 0), sizes * tree.impurity
    after = (loss[tree.children_left] + loss[tree.children_right]) / sizes
    return Race(
        partial(
            impurity_removed,
            tree.feature[splits],
            sizes[splits],
            tree.impurity[splits],
            after[splits],
            X.shape[1],
        ),
        {"scikit-learn": lambda: peer.feature_importances_},
        lambda ours, theirs: np.allclose(ours / ours.sum(), theirs),
    )


def stopping(n: int) -> Race:
    """A noisy loss that turns upward after four fifths of the rounds."""
    losses, patience = np.abs(np.arange(n) - 0.8 * n) + np.random.default_rng(0).normal(0, 0.5, n), 5

    def peer() -> tuple[int, int]:
        lowest = np.minimum.accumulate(losses)
        best = (lowest[patience:] == lowest[:-patience]).argmax() + 1
        return best + patience, best

    return Race(lambda: early_stop(losses, patience)[:2], {"NumPy": peer}, np.array_equal)


WORKLOADS = [
    *sized("Pre-pruning, {:,}×20", partial(pruned, pre_prune, top_down), 1000, 30_000),
    *sized("Reduced-error pruning, {:,}×20", partial(pruned, reduced_error_prune, bottom_up), 1000, 30_000),
    *sized(
        "Reduced-error pruning of ID3, {:,}×20",
        partial(pruned, reduced_error_prune, bottom_up, multiway=True),
        1000,
        100_000,
    ),
    *sized("Cost-complexity path, {:,}×20", path, 1000, 30_000),
    *sized("Cost-complexity subtree and its error, {:,}×20", subtree, 1000, 30_000),
    *sized("Rows at a node, {:,}×20", rows_at, 1000, 50_000),
    *sized("Boxes of a tree on {:,}×20", boxes, 1000, 50_000),
    *sized("Importances of a tree on {:,}×20", importances, 1000, 50_000),
    *sized("Impurity removed by a tree on {:,}×20", removed, 1000, 50_000),
    *sized("Early stopping, {:,} rounds", stopping, 100, 100_000),
]
