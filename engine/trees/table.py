"""A table of categorical and numeric features, with gaps allowed, and each feature's scores on it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_vector, encode_labels, real_number, same_length, whole_number
from engine.errors import InputError
from engine.impurity import entropy
from engine.trees.gains import (
    conditional_entropy,
    count_table,
    known_share,
    ratio,
    split_gain,
    split_information,
)
from engine.trees.small_codes import as_codes, number_branches, to_branches
from engine.trees.target import read_classes
from engine.trees.thresholds import impurity_curve

# Text, numbers and None may stand side by side.
Cells: TypeAlias = ArrayLike | Sequence[Any]


def split_columns(X: Cells) -> Labels:
    """The columns of a table given row by row. A flat list is one column."""
    rows = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
    if rows.size == 0:
        raise InputError("checks.empty", name="X")
    if rows.ndim not in (1, 2) or isinstance(rows.flat[0], Sequence) != isinstance(rows.flat[0], str | bytes):
        raise InputError("checks.not_matrix", name="X", shape=rows.shape)
    return np.ascontiguousarray(rows.reshape(len(rows), -1).T)


def _present(column: Labels) -> NDArray[np.bool_]:
    """None and NaN mark a missing value."""
    if column.dtype.kind != "O":
        return column == column
    try:
        return (column == column) & np.not_equal(column, np.array(None))
    except (TypeError, ValueError):
        raise InputError("trees.not_cells") from None


def _as_column(values: Cells) -> Labels:
    return values if isinstance(values, np.ndarray) else np.asarray(values, dtype=object)


def read_categories(values: Cells, name: str) -> tuple[Labels, Indices, slice | Indices]:
    """The distinct values in sorted order, an index into them for each row that has one, and those rows."""
    column = _as_column(values)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column.ravel()
    if column.ndim != 1:
        raise InputError("checks.not_vector", name=name, shape=column.shape)
    rows = slice(None) if column.dtype.kind in "biuSU" else _present(column).nonzero()[0]
    categories, codes = encode_labels(known, name) if len(known := column[rows]) else (known, np.arange(0))
    return categories, codes, rows


@dataclass(frozen=True, eq=False)
class Table:
    cells: Matrix  # (d, n): a category's index or a number, NaN where it is missing
    categories: tuple[Labels | None, ...]  # each feature's values in sorted order; None for a numeric one
    y: Indices
    classes: Labels
    code_branches: Matrix | None = None  # for a table that came as small whole numbers

    @cached_property
    def numeric(self) -> NDArray[np.bool_]:
        return np.array([values is None for values in self.categories])

    @cached_property
    def n_branches(self) -> Indices:
        """A categorical feature has a branch for each of its values, and a numeric one has two."""
        return np.array([2 if values is None else len(values) for values in self.categories])

    def encode(self, X: Cells) -> Matrix:
        """New rows as `cells`. A category that the table never had counts as missing."""
        columns = split_columns(X)
        if len(columns) != len(self.categories):
            raise InputError("checks.columns", name="X", found=len(columns), expected=len(self.categories))
        if self.code_branches is not None and (small := as_codes(columns)) is not None:
            return to_branches(small, self.code_branches)
        cells = np.full(columns.shape, np.nan)
        for column, known, into in zip(columns, self.categories, cells, strict=True):
            if known is None:
                into[:] = as_vector(column, "X", allow_missing=True)
                continue
            values, own, rows = read_categories(column, "X")
            if (found := values.tolist()) != (expected := known.tolist()):
                index: dict[Any, float] = {value: v for v, value in enumerate(expected)}
                own = np.array([index.get(value, np.nan) for value in found]).take(own)
            into[rows] = own
        return cells


def read_columns(
    columns: Sequence[Cells] | Labels, y: ArrayLike, numeric: Collection[int] | None = None
) -> Table:
    """`numeric` lists the features to split at a threshold: by default, those whose values are floats."""
    classes, codes = read_classes(y)
    if len(columns) == 0:
        raise InputError("checks.empty", name="X")
    for f in () if numeric is None else numeric:
        whole_number(f, "numeric", 0, len(columns) - 1)
    if (numeric is None or len(numeric) == 0) and (small := as_codes(columns)) is not None:
        same_length(X=small.T, y=codes)
        branches, every = number_branches(small), np.arange(256).astype(np.asarray(columns).dtype)
        found = tuple(every[has] for has in branches >= 0)
        return Table(to_branches(small, branches), found, codes, classes, branches)
    cells, categories = np.full((len(columns), len(codes)), np.nan), []
    for f, column in enumerate(map(_as_column, columns)):
        if _holds_floats(column) if numeric is None else f in numeric:
            numbers = as_vector(column, "X", allow_missing=True)
            same_length(X=numbers, y=codes)
            values, cells[f] = None, numbers
        else:
            values, own, rows = read_categories(column, "X")
            same_length(X=column, y=codes)
            cells[f][rows] = own
        categories.append(values)
    return Table(cells, tuple(categories), codes, classes)


def _holds_floats(column: Labels) -> bool:
    if column.dtype.kind != "O":
        return column.dtype.kind == "f"
    kinds = set(map(type, column[_present(column)]))
    return any(issubclass(kind, float) for kind in kinds) and not any(issubclass(kind, str) for kind in kinds)


class FeatureScore(NamedTuple):
    """One feature's arithmetic at one node. `entropy` and `conditional` are over the rows with a value."""

    table: Matrix  # (branches, K): class counts
    threshold: float | None  # for a numeric feature, the lowest of those with the highest gain
    missing: float
    known_share: float
    entropy: float
    conditional: float
    gain: float
    information: float
    ratio: float

    @property
    def usable(self) -> bool:
        """Whether the rows differ in this feature at all."""
        return bool(np.count_nonzero(self.table.sum(axis=1)) > 1)


