"""Turn columns of text into numbers or categories, and refuse those that are partly each."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Indices, Labels, Vector
from engine.data.cells import CURRENCIES, DIGIT, GAP_WORDS, NUMBER, PLAIN_DIGITS
from engine.data.layout import Layout
from engine.errors import InputError
from engine.pool import spread

_SPREADSHEET_ERROR = r"^#(N/A|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|NAME\?|#{3,})$"
# 007 and an 18-digit card number are codes: as numbers they would lose digits.
_CODE = r"^(0\d+|\d{17,})$"
_LARGEST_EXACT = 2**53
ROWS_PER_THREAD = 5000


@dataclass(frozen=True)
class _Column:
    name: str
    cells: pa.StringArray
    row_numbers: Indices

    @cached_property
    def distinct(self) -> pa.StringArray:
        """Categories repeat, so checks that only need to see each value once start here."""
        return self.cells.unique()

    def error(self, cause: str, where: Labels, **details: object) -> InputError:
        """An error about the first cell at which `where` is true."""
        at = int(where.argmax())
        value = self.cells[at].as_py()[:40]
        return InputError(cause, row=int(self.row_numbers[at]), column=self.name, value=value, **details)


def type_columns(
    layout: Layout, text_columns: Collection[str], decimal: str | None, separator: str | None
) -> dict[str, Any]:
    """Each column as int64, float64 or Arrow strings."""
    _refuse_empty_cells(layout)
    typed: dict[str, Any] = {}
    # Columns that need the table's decimal mark, with the marks under which all their cells are numbers.
    pending: list[tuple[_Column, pa.StringArray, list[str]]] = []
    plain = _each(_plain_numbers, [*layout.columns.values()], len(layout.row_numbers))
    for (name, cells), values in zip(layout.columns.items(), plain, strict=True):
        column = _Column(name, cells, layout.row_numbers)
        if name in text_columns:
            typed[name] = _text(column)
        elif values is not None and not _may_be_grouped(cells):
            typed[name] = _narrowed(column, values)
        elif (written := _written_numbers(column)) is not None:
            typed[name] = None
            pending.append((column, *written))
        else:
            typed[name] = _text(column)
    evident = {marks[0] for _, _, marks in pending if len(marks) == 1}
    if any(isinstance(values, np.ndarray) and values.dtype.kind == "f" for values in typed.values()):
        evident.add(".")
    for column, cells, marks in pending:
        mark = marks[0] if len(marks) == 1 else decimal or _decimal_mark(column, cells, evident, separator)
        typed[column.name] = _narrowed(column, _convert(column, cells, mark))
    return typed


def _each(task: Callable[[Any], Any], columns: list[Any], rows: int) -> list[Any]:
    """Arrow lets go of the GIL, so long columns are worth sharing between threads."""
    return spread(task, columns) if rows >= 2 * ROWS_PER_THREAD else [*map(task, columns)]


def _refuse_empty_cells(layout: Layout) -> None:
    empty = np.array([pc.binary_length(cells).to_numpy() == 0 for cells in layout.columns.values()])
    if empty.any():
        at = empty.any(axis=0).argmax()
        name = list(layout.columns)[empty[:, at].argmax()]
        raise InputError(
            "table.missing", row=int(layout.row_numbers[at]), column=name, count=int(empty.sum())
        )


def _matches(cells: pa.StringArray, pattern: str) -> Labels:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _first_match(cells: pa.StringArray, pattern: str) -> bool:
    """A look at the first few cells. Arrow compiles a pattern at every call, and Python only once."""
    return all(re.match(pattern, cell, re.ASCII) for cell in cells[:8].to_pylist())


def _all_match(cells: pa.StringArray, pattern: str) -> bool:
    return _first_match(cells, pattern) and bool(_matches(cells, pattern).all())


def _map_distinct(cells: pa.StringArray, change: Callable[[str], str]) -> pa.StringArray:
    encoded = cells.dictionary_encode()
    return pa.array(map(change, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def _is_ascii(cells: pa.StringArray) -> bool:
    return pc.all(pc.string_is_ascii(cells)).as_py()


def _plain_numbers(cells: pa.StringArray) -> Vector | None:
    try:
        # Arrow goes on past a failure, and slowly, so the first cells are tried alone.
        cells[:50].cast(pa.float64())
        values = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return values if np.isfinite(values).all() else None


def _may_be_grouped(cells: pa.StringArray) -> bool:
    """Whether a column has points, and every one of them could stand between thousands."""
    return (
        _first_match(cells, NUMBER[","])
        and pc.any(pc.match_substring(cells, ".")).as_py()
        and _all_match(cells, NUMBER[","])
    )


def _written_numbers(column: _Column) -> tuple[pa.StringArray, list[str]] | None:
    """The cells in ASCII digits and the decimal marks that fit them all, or None for a column of text."""
    cells = column.cells
    if not _matches(cells[:50], DIGIT).any() and not _matches(column.distinct, DIGIT).any():
        return None
    if not _is_ascii(cells):
        cells = _map_distinct(cells, lambda cell: cell.translate(PLAIN_DIGITS))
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
    _refuse_spreadsheet_errors(column)
    raise column.error("table.stray_word", ~is_number)


def _decimal_mark(column: _Column, cells: pa.StringArray, evident: set[str], separator: str | None) -> str:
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


def _convert(column: _Column, cells: pa.StringArray, mark: str) -> Vector:
    written = pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), "")[0].as_py()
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


def _narrowed(column: _Column, values: Vector) -> Any:
    """Whole numbers as int64, however they were written, and codes as text."""
    if (values != np.rint(values)).any():
        return values
    if _matches(column.cells, _CODE).any() and pc.all(pc.ascii_is_decimal(column.cells)).as_py():
        return column.cells
    return values.astype(np.int64) if np.abs(values).max() <= _LARGEST_EXACT else values


def _refuse_spreadsheet_errors(column: _Column) -> None:
    if _matches(column.distinct, _SPREADSHEET_ERROR).any():
        raise column.error("table.error_cell", _matches(column.cells, _SPREADSHEET_ERROR))


def _text(column: _Column) -> pa.StringArray:
    """Cells that look the same become the same: one space between words, one spelling of each accent."""
    _refuse_spreadsheet_errors(column)
    if _is_ascii(column.distinct) and not _matches(column.distinct, "  ").any():
        return column.cells
    values = column.distinct.to_pylist()
    return column.cells if values == [*map(_tidy, values)] else _map_distinct(column.cells, _tidy)


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", re.sub("  +", " ", cell))
