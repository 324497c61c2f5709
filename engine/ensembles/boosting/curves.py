"""The gain of every threshold of one feature, for plotting and for worked solutions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Vector
from engine.checks import as_vector, real_number, same_length
from engine.compiling import kernel
from engine.ensembles.boosting.formulas import missing_gains
from engine.errors import InputError
from engine.trees.sides import both_sides


class GainCurve(NamedTuple):
    """One entry per threshold, lowest first. The left and right sums leave the missing rows out."""

    thresholds: Vector
    G_L: Vector
    H_L: Vector
    G_R: Vector
    H_R: Vector
    G_M: float
    H_M: float
    missing_left: Vector  # the gain with the missing rows on the left
    missing_right: Vector

    @property
    def gains(self) -> Vector:
        """The gain with the missing rows, if there are any, on their better side."""
        return np.maximum(self.missing_left, self.missing_right)


@kernel
def every_gain(
    G_L: Vector, H_L: Vector, G_R: Vector, H_R: Vector, G_M: float, H_M: float, l2: float, gamma: float
) -> tuple[Vector, Vector]:
    """`missing_gains` at each threshold, without an array for each step of the formula."""
    left, right = np.empty(len(G_L)), np.empty(len(G_L))
    for s in range(len(G_L)):
        left[s], right[s] = missing_gains(G_L[s], H_L[s], G_R[s], H_R[s], G_M, H_M, l2, gamma)
    return left, right


def gain_curve(x: ArrayLike, g: ArrayLike, h: ArrayLike, l2: float = 0.0, gamma: float = 0.0) -> GainCurve:
    """Try each midpoint between distinct values of x, where NaN stands for a missing value.

    A tree has one more candidate, which has no threshold to plot: the missing rows against all others.
    """
    x, g, h = as_vector(x, "x", allow_missing=True), as_vector(g, "g"), as_vector(h, "h")
    same_length(x=x, g=g, h=h)
    l2, gamma = real_number(l2, "l2", 0), real_number(gamma, "gamma", 0)
    if h.min() < 0 or h.min() + l2 == 0:
        raise InputError("boosting.hessians")
    missing = np.isnan(x)
    thresholds, ((G_L, G_R),), (H_L, H_R) = both_sides(x, g, h)
    sums = G_L, H_L, G_R, H_R, float(g[missing].sum()), float(h[missing].sum())
    return GainCurve(thresholds, *sums, *every_gain(*sums, l2, gamma))
