"""The cells of a file as text, before any of them is taken for a heading or a number."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Indices, Vector
from engine.data import scanning
from engine.data.dataset import MAX_COLUMNS, MAX_ROWS
from engine.data.scanning import Flags, as_array
from engine.errors import InputError
from engine.pool import shards, spread

# Room for a title, notes and a margin around a table of the largest size.
SPARE = 50
# As many as a text file of the largest size can hold.
MAX_CELLS = 10_500_000
BYTES_PER_THREAD = 200_000
ROWS_PER_THREAD = 5000

# These stand in for the ends of a cell and of a row. No text holds them once control codes are gone.
CELL_MARK, ROW_MARK = "\x1f", "\x1e"
BLANKS = " \t\n"

# Zero-width marks and control codes. Joiners stay, since they spell emoji and Persian words.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\\x00-\x08\x0e-\x1f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
_ODD_SPACE = "[\x0b\x0c\xa0\u2000-\u200a\u202f\u3000]"


_MARKS = {0: "", scanning.HAS_POINT: ".", scanning.HAS_COMMA: ","}


class Decimals(NamedTuple):
    values: Vector
    # The decimal mark, or "" if no cell has one.
    mark: str


def as_strings(text: bytes | memoryview) -> pa.StringArray:
    """An array of this one text, without a copy."""
    return pa.StringArray.from_buffers(
        1, pa.py_buffer(np.array([0, len(text)], np.int32)), pa.py_buffer(text)
    )


def stretches(text: bytes, row_mark: int = scanning.NEWLINE) -> list[slice]:
    """One run of whole rows for each thread that the text is long enough to keep busy."""
    stops = [text.find(row_mark, stop) + 1 or len(text) for _, stop in shards(len(text), BYTES_PER_THREAD)]
    return [slice(start, stop) for start, stop in pairwise([0, *stops])]


def visible(texts: pa.StringArray) -> pa.StringArray:
    """Texts as they look: without what cannot be seen, and with one kind of space."""
    # Each look is much faster than what comes after it.
    if not len(texts) or not scanning.may_hide(as_array(memoryview(texts.buffers()[2]).toreadonly())):
        return texts
    if not pc.any(pc.match_substring_regex(texts, f"{_INVISIBLE}|{_ODD_SPACE}")).as_py():
        return texts
    return pc.replace_substring_regex(pc.replace_substring_regex(texts, _INVISIBLE, ""), _ODD_SPACE, " ")


def check_size(rows: int, columns: int, spare: int = 0) -> None:
    if rows > MAX_ROWS + spare:
        raise InputError("table.row_limit", limit=MAX_ROWS)
    if columns > MAX_COLUMNS + spare:
        raise InputError("table.column_limit", limit=MAX_COLUMNS)


@cache
def _byte_flags(characters: str) -> Flags:
    return np.isin(np.arange(256), list(characters.encode()))


class Grid:
    """The rows that hold anything, each with the number that it has in the learner's file.

    Cells stay where they are in the UTF-8 `text`, in which `mark` parts them and `row_mark` the rows.
    """

    def __init__(
        self, text: bytes, separator: str | None, mark: str, row_mark: str = "\n", blanks: str = BLANKS
    ) -> None:
        # None for a workbook, and "" for text with one cell on each line.
        self.separator = separator
        self._text = text if text.endswith(row_mark.encode()) else text + row_mark.encode()
        self._mark, self._blanks = mark, blanks
        self._rows: dict[int, list[str]] = {}
        indices, self.firsts, self.lengths, self.filled = self._scan(ord(mark), ord(row_mark)).T.copy()
        self.numbers = indices + 1
        check_size(len(indices), 0, SPARE)

    @classmethod
    def of_rows(cls, rows: pa.ListArray, numbers: Sequence[int], separator: str | None) -> "Grid":
        """The grid of cells that are already apart."""
        lines = pc.binary_join(rows, CELL_MARK).to_pylist()
        grid = cls(ROW_MARK.join(lines).encode(), separator, CELL_MARK, ROW_MARK, BLANKS + "\r")
        grid.numbers = np.array(numbers, np.int64)[grid.numbers - 1]
        return grid

    def _scan(self, mark: int, row_mark: int) -> Indices:
        """Find the cells, in one stretch of whole rows for each thread. Gives the lines of `find_rows`."""
        text, blank = as_array(self._text), _byte_flags(self._blanks)
        parts = stretches(self._text, row_mark)
        counts = spread(lambda part: scanning.count_marks(text[part], mark, row_mark), parts)
        cells, rows = np.cumsum([(0, 0), *counts], axis=0).T
        bounds, has_text = np.empty(cells[-1] + 1, np.uint32), np.empty(cells[-1], np.bool_)
        bounds[cells[:-1]] = [part.start for part in parts]

        def scan(i: int) -> Indices:
            own, found = bounds[cells[i] :], np.empty((min(counts[i][1], MAX_ROWS + SPARE + 1), 4), np.int64)
            scanning.find_ends(text, parts[i].start, parts[i].stop, mark, row_mark, own[1:])
            kept = scanning.find_rows(text, own, blank, row_mark, has_text[cells[i] : cells[i + 1]], found)
            found[:, 0] += rows[i]
            found[:, 1] += cells[i]
            return found[:kept]

        self._cells, self._has_text = (text, bounds, blank), has_text
        return np.concatenate(spread(scan, range(len(parts))))

    def __len__(self) -> int:
        return len(self.numbers)

    def row(self, index: int) -> list[str]:
        if index not in self._rows:
            first, bounds = self.firsts[index], self._cells[1]
            line = self._text[bounds[first] : bounds[first + self.lengths[index]] - 1].decode()
            self._rows[index] = [cell.strip(self._blanks) for cell in line.split(self._mark)]
        return self._rows[index]

    def has_text(self, position: int, rows: slice) -> Flags:
        """Which of these rows hold anything at this position."""
        return (position < self.lengths[rows]) & self._has_text.take(
            self.firsts[rows] + position, mode="clip"
        )

    def count_by_position(self, rows: slice) -> list[int]:
        return scanning.count_by_position(self._has_text, self.firsts[rows], self.lengths[rows]).tolist()

    def text(self, position: int, rows: slice) -> pa.LargeStringArray:
        """The cells at a position that all these rows reach."""
        offsets, copy = scanning.copy_cells(*self._cells, self.firsts[rows], position)
        return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(copy))

    def decimals(self, positions: list[int], rows: slice) -> list[Decimals | None]:
        """For each position that all these rows reach, its numbers if all are short and plainly written."""
        firsts, places = self.firsts[rows], np.array(positions, np.int64)
        values = np.empty((len(places), len(firsts)))
        found = spread(
            lambda part: scanning.read_decimals(*self._cells, firsts, places, values, *part),
            shards(len(firsts), ROWS_PER_THREAD),
        )
        marks = np.bitwise_or.reduce(found).tolist()
        return [
            Decimals(line, _MARKS[mark]) if mark in _MARKS else None
            for line, mark in zip(values, marks, strict=True)
        ]

    def follows_gap(self, index: int) -> bool:
        return index > 0 and self.numbers[index] > self.numbers[index - 1] + 1


class Column(NamedTuple):
    """The cells at one position of rows that all reach that far."""

    grid: Grid
    position: int
    rows: slice
    decimals: Decimals | None

    def head(self, count: int) -> list[str]:
        rows = range(self.rows.start, self.rows.stop)[:count]
        return [self.grid.row(index)[self.position] for index in rows]

    def text(self) -> pa.LargeStringArray:
        return self.grid.text(self.position, self.rows)
