"""Small tables that learners know from their books. Keys stay the same in every language."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Labels
from engine.checks import one_of, whole_number
from engine.data.dataset import Dataset

_FOLDER = Path(__file__).parent / "tables"
TEXTBOOK_TABLES = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@dataclass(frozen=True, eq=False)
class Textbook:
    """Row ids start at 1, as in the books. Wherever `lang` is None, keys stand in for names."""

    title: dict[str, str]
    credit: dict[str, str]
    # Each column's name and, unless it is numeric, its values' names. The last is the target.
    columns: dict[str, dict[str, Any]]
    rows: list[list[str | float]]
    positive: str
    train_ids: list[int] = field(default_factory=list)
    validation_ids: list[int] = field(default_factory=list)
    pruning_order: list[str] = field(default_factory=list)
    missing_ids: dict[str, list[int]] = field(default_factory=dict)

    @property
    def features(self) -> list[str]:
        return list(self.columns)[:-1]

    @property
    def categorical(self) -> list[str]:
        return [key for key in self.features if "values" in self.columns[key]]

    @property
    def target(self) -> str:
        return list(self.columns)[-1]

    def name(self, column: str, lang: str | None) -> str:
        return column if lang is None else self.columns[column]["name"][lang]

    def value_name(self, column: str, value: str, lang: str | None) -> str:
        return value if lang is None else self.columns[column]["values"][value][lang]

    def column(self, key: str, lang: str | None = None) -> Labels:
        """Text for a categorical column, and float64 for a numeric one."""
        place = list(self.columns).index(one_of(key, "column", self.columns))
        if lang is not None:
            one_of(lang, "lang", self.title)
        cells = [row[place] for row in self.rows]
        if "values" not in self.columns[key]:
            return np.array(cells, np.float64)
        return np.array([self.value_name(key, str(cell), lang) for cell in cells])

    def dataset(
        self, lang: str | None = None, features: Sequence[str] | None = None, ids: Sequence[int] | None = None
    ) -> Dataset:
        """The chosen features and rows, in the order given. By default, all of them."""
        keys = self.features if features is None else features
        rows = slice(None) if ids is None else [whole_number(i, "ids", 1, len(self.rows)) - 1 for i in ids]
        return Dataset(
            columns=tuple(self.column(key, lang)[rows] for key in keys),
            target=self.column(self.target, lang)[rows],
            feature_names=tuple(self.name(key, lang) for key in keys),
            target_name=self.name(self.target, lang),
            positive=self.value_name(self.target, self.positive, lang),
        )


@cache
def textbook(name: str) -> Textbook:
    """One of `TEXTBOOK_TABLES`. Every visitor shares it, so never change its lists."""
    path = _FOLDER / f"{one_of(name, 'table', TEXTBOOK_TABLES)}.toml"
    return Textbook(**tomllib.loads(path.read_text("utf-8")))
