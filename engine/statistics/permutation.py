"""The permutation test of a difference between two groups' means."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Indices, Vector
from engine.checks import as_vector, whole_number
from engine.compiling import kernel
from engine.draws import new_stream, uniform
from engine.errors import InputError

MOST_SPLITS = 200_000


@kernel
def deal(values: Vector, size: int, stream: int, shuffle: int) -> float:
    """Move a random `size` of the values to the front, and give their sum."""
    total = 0.0
    for i in range(size):
        j = i + int(uniform(stream, shuffle * size + i) * (len(values) - i))
        values[i], values[j] = values[j], values[i]
        total += values[i]
    return total


@kernel
def shuffled_sums(values: Vector, size: int, stream: int, sums: Vector) -> None:
    for shuffle in range(len(sums)):
        sums[shuffle] = deal(values, size, stream, shuffle)


def permutation_p(extreme: int, shuffles: int) -> float:
    """p = (b + 1)/(m + 1), when b of m shuffles are as extreme. The real labels count as one more."""
    return (extreme + 1) / (shuffles + 1)


@dataclass(frozen=True)
class NullDistribution:
    """Differences mean(b) − mean(a): the real one, and one for each way of dealing the labels."""

    observed: float
    differences: Vector
    # Differences this close are equal but for rounding.
    tolerance: float
    # Whether every split is here once, the real one included.
    exact: bool

    @property
    def extreme(self) -> NDArray[np.bool_]:
        """Which differences are at least as far from 0 as the real one."""
        return np.abs(self.differences) >= abs(self.observed) - self.tolerance

    @property
    def p(self) -> float:
        """Two-sided."""
        found, tried = int(self.extreme.sum()), len(self.differences)
        return found / tried if self.exact else permutation_p(found, tried)


def _pooled(a: ArrayLike, b: ArrayLike) -> tuple[Vector, int, float]:
    """Both groups' values about their common mean, the size of a, and the rounding error of a difference."""
    a = as_vector(a, "a")
    values = np.concatenate([a, as_vector(b, "b")])
    centered = values - values.mean()
    tolerance = 2 * np.finfo(float).eps * np.abs(values).max() + 1e-12 * np.abs(centered).max()
    return centered - centered.mean(), len(a), float(tolerance)


def _differences(sums_of_a: Vector, n_a: int, n: int) -> Vector:
    """Centered values add up to 0, so a's sum decides both means."""
    return -sums_of_a * (1 / n_a + 1 / (n - n_a))


def permutation_test(a: ArrayLike, b: ArrayLike, shuffles: int = 9999, seed: int = 0) -> NullDistribution:
    """Deal the group labels at random, again and again, as H₀ says that they might have fallen."""
    values, n_a, tolerance = _pooled(a, b)
    n, sums = len(values), np.empty(whole_number(shuffles, "shuffles"))
    observed = float(_differences(values[:n_a].sum(), n_a, n))
    # Dealing the smaller group is less work, and the other's sum is its negative.
    size = min(n_a, n - n_a)
    shuffled_sums(values, size, new_stream(np.random.default_rng(seed)), sums)
    return NullDistribution(observed, _differences(sums if size == n_a else -sums, n_a, n), tolerance, False)


@kernel
def _relabel(rows: Vector, n_a: int, stream: int, shuffle: int, is_b: NDArray[np.bool_]) -> None:
    """Deal the smaller group, which is a unless b is smaller."""
    size = min(n_a, len(rows) - n_a)
    deal(rows, size, stream, shuffle)
    is_b[:] = size == n_a
    for row in rows[:size]:
        is_b[int(row)] = size != n_a


def shuffled_labels(n_a: int, n_b: int, shuffles: int, seed: int = 0) -> Iterator[NDArray[np.bool_]]:
    """Replay `permutation_test`: after each shuffle, which values (a's, then b's) are labeled b."""
    n_a, n_b = whole_number(n_a, "n_a"), whole_number(n_b, "n_b")
    rows, stream = np.arange(float(n_a + n_b)), new_stream(np.random.default_rng(seed))
    for shuffle in range(shuffles):
        is_b = np.empty(n_a + n_b, bool)
        _relabel(rows, n_a, stream, shuffle, is_b)
        yield is_b


def all_splits(n_a: int, n: int) -> Indices:
    """Every choice of n_a rows out of n, starting with the first n_a."""
    if math.comb(n, n_a) > MOST_SPLITS:
        raise InputError("statistics.many_splits", limit=MOST_SPLITS)
    return np.array(list(itertools.combinations(range(n), n_a)))


def exact_permutation_test(a: ArrayLike, b: ArrayLike) -> NullDistribution:
    """The same over every split, in the order of `all_splits`."""
    values, n_a, tolerance = _pooled(a, b)
    differences = _differences(values[all_splits(n_a, len(values))].sum(axis=1), n_a, len(values))
    return NullDistribution(float(differences[0]), differences, tolerance, True)
