"""Scores of one feature against the target, with no model involved."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, as_vector, same_length
from engine.compiling import kernel
from engine.errors import InputError


def deviations(values: Matrix) -> Matrix:
    """x − x̄ for each column. Going by way of the first row gives a constant column exactly 0."""
    offsets = values - values[0]
    offsets -= offsets.mean(axis=0)
    return offsets


def correlation_of(sxy: Any, sxx: Any, syy: Any) -> Any:
    """r = Sxy / √(Sxx · Syy), where Sxy = Σ (x − x̄)(y − ȳ), and likewise Sxx and Syy."""
    return sxy / (np.sqrt(sxx) * np.sqrt(syy))


@kernel
def _add_up(X: Matrix, dy: Vector, sxy: Vector, sxx: Vector) -> None:
    """The sums over `deviations(X)`, without a copy of the table."""
    n, d = X.shape
    first, mean = X[0].copy(), np.zeros(d)
    for i in range(n):
        for j in range(d):
            mean[j] += X[i, j] - first[j]
    for j in range(d):
        mean[j] /= n
    for i in range(n):
        for j in range(d):
            dx = X[i, j] - first[j] - mean[j]
            sxy[j] += dx * dy[i]
            sxx[j] += dx * dx


def deviation_sums(X: ArrayLike, y: ArrayLike) -> tuple[Vector, Vector, float]:
    """Sxy and Sxx for each column of X, and Syy."""
    table, target = as_matrix(X), as_vector(y)
    same_length(X=table, y=target)
    dy, (sxy, sxx) = deviations(target), np.zeros((2, table.shape[1]))
    _add_up(table, dy, sxy, sxx)
    return sxy, sxx, float(dy @ dy)


def correlations(X: ArrayLike, y: ArrayLike) -> Vector:
    """Pearson's r of each column with y. A constant column scores 0."""
    sxy, sxx, syy = deviation_sums(X, y)
    return correlation_of(sxy, np.where(sxx > 0, sxx, 1), syy or 1).clip(-1, 1)


@kernel(fastmath=False)
def _deviation(value: float, first: float, mean_offset: float) -> float:
    """Kept apart so that the compiler, free to reorder a sum, still subtracts in this order."""
    return value - first - mean_offset


@kernel(fastmath={"reassoc"})
def _pair_sums(x: Vector, y: Vector) -> tuple[float, float, float]:
    """Sxy, Sxx and Syy of two columns, whose rows are added up many at a time."""
    total_x = total_y = sxy = sxx = syy = 0.0
    for i in range(len(x)):
        total_x, total_y = total_x + _deviation(x[i], x[0], 0.0), total_y + _deviation(y[i], y[0], 0.0)
    for i in range(len(x)):
        dx, dy = _deviation(x[i], x[0], total_x / len(x)), _deviation(y[i], y[0], total_y / len(y))
        sxy, sxx, syy = sxy + dx * dy, sxx + dx * dx, syy + dy * dy
    return sxy, sxx, syy


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r of two columns that both vary."""
    x, y = as_vector(x, "x"), as_vector(y)
    same_length(x=x, y=y)
    sxy, sxx, syy = _pair_sums(x, y)
    if not (sxx and syy):
        raise InputError("selection.constant")
    return min(1.0, max(-1.0, float(correlation_of(sxy, sxx, syy))))


def filter_ranking(X: ArrayLike, y: ArrayLike) -> Indices:
    """The columns from the largest |r| down. Ties keep their order."""
    return np.argsort(-np.abs(correlations(X, y)).round(12), kind="stable")


def expected_counts(counts: ArrayLike) -> Matrix:
    """E = row total × column total / n: each cell's count if feature and class were independent."""
    table = as_matrix(counts, "counts")
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    if min(table.shape) < 2 or table.min() < 0 or not (rows.all() and columns.all()):
        raise InputError("selection.counts")
    return np.outer(rows, columns) / rows.sum()


def chi_squared_terms(counts: ArrayLike, yates: bool = False) -> Matrix:
    """(O − E)² / E for each cell. Yates's correction first takes ½ off each |O − E|, stopping at 0."""
    expected = expected_counts(counts)
    if yates and expected.shape != (2, 2):
        raise InputError("selection.yates")
    return np.maximum(np.abs(np.subtract(counts, expected)) - 0.5 * yates, 0) ** 2 / expected


def chi_squared(counts: ArrayLike, yates: bool = False) -> float:
    """χ² = Σ (O − E)² / E over a table of feature values against classes."""
    return float(chi_squared_terms(counts, yates).sum())
