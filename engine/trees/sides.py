"""Sums over the rows on each side of every threshold of one feature."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.trees.midpoint import midpoint


class Sides(NamedTuple):
    """The thresholds lie along the last axis, where NumPy is quickest to work on them."""

    thresholds: Vector  # the midpoints between distinct values, in rising order
    amounts: Matrix  # (K, 2, thresholds): on the left, and on the right
    weights: Matrix  # (2, thresholds)


def both_sides(x: Vector, amounts: Vector, weights: Vector, y: Indices | None = None, K: int = 1) -> Sides:
    """Sum the rows' weights, and their amounts: in all, or for each of the K classes in `y`.

    A row whose x is NaN lies on neither side.
    """
    # NumPy's quick sort is for arrays without NaN.
    missing = np.isnan(x)
    order = np.where(missing, np.inf, x).argsort()[: len(x) - np.count_nonzero(missing)]
    thresholds = midpoints(x, order)
    sums = np.zeros((K + 1, 2, len(thresholds) + 1))
    add_up(x, order, np.empty(0, np.int64) if y is None else y, amounts, weights, sums)
    return Sides(thresholds, sums[:K, :, :-1], sums[K, :, :-1])


@kernel
def midpoints(x: Vector, order: Indices) -> Vector:
    """The candidate thresholds, given the `order` that sorts x."""
    thresholds, s = np.empty(len(order)), 0
    for i in range(1, len(order)):
        below, above = x[order[i - 1]], x[order[i]]
        thresholds[s] = midpoint(below, above)
        s += below < above
    return thresholds[:s]


@kernel
def add_up(x: Vector, order: Indices, y: Indices, amounts: Vector, weights: Vector, sums: Matrix) -> None:
    """Sum by value, then from each end: the total less the left would lose the digits of a light right."""
    rank, K = 0, len(sums) - 1
    for i, row in enumerate(order):
        rank += i > 0 and x[order[i - 1]] < x[row]
        sums[y[row] if K > 1 else 0, 0, rank] += amounts[row]
        sums[K, 0, rank] += weights[row]
    for k in range(len(sums)):
        left, right, on_left, on_right = sums[k, 0], sums[k, 1], 0.0, 0.0
        for s in range(len(left) - 2, -1, -1):
            right[s] = on_right = on_right + left[s + 1]
        for s in range(len(left)):
            left[s] = on_left = on_left + left[s]
