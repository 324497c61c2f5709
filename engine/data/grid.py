"""The cells of a file as text, before any of them is taken for a heading or a number."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Indices
from engine.data.dataset import MAX_COLUMNS, MAX_ROWS
from engine.errors import InputError

# Room for a title, notes and a margin around a table of the largest size.
SPARE = 50
# As many as a text file of the largest size can hold.
MAX_CELLS = 10_500_000

# Zero-width marks and control codes. Joiners stay, since they spell emoji and Persian words.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\\x00-\x08\x0e-\x1f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
_ODD_SPACE = "[\x0b\x0c\xa0\u2000-\u200a\u202f\u3000]"


def has_unseen(text: str) -> bool:
    """Whether `visible` would change the text. Looking is much faster than rewriting."""
    return pc.match_substring_regex(text, f"{_INVISIBLE}|{_ODD_SPACE}").as_py()


def visible(texts: list[str]) -> pa.StringArray:
    """Texts as they look: without what cannot be seen, and with one kind of space."""
    shown = pc.replace_substring_regex(pa.array(texts, pa.string()), _INVISIBLE, "")
    return pc.replace_substring_regex(shown, _ODD_SPACE, " ")


def check_size(rows: int, columns: int, spare: int = 0) -> None:
    if rows > MAX_ROWS + spare:
        raise InputError("table.row_limit", limit=MAX_ROWS)
    if columns > MAX_COLUMNS + spare:
        raise InputError("table.column_limit", limit=MAX_COLUMNS)


class Grid:
    """The rows that hold anything, each with the number that it has in the learner's file."""

    def __init__(self, rows: pa.ListArray, numbers: Sequence[int] | Indices, separator: str | None) -> None:
        # None for a workbook, and "" for text with one cell on each line.
        self.separator = separator
        self._cells = pc.ascii_trim_whitespace(rows.values)
        has_text = pc.binary_length(self._cells).to_numpy() > 0
        offsets = rows.offsets.to_numpy()
        filled = np.add.reduceat(has_text, offsets[:-1], dtype=np.int32) if len(rows) else offsets[:0]
        kept = filled > 0
        self._starts = offsets[:-1][kept]
        self.lengths = np.diff(offsets)[kept]
        self.filled = filled[kept]
        self.numbers = np.asarray(numbers)[kept]

    def __len__(self) -> int:
        return len(self.numbers)

    def row(self, index: int) -> list[str]:
        return self._cells.slice(self._starts[index], self.lengths[index]).to_pylist()

    def column(self, position: int, rows: slice) -> pa.StringArray:
        """The cells at one position, with "" where a row stops short of it."""
        short = self.lengths[rows] <= position
        places = self._starts[rows] + position
        if not short.any():
            return self._cells.take(pa.array(places))
        return self._cells.take(pa.array(places, mask=short)).fill_null("")

    def follows_gap(self, index: int) -> bool:
        return index > 0 and self.numbers[index] > self.numbers[index - 1] + 1
