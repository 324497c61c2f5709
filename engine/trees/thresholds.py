"""Every binary split of one feature, scored by the impurity formulas themselves."""

from itertools import chain, combinations, islice
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_vector, encode_labels, one_of, same_length
from engine.errors import InputError
from engine.impurity import IMPURITIES, gini, weighted_impurity
from engine.trees.gains import count_table
from engine.trees.scans import TIE
from engine.trees.sides import both_sides
from engine.trees.target import read_classes, read_target, read_weights

MOST_VALUES_FOR_SUBSETS = 12
COUNTS_AT_ONCE = 8000


def squared_error(y: ArrayLike) -> float:
    """Σ (y − ȳ)²: the loss of a leaf that predicts its mean."""
    y = as_vector(y)
    return float(((y - y.mean()) ** 2).sum())


def lowest(impurities: Vector, scale: float = 1) -> Indices:
    """Where the impurity is smallest: several places in a tie, and the first is the one taken."""
    return np.flatnonzero(impurities <= impurities.min(initial=np.inf) + TIE * (scale or 1))


class Curve(NamedTuple):
    """One entry per midpoint, in rising order. For regression, the impurity is the mean squared error."""

    thresholds: Vector
    impurities: Vector  # the two children's, weighted by size
    parent: float  # the impurity before the split
    sizes: Matrix  # (thresholds, 2): the weight on the left and on the right
    values: Matrix  # (thresholds, 2, K): each side's class counts, or its mean with K = 1

    @property
    def best(self) -> Indices:
        """The best thresholds' positions: none for a constant feature, and several in a tie."""
        return lowest(self.impurities, self.parent)


def impurity_curve(
    x: ArrayLike, y: ArrayLike, criterion: str = "gini", weights: ArrayLike | None = None
) -> Curve:
    """Score every threshold on `x` by "gini", "entropy", "error" or "squared_error"."""
    one_of(criterion, "criterion", [*IMPURITIES, "squared_error"])
    x, (classes, target) = as_vector(x, "x"), read_target(y, criterion)
    same_length(x=x, y=target)
    w = read_weights(weights, target)
    if not w.all():
        x, target, w = x[w > 0], target[w > 0], w[w > 0]
    if classes is not None:
        codes, K, impurity = target.astype(np.int64, copy=False), len(classes), IMPURITIES[criterion]
        thresholds, counts, sizes = both_sides(x, w, w, codes, K)
        # A block's intermediate results stay in the processor's cache.
        impurities, step = np.empty(len(thresholds)), -(-COUNTS_AT_ONCE // K)
        for start in range(0, len(thresholds), step):
            impurities[start : start + step] = weighted_impurity(counts.T[start : start + step], impurity)
        return Curve(thresholds, impurities, float(impurity(np.bincount(codes, w, K))), sizes.T, counts.T)
    residuals = target - target[0]
    residuals -= (mean := np.average(residuals, weights=w))
    parent = float(np.average(residuals**2, weights=w))
    # Fresh memory costs more than this arithmetic, so arrays are reused.
    residuals *= w
    thresholds, (means,), sizes = both_sides(x, residuals, w)
    means /= sizes
    # The variance that is left is the total less that between the two means.
    between = np.einsum("st,st,st->t", sizes, means, means, out=residuals[: len(thresholds)])
    remaining = np.maximum(parent - between / w.sum(), 0)
    means += target[0] + mean
    return Curve(thresholds, remaining, parent, sizes.T, means.T[..., None])


class CategorySplits(NamedTuple):
    """Binary splits of a categorical feature. Split s sends the values in `groups[s]` to the left."""

    groups: list[tuple]
    ginis: Vector  # the two children's, weighted by size
    tables: Matrix  # (splits, 2, K): each side's class counts
    classes: Labels

    @property
    def best(self) -> Indices:
        """The best splits' positions: none for a constant feature, and several in a tie."""
        return lowest(self.ginis)


def category_splits(feature: ArrayLike, y: ArrayLike, subsets: bool = False) -> CategorySplits:
    """Each value against the rest, as Li Hang teaches CART; with `subsets`, every division into two groups.

    No division is listed twice, so a feature with two values has one split.
    """
    (values, branches), (classes, codes) = encode_labels(feature, "feature"), read_classes(y)
    same_length(feature=branches, y=codes)
    V, table = len(values), count_table(branches, codes, (len(values), len(classes)))
    if subsets and V > MOST_VALUES_FOR_SUBSETS:
        raise InputError("trees.many_subsets", found=V, limit=MOST_VALUES_FOR_SUBSETS)
    named: list[tuple] = []
    lefts = [table[:0]]
    for size in range(1, (V // 2 if subsets else min(V // 2, 1)) + 1):
        # Of the groups with half the values, the later ones are the complements of the earlier.
        n_groups = comb(V, size) // (2 if 2 * size == V else 1)
        members = np.fromiter(chain.from_iterable(combinations(range(V), size)), np.int64, n_groups * size)
        lefts.append(table.take(members.reshape(-1, size).T, axis=0).sum(axis=0))
        named += islice(combinations(values.tolist(), size), n_groups)
    left = np.concatenate(lefts)
    tables = np.array([left.T, (table.sum(axis=0) - left).T]).transpose(2, 0, 1)
    return CategorySplits(named, weighted_impurity(tables, gini), tables, classes)
