"""Turn columns of text into numbers or categories, and refuse those that are partly each."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Indices, Labels, Vector
from engine.data.cells import CURRENCIES, DIGIT, GAP_WORDS, NUMBER, PLAIN_DIGITS
from engine.data.grid import ROWS_PER_THREAD, Column
from engine.data.layout import Layout
from engine.errors import InputError
from engine.pool import spread

Strings: TypeAlias = pa.LargeStringArray

_SPREADSHEET_ERROR = r"^#(N/A|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|NAME\?|#{3,})$"
# 007 and an 18-digit card number are codes: as numbers they would lose digits.
_CODE = r"^(0\d+|\d{17,})$"
_SPACES = re.compile("  +")
_LARGEST_EXACT = 2**53
# The first cells of a column rule out most readings of it.
HEAD_ROWS = 8
FEW_CELLS = 50


@dataclass(frozen=True)
class Text:
    """A column of text, and each of its values once."""

    cells: Strings
    distinct: Strings


@dataclass
class _Column:
    name: str
    source: Column
    row_numbers: Indices
    _cells: Strings | None = None

    # Not a cached_property, whose lock in Python 3.11 would let only one thread copy at a time.
    @property
    def cells(self) -> Strings:
        if self._cells is None:
            self._cells = self.source.text()
        return self._cells

    def error(self, cause: str, where: Labels, **details: object) -> InputError:
        """An error about the first cell at which `where` is true."""
        at = int(where.argmax())
        value = self.cells[at].as_py()[:40]
        return InputError(cause, row=int(self.row_numbers[at]), column=self.name, value=value, **details)


class _Plain(NamedTuple):
    """A column of plainly written numbers, and the decimal mark that it proves the table to have, if any."""

    values: Vector | Indices | Text
    mark: str


def type_columns(
    layout: Layout, text_columns: Collection[str], decimal: str | None, separator: str | None
) -> dict[str, Vector | Indices | Text]:
    """Each column as int64, float64 or text."""

    def first_look(column: _Column) -> _Plain | Text:
        plain = None if column.name in text_columns else _plain_numbers(column)
        return plain or _as_text(column.cells)

    columns = [_Column(name, source, layout.row_numbers) for name, source in layout.columns.items()]
    # The kernels and Arrow let go of the GIL, so long columns are worth sharing between threads.
    is_long = len(layout.row_numbers) >= 2 * ROWS_PER_THREAD
    looks = spread(first_look, columns) if is_long else map(first_look, columns)
    typed: dict[str, Any] = dict.fromkeys(layout.columns)
    # Columns that need the table's decimal mark, with the marks under which all their cells are numbers.
    pending: list[tuple[_Column, Strings, list[str]]] = []
    evident: set[str] = set()
    for column, look in zip(columns, looks, strict=True):
        if isinstance(look, _Plain):
            typed[column.name] = look.values
            evident.update(look.mark)
        elif column.name not in text_columns and (written := _written_numbers(column, look.distinct)):
            pending.append((column, *written))
        else:
            typed[column.name] = _tidied(column, look)
    evident |= {marks[0] for _, _, marks in pending if len(marks) == 1}
    for column, cells, marks in pending:
        mark = marks[0] if len(marks) == 1 else decimal or _decimal_mark(column, cells, evident, separator)
        typed[column.name] = _code_or_numbers(column, _convert(column, cells, mark))
    return typed


def _matches(cells: Strings, pattern: str) -> Labels:
    # Arrow compiles a pattern at every call, and Python only once.
    if len(cells) <= FEW_CELLS:
        return np.array([bool(re.search(pattern, cell, re.ASCII)) for cell in cells.to_pylist()])
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _all_match(cells: Strings, pattern: str) -> bool:
    return bool(_matches(cells[:HEAD_ROWS], pattern).all() and _matches(cells, pattern).all())


def _as_text(cells: Strings) -> Text:
    """Categories repeat, so checks that only need to see each value once look at `distinct`."""
    return Text(cells, cells.unique())


def _changed(text: Text, change: Callable[[str], str]) -> Text:
    old = text.distinct.to_pylist()
    if (new := list(map(change, old))) == old:
        return text
    distinct = pa.array(new, pa.large_string())
    return Text(distinct.take(pc.index_in(text.cells, text.distinct)), distinct.unique())


def _is_ascii(cells: Strings) -> bool:
    return pc.all(pc.string_is_ascii(cells)).as_py()


def _plain_numbers(column: _Column) -> _Plain | None:
    """Numbers with no unit, and no mark that could stand between thousands."""
    values: Vector | Indices | Text
    if short := column.source.decimals:
        values, mark = _narrowed(short.values), short.mark
    elif (long := _long_numbers(column)) is not None:
        values, mark = (
            _code_or_numbers(column, long),
            "." * pc.any(pc.match_substring(column.cells, ".")).as_py(),
        )
    else:
        return None
    if mark and _may_be_grouped(column, NUMBER["," if mark == "." else "."]):
        return None
    has_fractions = not isinstance(values, Text) and values.dtype.kind == "f"
    return _Plain(values, "," if mark == "," else "." * has_fractions)


def _may_be_grouped(column: _Column, other_notation: str) -> bool:
    fits = (re.match(other_notation, cell, re.ASCII) for cell in column.source.head(HEAD_ROWS))
    return all(fits) and _all_match(column.cells, other_notation)


def _long_numbers(column: _Column) -> Vector | None:
    """Numbers with exponents or many digits, which Arrow rounds correctly."""
    if any(cell.strip("0123456789+-.eE") for cell in column.source.head(HEAD_ROWS)):
        return None
    try:
        values = column.cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return values if np.isfinite(values).all() else None


def _written_numbers(column: _Column, distinct: Strings) -> tuple[Strings, list[str]] | None:
    """The cells in ASCII digits and the decimal marks that fit them all, or None for a column of text."""
    cells = column.cells
    if not _matches(distinct[:HEAD_ROWS], DIGIT).any() and not _matches(distinct, DIGIT).any():
        return None
    if not _is_ascii(distinct):
        cells = _changed(Text(cells, distinct), lambda cell: cell.translate(PLAIN_DIGITS)).cells
    if marks := [mark for mark in NUMBER if _all_match(cells, NUMBER[mark])]:
        return cells, marks
    fits = {mark: _matches(cells, pattern) for mark, pattern in NUMBER.items()}
    is_number = fits["."] | fits[","]
    if is_number.all():
        raise column.error("table.mixed_marks", ~max(fits.values(), key=np.count_nonzero))
    if not is_number.any():
        return None
    gaps = pc.is_in(pc.utf8_lower(cells), pa.array(GAP_WORDS)).to_numpy(zero_copy_only=False)
    if 2 * is_number.sum() < len(cells) - gaps.sum():
        return None
    _refuse_spreadsheet_errors(column, distinct)
    raise column.error("table.stray_word", ~is_number)


def _decimal_mark(column: _Column, cells: Strings, evident: set[str], separator: str | None) -> str:
    """Settle whether 1,234 or 1.234 is above a thousand, by the other columns and then by the separator."""
    has_comma = _matches(cells, ",")
    if not has_comma.any():
        # A workbook's own numbers always come with a point.
        return "," if evident == {","} and separator is not None else "."
    if len(evident) == 1:
        return next(iter(evident))
    if not evident and separator == ",":
        return "."
    if not evident and separator == ";" and has_comma.all():
        return ","
    raise column.error("table.ambiguous_comma", has_comma)


def _convert(column: _Column, cells: Strings, mark: str) -> Vector:
    written = pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells.cast(pa.string())), "")[
        0
    ].as_py()
    currencies = [symbol for symbol in CURRENCIES if symbol in written]
    if len(currencies) > 1:
        raise column.error("table.mixed_units", _matches(cells, f"[{currencies[1]}]"), unit=currencies[0])
    # A percentage becomes an exponent, so that 12.3% is exactly the number 0.123.
    changes = dict.fromkeys([*currencies, " ", "'", "," if mark == "." else "."], "") | {
        mark: ".",
        "%": "e-2",
    }
    plain = cells
    for old, new in changes.items():
        if old != new and old in written:
            plain = pc.replace_substring(plain, old, new)
    values = plain.cast(pa.float64()).to_numpy()
    if "%" in written and (bare := ~_matches(cells, "%") & (values != 0)).any():
        raise column.error("table.mixed_units", bare, unit="%")
    if not np.isfinite(values).all():
        raise column.error("table.stray_word", ~np.isfinite(values))
    return values


def _narrowed(values: Vector) -> Vector | Indices:
    """Whole numbers as int64, however they were written."""
    is_whole = all(map(float.is_integer, values[:HEAD_ROWS].tolist())) and (values == np.rint(values)).all()
    return values.astype(np.int64) if is_whole and np.abs(values).max() <= _LARGEST_EXACT else values


def _code_or_numbers(column: _Column, values: Vector) -> Vector | Indices | Text:
    if pc.all(pc.ascii_is_decimal(column.cells)).as_py() and _matches(column.cells, _CODE).any():
        return _as_text(column.cells)
    # Arrow's arrays cannot be written to.
    return _narrowed(values.copy())


def _refuse_spreadsheet_errors(column: _Column, distinct: Strings) -> None:
    if _matches(distinct, _SPREADSHEET_ERROR).any():
        raise column.error("table.error_cell", _matches(column.cells, _SPREADSHEET_ERROR))


def _tidied(column: _Column, text: Text) -> Text:
    """Cells that look the same become the same: one space between words, one spelling of each accent."""
    _refuse_spreadsheet_errors(column, text.distinct)
    if _is_ascii(text.distinct) and not _matches(text.distinct, "  ").any():
        return text
    return _changed(text, lambda cell: unicodedata.normalize("NFC", _SPACES.sub(" ", cell)))
