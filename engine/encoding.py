"""Turning a column of categories into numbers."""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_matrix, as_vector, encode_labels, real_number, same_length, whole_number
from engine.compiling import kernel
from engine.errors import InputError

VALUE_BYTES, INDEX_BYTES = 8, 4


def ordinal(values: ArrayLike, order: Sequence[Any] | None = None) -> tuple[Labels, Indices]:
    """The categories, and each row's place among them, from 0. They are sorted unless `order` lists them."""
    categories, ids = encode_labels(values, "values")
    if order is None:
        return categories, ids
    place = {category: i for i, category in enumerate(order)}
    if len(place) < len(order):
        raise InputError("encoding.repeated")
    for category in categories.tolist():
        if category not in place:
            raise InputError("encoding.unlisted", value=category)
    return np.array(order), np.array([place[category] for category in categories.tolist()])[ids]


def _indicators(columns: Indices, width: int) -> csr_array:
    n = len(columns)
    return csr_array(
        (np.ones(n), columns.astype(np.int32), np.arange(n + 1, dtype=np.int32)), shape=(n, width)
    )


def one_hot(values: ArrayLike, order: Sequence[Any] | None = None) -> csr_array:
    """One column per category, with a single 1 in each row. Only the 1s are stored."""
    categories, ids = ordinal(values, order)
    return _indicators(ids, len(categories))


def one_hot_width(sizes: Sequence[int], drop_first: bool = False) -> int:
    """Σ m_j columns for features with m_j categories, or Σ (m_j − 1) if each drops one."""
    return sum(whole_number(m, "categories") - drop_first for m in sizes)


def bits_needed(m: int, first_id: int = 1) -> int:
    """The digits of the largest id: ⌈log₂ m⌉ for ids from 0, ⌈log₂(m + 1)⌉ for ids from 1. At least 1."""
    largest_id = whole_number(m, "categories") - 1 + whole_number(first_id, "first_id", 0, 1)
    return max(largest_id.bit_length(), 1)


def binary(values: ArrayLike, order: Sequence[Any] | None = None, first_id: int = 1) -> Matrix:
    """Each row's id in base 2, one column per bit, the highest first."""
    categories, ids = ordinal(values, order)
    powers = np.arange(bits_needed(len(categories), first_id))[::-1]
    codes = (np.arange(len(categories))[:, None] + first_id) >> powers & 1
    return codes.astype(np.float64).take(ids, axis=0)


def hashed(values: ArrayLike, buckets: int) -> csr_array:
    """A 1 in column hash(category) mod `buckets`. The hash is CRC-32, the same on every machine."""
    buckets = whole_number(buckets, "buckets", 1, 2**31 - 1)
    categories, ids = ordinal(values)
    columns = np.array([zlib.crc32(str(category).encode()) % buckets for category in categories.tolist()])
    return _indicators(columns[ids], buckets)


def smoothed_mean(total: Any, count: Any, overall: float, strength: float) -> Any:
    """(Σ y + α ȳ) / (n + α): a category's mean, as if it had α more rows at the overall mean ȳ."""
    return (total + strength * overall) / (count + strength)


def target_codes(values: ArrayLike, y: ArrayLike, strength: float) -> tuple[Labels, Vector]:
    """The sorted categories, and the `smoothed_mean` of the target in each."""
    (categories, ids), target = ordinal(values), as_vector(y)
    same_length(values=ids, y=target)
    strength = real_number(strength, "strength", 0)
    return categories, smoothed_mean(np.bincount(ids, target), np.bincount(ids), target.mean(), strength)


@kernel
def _fill_distances(X: Matrix, distances: Matrix) -> None:
    columns = X.T.copy()
    for a in range(len(X)):
        for b in range(len(X)):
            distances[a, b] = 0
        for j in range(len(columns)):
            own = X[a, j]
            for b in range(len(X)):
                distances[a, b] += (columns[j, b] - own) ** 2
        for b in range(len(X)):
            distances[a, b] = math.sqrt(distances[a, b])


def code_distances(codes: ArrayLike) -> Matrix:
    """The Euclidean distance between every two codes."""
    X = as_matrix(codes, "codes")
    distances = np.empty((len(X), len(X)))
    _fill_distances(X, distances)
    return distances


def dense_bytes(rows: int, columns: int) -> int:
    """A float64 for every cell."""
    return VALUE_BYTES * rows * columns


def sparse_bytes(rows: int, nonzeros: int) -> int:
    """Compressed rows: a value and a column number for each nonzero, and where each row starts and ends."""
    return (VALUE_BYTES + INDEX_BYTES) * nonzeros + INDEX_BYTES * (rows + 1)


def warm_up() -> None:
    code_distances([0, 1])
