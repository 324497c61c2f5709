"""Small tables for questions on linear models."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Indices
from engine.data.dataset import Dataset
from quizzes.question import Givens
from quizzes.rounding import mean_of, product_size, size_of


def centered_columns(rng: np.random.Generator, n: int, d: int, reach: int = 3) -> Indices:
    """Whole numbers from −reach to reach, shape (n, d). Each column adds up to 0 and is not all zeros."""
    drawn = rng.integers(-reach, reach + 1, (200 * d, n))
    return drawn[(drawn.sum(axis=1) == 0) & drawn.any(axis=1)][:d].T


def with_target(X: list[list[float]], y: Sequence[float]) -> list[list[float]]:
    """The rows of a table, each followed by its target."""
    return [[*row, target] for row, target in zip(X, y, strict=True)]


def intercept_size(x: list[float], y: list[float], slope: float, divisor: float) -> float:
    """The size behind b = ȳ − w x̄, where w = Sxy / divisor brings an error of its own."""
    slope_size = (product_size(x, y) + abs(slope) * product_size(x, x)) / divisor
    return size_of(y) + abs(slope) * size_of(x) + slope_size * abs(mean_of(x))


def own_points(table: Dataset, **settings: object) -> Givens:
    return {"x": table.X[:, 0], "y": table.values, **settings}
