"""The scores of a split. In each, `table[..., v, k]` counts the rows of class k in branch v."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Indices, Matrix, Vector
from engine.impurity import entropy, shares, weighted_impurity
from engine.trees.scans import TIE


def count_table(
    branches: Indices, y: Indices, shape: tuple[int, int], weights: Vector | None = None
) -> Matrix:
    """The number, or the total weight, of the rows of each class in each branch."""
    cells = np.bincount(branches * shape[1] + y, weights, shape[0] * shape[1])
    return cells.reshape(shape).astype(np.float64, copy=False)


def conditional_entropy(table: ArrayLike, base: float = 2) -> Any:
    """H(D | A) = Σ_v (|D_v| / |D|) · H(D_v)."""
    return weighted_impurity(table, lambda counts: entropy(counts, base))


def known_share(table: ArrayLike, missing: float) -> Any:
    """ρ: the share of the rows whose value is known, when `missing` more rows have none."""
    known = np.sum(table, axis=(-2, -1))
    return known / np.where(known > 0, known + missing, 1)


def split_gain(table: ArrayLike, missing: float = 0, base: float = 2) -> Any:
    """Gain = ρ · [H(D) − H(D | A)], both entropies taken over the rows whose value is known."""
    gain = entropy(np.sum(table, axis=-2), base) - conditional_entropy(table, base)
    return known_share(table, missing) * np.where(gain > 1e-14, gain, 0.0)


def split_information(table: ArrayLike, missing: float = 0, base: float = 2) -> float:
    """The entropy of the branches' own sizes. As in C4.5, the missing rows count as one more branch."""
    return float(entropy(np.append(np.sum(table, axis=-1), missing), base))


def ratio(gain: ArrayLike, information: ArrayLike) -> Any:
    """Gain ratio = gain / split information, and 0 for a feature that has one value only."""
    divides = np.greater(information, 0)
    return np.divide(gain, np.where(divides, information, 1)) * divides


def at_least_average(gains: Vector, usable: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """C4.5's shortlist: the usable features whose gain is at least their average."""
    average = (gains * shares(usable)).sum(axis=-1, keepdims=True)
    return usable & (gains >= average - TIE)


def highest(scores: Vector, among: NDArray[np.bool_] | bool = True) -> NDArray[np.bool_]:
    """Marks the highest score along the last axis, and every score that ties with it."""
    top = np.where(among, scores, -np.inf).max(axis=-1, keepdims=True, initial=-np.inf)
    return among & (scores >= top - TIE)


RULES = ("gain", "gain_ratio", "c45")


def winners(rule: str, gains: Vector, informations: Vector, usable: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The best features by "gain" (ID3), plain "gain_ratio", or "c45": the ratio within the shortlist."""
    if rule == "gain":
        return highest(gains, usable)
    return highest(ratio(gains, informations), at_least_average(gains, usable) if rule == "c45" else usable)
