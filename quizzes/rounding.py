"""Tell a true zero's rounding error from a number that is merely small, in whatever unit it comes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from quizzes.floor import FLOOR

# A few units in the last place of a float.
ROUNDING = 2e-15


def size_of(terms: ArrayLike) -> Any:
    """Σ |term|, for each column. The error of a sum, a mean or a deviation is in proportion to it."""
    return np.abs(terms, dtype=float).sum(axis=0)


def product_size(x: ArrayLike, y: ArrayLike) -> Any:
    """The size behind Σ (x − x̄)(y − ȳ), for each pair of columns: either factor brings its own error."""
    return np.abs(x).T @ np.abs(centered(y)) + np.abs(centered(x)).T @ np.abs(y)


def settled(values: ArrayLike, size: ArrayLike) -> Any:
    """`values`, with 0 for each that is only the rounding error of numbers of this size."""
    return np.where(np.abs(values) < np.multiply(ROUNDING, size), 0.0, values)[()]


def settled_square(squares: ArrayLike, size: ArrayLike) -> Any:
    """`settled` for squares and their sums, where `size` is that of the numbers before squaring."""
    return settled(squares, ROUNDING * np.square(size))


def settled_ratio(values: ArrayLike, typical: ArrayLike = 1.0) -> Any:
    """`settled` for a result whose usual size is known, as 1 is for a correlation."""
    return settled(values, np.multiply(FLOOR / ROUNDING, typical))


def sum_of(terms: ArrayLike) -> Any:
    return settled(np.sum(terms, axis=0), size_of(terms))


def mean_of(terms: ArrayLike) -> Any:
    return sum_of(terms) / np.shape(terms)[0]


def centered(values: ArrayLike) -> Any:
    return settled(np.subtract(values, mean_of(values)), size_of(values))
