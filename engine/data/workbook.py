"""Read an Excel workbook's cells, after making sure that they fit in memory."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Sequence

import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine.data.dataset import MAX_COLUMNS, MAX_ROWS
from engine.data.grid import MAX_CELLS, SPARE, Grid, check_size, visible
from engine.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_MB = 150
# Each cell gets its own copy of a shared string.
MAX_COPIED_BYTES = 10**9

# A cell with content beyond column Z or row 9,999. Any range short of that is small.
_FAR_CELL = re.compile(
    rb"""c\s(?:[^<>]*\s)?r=["'](?:([A-Za-z]{2,9})(\d{1,12})|([A-Za-z])(\d{5,12}))["'][^<>]*(?<!/)>"""
)
# A quick look that spares the usual sheet a loop over its cells: two letters, or a row from 200,000 on.
_MAY_BE_FAR = re.compile(rb"""r=["'][A-Za-z](?:[A-Za-z]+\d|[2-9]\d{5}|\d{7})""")
_UNADDRESSED_CELL = re.compile(rb"<c(?! r=)(?:>|\s(?![^<>]*\br=))")
_ROW_NUMBER = re.compile(rb"""row\s[^<>]*?\br=["'](\d{1,12})""")


def read_sheet(content: bytes, sheet: str | None) -> tuple[Grid, str | None]:
    """The sheet that is named, or else the only one that holds a table, and its name if there are others."""
    try:
        if content.startswith(ZIP_SIGNATURE):
            _check_archive(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            about.name
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        ]
        if sheet is not None and sheet not in names:
            raise InputError("table.unknown_sheet", sheet=sheet, names=", ".join(names), sheets=names)
        name = sheet or _only_table(book, names)
        return _grid(book, name), name if len(names) > 1 else None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError("table.bad_workbook") from None


def _check_archive(content: bytes) -> None:
    """Calamine lays out a sheet's whole rectangle at once, and ends the process if that is too large."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 2**20:
            raise InputError("table.unpacked_limit", limit=MAX_UNPACKED_MB)
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("table.not_a_table")
        longest_string = string_cells = 0
        for member in members:
            xml = archive.read(member)
            if member.filename.casefold().endswith("sharedstrings.xml"):
                longest_string = max(map(len, xml.split(b"si>")))
            elif b"sheetData" in xml:
                string_cells += xml.count(b't="s"')
                _check_extent(xml)
    if longest_string * string_cells > MAX_COPIED_BYTES:
        raise InputError("table.unpacked_limit", limit=MAX_UNPACKED_MB)


def _check_extent(xml: bytes) -> None:
    rows = columns = 1
    widths: dict[bytes, int] = {}
    for cell in _FAR_CELL.finditer(xml) if _MAY_BE_FAR.search(xml) else ():
        letters, row = cell[1] or cell[3], int(cell[2] or cell[4])
        if row > rows or letters not in widths:
            widths[letters] = sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1]))
            rows, columns = max(rows, row), max(columns, widths[letters])
            _check_rectangle(rows, columns)
    if _UNADDRESSED_CELL.search(xml):
        # Such a cell follows the one before it, in the row that encloses it.
        lines = xml.split(b"</row>")
        rows = max(rows, len(lines), *map(int, _ROW_NUMBER.findall(xml)))
        _check_rectangle(rows, columns + max(line.count(b"<c") for line in lines))


def _check_rectangle(rows: int, columns: int) -> None:
    if rows > MAX_ROWS + SPARE or columns > MAX_COLUMNS + SPARE or rows * columns > MAX_CELLS:
        raise InputError("table.far_cell", row=rows, column=columns, rows=MAX_ROWS, columns=MAX_COLUMNS)


def _only_table(book: CalamineWorkbook, names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    ranks = {name: _promise(book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
    best = max(ranks.values(), default=0)
    if not best:
        raise InputError("table.empty")
    tables = [name for name in names if ranks[name] == best]
    if len(tables) > 1:
        raise InputError("table.several_sheets", names=", ".join(tables), sheets=tables)
    return tables[0]


def _promise(sheet: CalamineSheet) -> int:
    """0 for an empty sheet, 1 for a line or a column of words, as on a cover, and 2 for a table."""
    if sheet.height < 2:
        return sheet.height
    return (
        2 if sheet.width > 1 or any(isinstance(row[0], float) for row in sheet.to_python(nrows=SPARE)) else 1
    )


def _grid(book: CalamineWorkbook, name: str) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end is None:
        raise InputError("table.empty")
    check_size(sheet.height, sheet.width, SPARE)
    cells: list[str] = []
    offsets, numbers = [0], []
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for number, row in enumerate(rows, 1):
        if row.count("") < len(row):
            cells += map(_shown, row)
            offsets.append(len(cells))
            numbers.append(number)
    return Grid(pa.ListArray.from_arrays(offsets, visible(cells)), numbers, None)


def _shown(value: object) -> str:
    """A cell as Excel would write it in a text file, with dates in ISO order."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
