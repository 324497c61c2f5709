"""How mixed a set of labels is. Each measure takes class counts along the last axis."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix

# A float for one list of counts, and an array for a table of them.
Impurity = Callable[[ArrayLike], Any]


def shares(counts: ArrayLike) -> Matrix:
    """p_k = n_k / n. An empty node has no shares: all are 0."""
    n_k = np.asarray(counts, dtype=np.float64)
    n = n_k.sum(axis=-1, keepdims=True)
    return n_k / np.where(n > 0, n, 1)


def entropy_terms(counts: ArrayLike, base: float = 2) -> Matrix:
    """−p_k log p_k for each class, with 0 log 0 = 0."""
    p = shares(counts)
    return p * np.log2(1 / np.where(p > 0, p, 1)) / np.log2(base)


def entropy(counts: ArrayLike, base: float = 2) -> Any:
    """H = −Σ p_k log p_k, in bits unless `base` says otherwise."""
    by_class = np.asarray(counts, np.float64, order="F")  # NumPy is slow to sum many short rows
    return entropy_terms(by_class, base).sum(axis=-1)


def gini(counts: ArrayLike) -> Any:
    """Gini = Σ p_k (1 − p_k) = 1 − Σ p_k²."""
    p = shares(counts)
    return (p * (1 - p)).sum(axis=-1)


def error_rate(counts: ArrayLike) -> Any:
    """1 − max p_k: the share that predicting the majority class gets wrong."""
    p = shares(counts)
    return p.sum(axis=-1) - p.max(axis=-1)


def weighted_impurity(table: ArrayLike, impurity: Impurity) -> Any:
    """Σ_v (n_v / n) · impurity(child v), where `table[..., v, k]` counts class k in child v."""
    n_v = np.sum(table, axis=-1)
    return (shares(n_v) * impurity(table)).sum(axis=-1)


IMPURITIES: dict[str, Impurity] = {"entropy": entropy, "gini": gini, "error": error_rate}
