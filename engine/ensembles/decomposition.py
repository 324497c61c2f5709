"""Bias and variance: the formulas, and trees fitted to many training sets at once to measure them."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import as_matrix, as_vector, one_of, real_number, whole_number
from engine.compiling import kernel
from engine.ensembles.bagging import bootstrap_counts
from engine.errors import InputError
from engine.trees.grower import SQUARED_ERROR, Grower, Rules, Workspace, grow_nodes, rows_in_use
from engine.trees.scans import Node, Rows
from engine.trees.tree import Tree
from engine.trees.walking import LEAF, Blocks, in_blocks, walk

METHODS = ("tree", "bagging", "boosting")


def bias_squared(predictions: ArrayLike, truth: ArrayLike) -> Any:
    """(f̄ − f)², where f̄ is the mean prediction. Each row of `predictions` comes from one training set."""
    return (np.asarray(predictions).mean(axis=0) - np.asarray(truth)) ** 2


def variance(predictions: ArrayLike, ddof: int = 0) -> Any:
    """The mean of (f̂ − f̄)² over the training sets. It needs no truth."""
    return np.var(np.asarray(predictions), axis=0, ddof=ddof)


def expected_error(bias2: Any, spread: Any, noise_sd: float) -> Any:
    """E(y − f̂)² = bias² + variance + σ²."""
    return bias2 + spread + noise_sd**2


def variance_of_mean(spread: float, correlation: float, n_models: int) -> float:
    """ρv + (1 − ρ)v/M, for M models of variance v with correlation ρ between any two."""
    v, rho = real_number(spread, "variance", 0), real_number(correlation, "correlation", 0, 1)
    return rho * v + (1 - rho) * v / whole_number(n_models, "n_models")


class Bed(NamedTuple):
    """One training set, and the memory in which one tree after another grows on it.

    These trees take a few microseconds each, so a call from Python for each would cost more than they do.
    """

    columns: Matrix
    order: Rows
    rules: Rules
    tree: Tree
    node: Node
    work: Workspace


# Without the types, Numba would compile `grow_nodes` a second time, for the literal 0.
@kernel(locals={"n": int64, "seed": int64})
def add_trees(bed: Bed, weights: Matrix, share: float, points: Blocks, F: Matrix) -> None:
    """Grow a CART for each row of `weights`, and add `share` of its predictions at `points` to F[-1].

    Each earlier line of F gets the same trees with one level less. If the training rows follow the
    queries in `points`, their targets lose what was added, so that the next tree fits the residuals.
    """
    tree, node, depths, seed = bed.tree, bed.node, bed.work.spans[:, 2], 0
    leaves, n_queries = np.empty(len(points.X), np.int64), F.shape[1]
    for w in weights:
        n = 0
        for i in range(len(w)):
            node.w[i] = w[i]
            n += w[i] > 0
        order = rows_in_use(bed.order, node.w, n)
        n_nodes = grow_nodes(tree, bed.columns, order, n, node, bed.rules, bed.work, seed)
        for cut in range(len(F)):
            for t in range(n_nodes):
                if depths[t] >= bed.rules.max_depth - cut:
                    tree.left[t] = LEAF
            walk(tree.feature, tree.threshold, tree.left, points, leaves)
            for i in range(n_queries):
                F[-1 - cut, i] += share * tree.value[leaves[i], 0]
        for i, leaf in enumerate(leaves[n_queries:]):
            node.y[i] -= share * tree.value[leaf, 0]


def _bed(x: Vector, y: Vector, max_depth: int) -> Bed:
    grower = Grower(x[:, None], y, 1, Rules(SQUARED_ERROR, max_depth))
    return Bed(grower.columns, grower.order, grower.rules, *grower.blank(np.empty(len(x)), len(x)))


def refit(
    x: ArrayLike,
    y: ArrayLike,
    queries: ArrayLike,
    method: str = "tree",
    max_depth: int = 8,
    n_trees: int = 20,
    rate: float = 0.2,
    seed: int = 0,
) -> Matrix:
    """Predictions (depths, sets, queries) of "tree", "bagging" or "boosting", at depths 1 to `max_depth`.

    Each row of `x` and `y` is one training set with a single feature.
    """
    xs, ys, places = as_matrix(x, "x"), as_matrix(y, "y"), as_vector(queries, "queries")
    if xs.shape != ys.shape:
        raise InputError("checks.lengths", lengths=f"x: {xs.shape}, y: {ys.shape}")
    method, n_trees = one_of(method, "method", METHODS), whole_number(n_trees, "n_trees")
    rate, rng = (
        real_number(rate, "rate", 0, 1, above_low=True),
        np.random.default_rng(whole_number(seed, "seed", 0)),
    )
    order, ranks, means = xs.argsort(axis=1), places.argsort(), ys.mean(axis=1, keepdims=True)
    xs, ys, places = np.take_along_axis(xs, order, 1), np.take_along_axis(ys - means, order, 1), places[ranks]
    fits = np.zeros((len(xs), whole_number(max_depth, "max_depth", 1, 64), len(places)))
    n, deepest = xs.shape[1], fits.shape[1]
    for row, targets, fit in zip(xs, ys, fits, strict=True):
        if method == "boosting":
            weights, points = np.ones((n_trees, n)), in_blocks(np.append(places, row).reshape(-1, 1))
            for d in range(deepest):
                add_trees(_bed(row, targets, d + 1), weights, rate, points, fit[d : d + 1])
        else:
            weights = bootstrap_counts(n, rng, n_trees) if method == "bagging" else np.ones((1, n))
            points = in_blocks(places.reshape(-1, 1))
            add_trees(_bed(row, targets, deepest), weights, 1 / len(weights), points, fit)
    return fits.take(ranks.argsort(), axis=2).swapaxes(0, 1) + means


class Terms(NamedTuple):
    """One entry per depth, each a mean over the queries."""

    bias2: Vector
    variance: Vector
    total: Vector


def decompose(fits: Matrix, truth: Vector, noise_sd: float) -> Terms:
    """The terms of the expected squared error, for the predictions that `refit` gives."""
    by_set = fits.swapaxes(0, 1)
    bias2, spread = bias_squared(by_set, truth).mean(axis=1), variance(by_set).mean(axis=1)
    return Terms(bias2, spread, expected_error(bias2, spread, noise_sd))


def warm_up() -> None:
    for method in METHODS:
        refit([[0, 1]], [[0, 1]], [0], method, 1, 1)
