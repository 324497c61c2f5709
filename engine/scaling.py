"""Feature scaling. Fit a scaler on the training rows, then transform any rows with it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import as_matrix, whole_number
from engine.compiling import kernel

# The kernels take whole rows with at least this many cells at a time, so a narrow table is as fast as any.
STRIDE = 256


def min_max(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Any:
    """(x − min) / (max − min). A value outside the training range lands outside 0 to 1."""
    return np.subtract(x, low) / np.subtract(high, low)


def z_score(x: ArrayLike, mean: ArrayLike, sd: ArrayLike) -> Any:
    """z = (x − μ) / σ: how many standard deviations x lies above the mean."""
    return np.divide(np.subtract(x, mean), sd)


def _widened(row: Vector) -> Vector:
    """A value for each column, repeated over as many rows as the kernels take at a time."""
    return row[None].repeat(math.ceil(STRIDE / len(row)), axis=0).ravel()


@kernel
def _stretch(cells: Vector, low: Vector, high: Vector) -> None:
    for start in range(0, len(cells), len(low)):
        part = cells[start : start + len(low)]
        for j in range(len(part)):
            x = part[j]
            low[j], high[j] = x if x < low[j] else low[j], x if x > high[j] else high[j]


def _extremes(table: Matrix) -> tuple[Vector, Vector]:
    low, high, d = _widened(table[0]), _widened(table[0]), table.shape[1]
    _stretch(table.ravel(), low, high)
    return low.reshape(-1, d).min(axis=0), high.reshape(-1, d).max(axis=0)


@kernel
def _add_offsets(cells: Vector, origin: Vector, squared: bool, totals: Vector) -> None:
    for start in range(0, len(cells), len(origin)):
        part = cells[start : start + len(origin)]
        for j in range(len(part)):
            offset = part[j] - origin[j]
            totals[j] += offset**2 if squared else offset


def _sums_about(table: Matrix, origin: Vector, squared: bool) -> Vector:
    """Σ (x − origin), or Σ (x − origin)², down each column."""
    wide = _widened(origin)
    totals = np.zeros(len(wide))
    _add_offsets(table.ravel(), wide, squared, totals)
    return totals.reshape(-1, len(origin)).sum(axis=0)


@kernel
def _rescale(cells: Vector, shift: Vector, scale: Vector, scaled: Vector) -> None:
    for start in range(0, len(cells), len(shift)):
        part, result = cells[start : start + len(shift)], scaled[start:]
        for j in range(len(part)):
            result[j] = (part[j] - shift[j]) / scale[j]


@dataclass(frozen=True, eq=False)
class Scaler:
    """x′ = (x − shift) / spread, column by column."""

    # The minimum and the range, or the mean and the standard deviation.
    shift: Vector
    spread: Vector

    @property
    def scale(self) -> Vector:
        """The divisors. A constant column has no spread, so it is only shifted, to 0."""
        return np.where(self.spread > 0, self.spread, 1.0)

    def transform(self, X: ArrayLike) -> Matrix:
        table = as_matrix(X, columns=len(self.shift))
        scaled = np.empty(table.shape)
        _rescale(table.ravel(), _widened(self.shift), _widened(self.scale), scaled.ravel())
        return scaled


def fit_min_max(X: ArrayLike) -> Scaler:
    """The scaler that takes each column of X onto 0 to 1."""
    table = as_matrix(X)
    low, high = _extremes(table)
    return Scaler(low, high - low)


def fit_z_score(X: ArrayLike, ddof: int = 0) -> Scaler:
    """The scaler that gives each column mean 0 and σ = 1, where σ² = Σ (x − μ)² / (n − ddof)."""
    table = as_matrix(X)
    n = len(table)
    # Summing offsets from the first row gives a constant column a spread of exactly 0.
    mean = table[0] + _sums_about(table, table[0], squared=False) / n
    squares = _sums_about(table, mean, squared=True)
    return Scaler(mean, np.sqrt(squares / (n - whole_number(ddof, "ddof", 0, n - 1))))


def standardize(X: ArrayLike) -> Matrix:
    """The z-scores of a table, from its own means and standard deviations."""
    return fit_z_score(X).transform(X)


SCALERS = {"z_score": fit_z_score, "min_max": fit_min_max}


def warm_up() -> None:
    for fit in SCALERS.values():
        fit([0.0, 1.0]).transform([0.5])
