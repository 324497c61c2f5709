"""Read a learner's table from the bytes of a file or of pasted text."""

import unicodedata
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.checks import one_of
from engine.data.column_types import type_columns
from engine.data.decoding import CODE_PAGES, UNICODE, decode, guess_encoding
from engine.data.layout import Layout, find_table
from engine.data.splitting import split_text
from engine.data.workbook import SIGNATURES, read_sheet
from engine.errors import InputError

MAX_MB = 20
MAX_BYTES = MAX_MB * 2**20
# With more distinct values, a column holds names or documents, where look-alikes are no slip.
MOST_CATEGORIES = 100


def read_table(
    content: bytes,
    filename: str,
    *,
    text_columns: Collection[str] = (),
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    one_column: bool = False,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A table with no cell missing, whose columns have distinct names and hold int64, float64 or str.

    The format is told from the content, since file names often mislead. The options settle what the
    file leaves open: columns to keep as text, whether the first row names the columns, the decimal
    mark of 1,234, the sheet of a workbook, whether each line of text is a single cell, and its encoding.

    `attrs["notes"]` lists what was left out or assumed, each as plain text by language.
    `attrs["header"]` says whether the first row was taken for names, and `attrs["encoding"]` how
    text was read.
    """
    if len(content) > MAX_BYTES:
        raise InputError("table.size_limit", filename=filename, limit=MAX_MB)
    if decimal is not None:
        one_of(decimal, "decimal", (".", ","))
    if encoding is not None:
        one_of(encoding, "encoding", ("ascii", *UNICODE, *CODE_PAGES))
    guessed = None
    if content.startswith(SIGNATURES):
        (grid, sheet), encoding = read_sheet(content, sheet), None
    else:
        if encoding is None:
            encoding = guessed = guess_encoding(content)
        grid, sheet = split_text(decode(content, encoding), one_column), None
    layout = find_table(grid, header)
    columns = type_columns(layout, text_columns, decimal, grid.separator)
    frame = pd.DataFrame(
        {
            name: pd.array(cells, "str") if isinstance(cells, pa.Array) else cells
            for name, cells in columns.items()
        },
    )
    notes = [
        {lang: note.message(lang) for lang in ("en", "zh")}
        for note in _notes(layout, columns, sheet, guessed)
    ]
    frame.attrs = {"notes": notes, "header": layout.has_header, "encoding": encoding}
    return frame


def _notes(
    layout: Layout, columns: dict[str, Any], sheet: str | None, guessed: str | None
) -> Iterator[InputError]:
    """What the learner should check in the preview, worded like errors but never raised."""
    if guessed in CODE_PAGES:
        yield InputError("table.note_encoding", encoding=CODE_PAGES[guessed])
    if sheet is not None:
        yield InputError("table.note_sheet", sheet=sheet)
    # In a single column, an empty row and a missing cell look the same.
    if len(columns) == 1 and (gaps := np.diff(layout.row_numbers) > 1).any():
        yield InputError("table.note_gap", row=layout.row_numbers[gaps.argmax()])
    if not layout.has_header:
        yield InputError("table.note_no_header")
        is_text = [isinstance(cells, pa.Array) for cells in columns.values()]
        if is_text[0] and not any(is_text[1:]) and len(columns) > len(layout.row_numbers) + 1:
            yield InputError("table.note_sideways")
    if layout.skipped_rows:
        yield InputError("table.note_skipped_rows", rows=", ".join(map(str, layout.skipped_rows)))
    if layout.empty_columns:
        yield InputError("table.note_empty_columns", names=", ".join(layout.empty_columns))
    for name, cells in columns.items():
        if isinstance(cells, pa.Array) and len(values := cells.unique()) <= MOST_CATEGORIES:
            spellings: dict[str, str] = {}
            for value in values.to_pylist():
                first = spellings.setdefault(
                    unicodedata.normalize("NFKC", value).casefold().rstrip(".。"), value
                )
                if first != value:
                    yield InputError(
                        "table.note_look_alikes", column=name, first=first[:40], second=value[:40]
                    )
                    break