def score_feature(
    table: Table, feature: int, rows: Indices, weights: Vector, base: float = 2
) -> FeatureScore:
    base = real_number(base, "base", 1, above_low=True)
    x, y, w, missing = table.cells[feature].take(rows), table.y.take(rows), weights, 0.0
    if (unknown := np.isnan(x)).any():
        x, y, w, missing = x[~unknown], y[~unknown], w[~unknown], float(w[unknown].sum())
    threshold = None
    if table.categories[feature] is None:
        if len(x) and len((curve := impurity_curve(x, y, "entropy", w)).thresholds):
            threshold = float(curve.thresholds[curve.best[0]])
        x = x > (np.inf if threshold is None else threshold)
    counts = count_table(x.astype(np.int64), y, (table.n_branches[feature], len(table.classes)), w)
    gain, information = float(split_gain(counts, missing, base)), split_information(counts, missing, base)
    return FeatureScore(
        counts,
        threshold,
        missing,
        float(known_share(counts, missing)),
        float(entropy(counts.sum(axis=0), base)),
        float(conditional_entropy(counts, base)),
        gain,
        information,
        float(ratio(gain, information)),
    )


def feature_score(feature: Cells, y: ArrayLike, base: float = 2, numeric: bool = False) -> FeatureScore:
    """All the arithmetic for one feature: a branch for each value, or with `numeric` the best threshold."""
    table = read_columns([feature], y, [0] if numeric else [])
    return score_feature(table, 0, np.arange(len(table.y)), np.ones(len(table.y)), base)


def _complete_score(feature: ArrayLike, y: ArrayLike, base: float) -> FeatureScore:
    branches = encode_labels(feature, "feature")[1]
    return feature_score(branches, y, base)


def information_gain(feature: ArrayLike, y: ArrayLike, base: float = 2) -> float:
    """H(D) − H(D | A), with one branch for each value. For missing values, use `feature_score`."""
    return _complete_score(feature, y, base).gain


def gain_ratio(feature: ArrayLike, y: ArrayLike) -> float:
    """The information gain over the entropy of the feature's own values, or 0 if it has only one."""
    return _complete_score(feature, y, 2).ratio
