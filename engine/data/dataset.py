"""What a method needs from a table, and the columns that were chosen to meet that."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_matrix, as_vector, encode_labels

MAX_ROWS = 200_000
MAX_COLUMNS = 200


@dataclass(frozen=True)
class Needs:
    """The table that a demo or a worked solution can take."""

    target: Literal["classes", "binary", "number"] | None
    # "categories" reads every feature as text; "mixed" keeps numeric columns as numbers.
    features: Literal["numbers", "categories", "mixed"] = "numbers"
    min_features: int = 1
    max_features: int = MAX_COLUMNS
    min_rows: int = 2
    max_rows: int = MAX_ROWS
    max_classes: int = 20
    # What the feature columns stand for, which is how the column picker labels them.
    role: Literal["features", "scores", "predictions", "documents", "weights", "samples"] = "features"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns that meet a `Needs`, with no cell missing. A column holds float64 or str."""

    feature_names: tuple[str, ...]
    columns: tuple[Labels, ...]
    target_name: str = ""
    # For classes, the label of each row as text. For a number, float64.
    target: Labels | None = None
    positive: str | None = None

    def __len__(self) -> int:
        return len(self.columns[0] if self.target is None else self.target)

    @cached_property
    def X(self) -> Matrix:
        return as_matrix(np.column_stack(self.columns))

    @cached_property
    def values(self) -> Vector:
        """A numeric target."""
        assert self.target is not None
        return as_vector(self.target)

    @cached_property
    def spreads(self) -> list[float]:
        """The range of each numeric column, the target among them."""
        columns = (*self.columns, self.target)
        return [float(np.ptp(x)) for x in columns if x is not None and x.dtype.kind == "f"]

    @cached_property
    def _encoded(self) -> tuple[Labels, Indices]:
        assert self.target is not None
        classes, codes = encode_labels(self.target)
        if self.positive is not None and self.positive == classes[0]:
            return classes[::-1], len(classes) - 1 - codes
        return classes, codes

    @property
    def class_names(self) -> list[str]:
        """For a binary target, the negative class and then the positive one."""
        return [str(name) for name in self._encoded[0]]

    @property
    def y(self) -> Indices:
        """Each row's index into `class_names`, so 1 is the positive class."""
        return self._encoded[1]

    def rows(self) -> list[list[float | str]]:
        """The features row by row, as plain data."""
        return [list(row) for row in zip(*(column.tolist() for column in self.columns), strict=True)]
