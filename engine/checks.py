"""Validation for public functions. What comes out has one dtype and layout, so kernels compile once."""

import math
from collections import defaultdict
from collections.abc import Collection, Sized
from itertools import count
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.compiling import kernel
from engine.errors import InputError
from engine.numbering import number_texts

# Squares of larger values, summed over a table, would overflow float64.
LARGEST_VALUE = 1e150
INFINITY_BITS, SIZE_BITS = 0x7FF << 52, 2**63 - 1


@kernel(_nrt=False)
def _extent(cells: Vector, skip_missing: bool) -> float:
    """The largest absolute value, or NaN. Compared as bits, sizes keep their order and NaN tops them all."""
    largest, limit = 0, INFINITY_BITS if skip_missing else SIZE_BITS
    for i in range(len(cells)):
        size = int(np.float64(cells[i]).view(np.int64)) & SIZE_BITS
        largest = max(largest, size if size <= limit else 0)
    return np.int64(largest).view(np.float64)


def _as_floats(values: ArrayLike, name: str, allow_missing: bool) -> Matrix:
    try:
        array = np.asarray(values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError("checks.not_numbers", name=name) from None
    if array.size == 0:
        raise InputError("checks.empty", name=name)
    if not array.flags.behaved:
        array = array.copy()
    extent = _extent(array.ravel(), bool(allow_missing))
    if not math.isfinite(extent):
        raise InputError("checks.not_finite", name=name)
    if extent > LARGEST_VALUE:
        raise InputError("checks.too_large", name=name, limit=LARGEST_VALUE)
    return array


def as_vector(values: ArrayLike, name: str = "y", allow_missing: bool = False) -> Vector:
    """Finite float64 values, shape (n,). It may be the caller's own array: never write to it."""
    array = _as_floats(values, name, allow_missing)
    if array.ndim == 2 and array.shape[1] == 1:
        return array.ravel()
    if array.ndim != 1:
        raise InputError("checks.not_vector", name=name, shape=array.shape)
    return array


def as_matrix(
    values: ArrayLike, name: str = "X", columns: int | None = None, allow_missing: bool = False
) -> Matrix:
    """Finite float64 values, shape (n, d); a flat list is one column. Never write to it."""
    array = _as_floats(values, name, allow_missing)
    if array.ndim == 1:
        array = array.reshape(-1, 1)
    if array.ndim != 2:
        raise InputError("checks.not_matrix", name=name, shape=array.shape)
    if columns is not None and array.shape[1] != columns:
        raise InputError("checks.columns", name=name, found=array.shape[1], expected=columns)
    return array


def encode_labels(values: ArrayLike, name: str = "y") -> tuple[Labels, Indices]:
    """The distinct labels in sorted order, and each row's index into them."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("checks.not_labels", name=name) from None
    if array.size == 0:
        raise InputError("checks.empty", name=name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array.ravel()
    if array.ndim != 1:
        raise InputError("checks.not_vector", name=name, shape=array.shape)
    if array.dtype.kind == "b" or (
        array.dtype.kind in "iu" and array.min() >= 0 and array.max() < max(len(array), 256)
    ):
        # Small whole numbers are counted rather than sorted.
        codes = array.astype(np.int64)
        sizes = np.bincount(codes)
        classes = sizes.nonzero()[0].astype(array.dtype)
        return classes, codes if len(classes) == len(sizes) else (np.cumsum(sizes > 0) - 1)[codes]
    if array.dtype.kind == "U" and isinstance(values, np.ndarray):
        distinct, codes = number_texts(array)
        order = distinct.argsort()
        return distinct[order], order.argsort()[codes]
    if array.dtype.kind in "OU":
        # NumPy would turn a NaN among strings into the label "nan", so read the original items.
        return _encode_objects(np.asarray(values, dtype=object).ravel().tolist(), array.dtype, name)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise InputError("checks.not_finite", name=name)
    classes = np.unique(array)
    return classes, np.searchsorted(classes, array).astype(np.int64, copy=False)


def _encode_objects(items: list, dtype: np.dtype, name: str) -> tuple[Labels, Indices]:
    # One pass numbers the labels as they appear. Only the distinct ones are then sorted.
    appearance: defaultdict[Any, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(appearance.__getitem__, items), np.int64, len(items))
        distinct = sorted(appearance)
    except TypeError:
        raise InputError("checks.not_labels", name=name) from None
    if any(item is None or (isinstance(item, float) and not math.isfinite(item)) for item in distinct):
        raise InputError("checks.not_labels", name=name)
    return np.array(distinct, dtype), np.argsort([appearance[item] for item in distinct]).take(codes)


def same_length(**arrays: Sized) -> None:
    """`same_length(X=X, y=y)` refuses unequal numbers of rows."""
    if len(set(map(len, arrays.values()))) > 1:
        raise InputError("checks.lengths", lengths=", ".join(f"{k}: {len(v)}" for k, v in arrays.items()))


def whole_number(value: object, name: str, low: int = 1, high: int | None = None) -> int:
    """An integer from `low` to `high`, both included."""
    # Naming the built-in type first skips the slow test for the abstract one.
    if not isinstance(value, (int, Integral)) or int(value) < low or (high is not None and int(value) > high):
        cause = "checks.whole_from" if high is None else "checks.whole_between"
        raise InputError(cause, name=name, value=value, low=low, high=high)
    return int(value)


def real_number(
    value: object, name: str, low: float = -math.inf, high: float = math.inf, above_low: bool = False
) -> float:
    """A finite number from `low` to `high`; `above_low` leaves `low` itself out."""
    number = float(value) if isinstance(value, (float, int, Real)) else math.nan
    if not (math.isfinite(number) and low <= number <= high) or (above_low and number == low):
        opening = "(" if above_low or math.isinf(low) else "["
        interval = f"{opening}{low:g}, {high:g}{')' if math.isinf(high) else ']'}".replace("inf", "∞")
        raise InputError("checks.interval", name=name, value=value, interval=interval)
    return number


def one_of(value: str, name: str, options: Collection[str]) -> str:
    if value not in options:
        raise InputError("checks.option", name=name, value=value, options=", ".join(options))
    return value


def warm_up() -> None:
    as_vector([0])
