"""The scores of splits, one feature or one node at a time, and the tables that they are read from."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.sizes import sized
from benchmarks.workload import Race, Workload
from engine.arrays import Indices, Matrix, Vector
from engine.data.points import cloud
from engine.ensembles.boosting import gain_curve
from engine.impurity import entropy
from engine.trees import (
    category_splits,
    feature_score,
    gain_ratio,
    impurity_curve,
    information_gain,
    read_columns,
    sapling,
)
from engine.trees.binary import binary_columns
from engine.trees.given import two_levels


def categories(n: int, d: int = 1, values: int = 5) -> tuple[Indices, Indices]:
    """d columns of n rows, and five classes."""
    rng = np.random.default_rng(0)
    return rng.integers(values, size=(d, n)), rng.integers(5, size=n)


def one_number(n: int) -> tuple[Matrix, Indices, Vector]:
    """A column that scikit-learn's float32 holds exactly, with classes and a number to predict."""
    X, y = cloud("moons", n, 0.4)
    return X[:, :1].astype(np.float32).astype(np.float64), y, X[:, 1].copy()


def same(ours: Any, theirs: Any) -> bool:
    return np.allclose(ours, theirs, rtol=0, atol=1e-12)


def entropies(n: int) -> Race:
    counts = categories(4, n, 100)[0] + 1
    return Race(partial(entropy, counts), {"SciPy": partial(stats.entropy, counts, base=2, axis=1)}, same)


def gain(n: int) -> Race:
    (feature,), y = categories(n)
    peers = {"scikit-learn": lambda: mutual_info_score(feature, y) / np.log(2)}
    return Race(partial(information_gain, feature, y), peers, same)


def ratio(n: int) -> Race:
    (feature,), y = categories(n, values=200)
    peers = {"scikit-learn": lambda: mutual_info_score(feature, y) / stats.entropy(np.bincount(feature))}
    return Race(partial(gain_ratio, feature, y), peers, same)


def every_feature(n: int) -> Race:
    columns, y = categories(n, 20)
    return Race(
        lambda: [score.gain for score in sapling(read_columns(list(columns), y)).choice().scores],
        {"scikit-learn": lambda: [mutual_info_score(column, y) / np.log(2) for column in columns]},
        same,
    )


def with_gaps(n: int) -> Race:
    x, y, _ = one_number(n)
    x[::10], stump = np.nan, DecisionTreeClassifier(criterion="entropy", max_depth=1)

    def peer() -> float:
        known = ~np.isnan(x[:, 0])
        return stump.fit(x[known], y[known]).tree_.threshold[0]

    return Race(lambda: feature_score(x, y, numeric=True).threshold, {"scikit-learn": peer}, np.allclose)


def thresholds(n: int, criterion: str = "gini", classes: int = 2, decimals: int | None = None) -> Race:
    """We score every threshold of one feature, and the peer keeps only the best."""
    x, y, height = one_number(n)
    x = x if decimals is None else x.round(decimals)
    if classes > 2:
        y = np.digitize(height, np.linspace(-2, 2, classes - 1))
    target, tree = (
        (height, DecisionTreeRegressor) if criterion == "squared_error" else (y, DecisionTreeClassifier)
    )
    stump = tree(criterion=criterion, max_depth=1)

    def ours() -> float:
        curve = impurity_curve(x, target, criterion)
        return curve.thresholds[curve.best[0]]

    return Race(ours, {"scikit-learn": lambda: stump.fit(x, target).tree_.threshold[0]}, np.allclose)


def second_order(n: int) -> Race:
    """Without λ, the best gain is that of a least-squares stump on −g/h with weights h."""
    (x, _, g), h = one_number(n), np.random.default_rng(1).uniform(0.1, 1, n)
    stump = DecisionTreeRegressor(max_depth=1)

    def ours() -> float:
        curve = gain_curve(x, g, h)
        return curve.thresholds[curve.gains.argmax()]

    return Race(ours, {"scikit-learn": lambda: stump.fit(x, -g / h, h).tree_.threshold[0]}, np.allclose)


def subsets(n: int, values: int) -> Race:
    """No library lists them, so the other side sums scikit-learn's count table by a matrix product."""
    (feature,), y = categories(n, values=values)

    def peer() -> float:
        table = contingency_matrix(feature, y)
        groups = [g for size in range(1, values // 2 + 1) for g in combinations(range(values), size)]
        left = np.array([[v in group for v in range(values)] for group in groups]) @ table
        sides = np.stack([left, table.sum(axis=0) - left])
        return 1 - ((sides**2).sum(axis=2) / sides.sum(axis=2)).sum(axis=0).max() / n

    return Race(lambda: category_splits(feature, y, subsets=True).ginis.min(), {"scikit-learn": peer}, same)


def yes_or_no(n: int) -> Race:
    columns, y = categories(n, 20)
    return Race(
        lambda: binary_columns(read_columns(list(columns), y)).X,
        {"scikit-learn": partial(OneHotEncoder(sparse_output=False).fit_transform, columns.T)},
        lambda ours, theirs: np.array_equal(ours, 1 - theirs),
    )


def given(n: int) -> Race:
    """Both make the rows that the leaves' counts describe, and a tree on them."""
    counts = np.array([[8, 2], [9, 1], [3, 7], [4, 6]]) * (n // 40)

    def peer() -> Vector:
        leaf, y = np.divmod(np.arange(counts.size).repeat(counts.ravel()), 2)
        tree = DecisionTreeClassifier().fit(np.column_stack(np.divmod(leaf, 2)), y).tree_
        return tree.value[tree.children_left < 0, 0]

    return Race(lambda: two_levels(counts.tolist()).tree.probabilities[3:], {"scikit-learn": peer}, same)


WORKLOADS = [
    *sized("Entropy of {:,} nodes", entropies, 10, 100_000),
    *sized("Information gain, {:,}", gain, 1000, 1_000_000),
    *sized("Gain ratio, {:,}, 200 values", ratio, 1000, 1_000_000),
    *sized("Every feature's gain, {:,}×20", every_feature, 1000, 100_000),
    *sized("Gain of a number, {:,}, a tenth missing", with_gaps, 1000, 100_000),
    *sized("Impurity of every threshold, {:,}", thresholds, 1000, 100_000),
    *sized(
        "Impurity of every threshold, {:,}, regression",
        partial(thresholds, criterion="squared_error"),
        1000,
        100_000,
    ),
    Workload(
        "Impurity of every threshold, 100,000, entropy, 8 classes",
        2,
        partial(thresholds, 100_000, "entropy", 8),
    ),
    Workload("Impurity of every threshold, 100,000, duplicates", 2, partial(thresholds, 100_000, decimals=1)),
    *sized("Second-order gain of every threshold, {:,}", second_order, 1000, 100_000),
    Workload("Every subset of 4 categories, 1,000", 2, partial(subsets, 1000, 4)),
    Workload("Every subset of 12 categories, 100,000", 2, partial(subsets, 100_000, 12)),
    *sized("Yes-or-no columns, {:,}×20", yes_or_no, 1000, 100_000),
    *sized("Tree from its leaves' counts, {:,} rows", given, 40, 100_000),
]
