"""Find the table among a file's rows: its heading, its body, and the titles and notes around it."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Indices
from engine.data.cells import CAPTION, is_number, is_sentence, mostly_numbers
from engine.data.column_names import UNNAMED_INDEX
from engine.data.grid import SPARE, Grid, check_size
from engine.data.splitting import SPACES
from engine.errors import InputError

SAMPLE_ROWS = 60
# An exported row may end in as many empty cells as a sheet has columns.
SPREADSHEET_COLUMNS = 16_384

_NOTE = re.compile(
    r"(notes?|(data )?sources?|注[释意]?|(数据|资料)?来源|说明|备注) ?\d?[:：]"
    r"|[*#] |\(\d+ rows\)|\[\d+ rows ",
    re.I,
)
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|合计|总计|总和|小计)[:：]?", re.I)
_TEXT_HEADING = re.compile(
    r"((\w+ )?(text|document|sentence|review|message)s?|.{0,4}(文本|文档|内容|句子|评论))", re.I
)


@dataclass(frozen=True)
class Layout:
    columns: dict[str, pa.StringArray]
    # Row numbers are those of the learner's file.
    row_numbers: Indices
    has_header: bool
    skipped_rows: list[int]
    empty_columns: list[str]


def find_table(grid: Grid, header: bool | None) -> Layout:
    if not len(grid):
        raise InputError("table.empty")
    check_size(len(grid), int(grid.filled.max()), SPARE)
    check_size(0, int(grid.lengths.max()), SPREADSHEET_COLUMNS)
    width = _usual_width(grid)
    end = _end(grid, width)
    start = _start(grid, width, end)
    top = grid.row(start)
    if grid.separator in SPACES and _is_matrix(grid, top, slice(start + 1, end)):
        header = header is not False
    elif header is None:
        header = _is_heading(top, _below(grid, start, end))
    body = slice(start + header, end)
    if body.start >= end:
        raise InputError("table.no_rows")
    if header and grid.separator in SPACES and _lacks_index_heading(grid, top, body):
        top = ["", *top]
    columns, empty = _columns(grid, top if header else [""] * len(top), body, header)
    check_size(end - body.start, len(columns))
    _refuse_other_rows(grid, columns, body, top if header else None)
    skipped = [*grid.numbers[:start].tolist(), *grid.numbers[end:].tolist()]
    return Layout(columns, grid.numbers[body], header, skipped, empty)


def _usual_width(grid: Grid) -> int:
    """The commonest number of filled cells, leaving out lone ones, which may be titles."""
    counts = np.bincount(grid.filled)[2:]
    return len(counts) + 1 - int(counts[::-1].argmax()) if counts.any() else 1


def _end(grid: Grid, width: int) -> int:
    """Where the notes under the table begin. A short row that is not plainly a note stays, to be reported."""
    end = len(grid)
    for index in range(len(grid) - 1, max(0, len(grid) - SPARE), -1):
        first = next(filter(None, grid.row(index)))
        is_short = grid.filled[index] < width
        is_remark = grid.filled[index] == 1 < width and not is_number(first)
        if _NOTE.match(first) and (is_short or grid.follows_gap(index) or grid.filled[index] > width):
            end = index
        elif not is_remark:
            break
        elif grid.follows_gap(index) and (" " in first or is_sentence(first)):
            end = index
    return end


def _below(grid: Grid, index: int, end: int) -> list[list[str]]:
    """A sample of the cells under each cell of a row."""
    rows = slice(index + 1, min(end, index + SAMPLE_ROWS))
    return [grid.column(position, rows).to_pylist() for position in range(min(grid.lengths[index], 500))]


def _over_numbers(row: list[str], below: list[list[str]]) -> list[str]:
    return [cell for cell, column in zip(row, below, strict=False) if mostly_numbers(column)]


def _start(grid: Grid, width: int, end: int) -> int:
    """The table's first row, under any title, export details or row of group names."""
    last = min(end, SPARE)
    start = next((index for index in range(last) if _may_start(grid, index, width)), 0)
    for index in range(start, min(start + 10, end - 1)):
        tops = _over_numbers(grid.row(index), _below(grid, index, end))
        if not tops or (grid.filled[index] == width and all(map(is_number, tops))):
            break
        if index > start and grid.filled[index] >= width and not any(map(is_number, tops)):
            set_apart = (
                grid.follows_gap(index) and not grid.follows_gap(index + 1) and len(set(tops)) == len(tops)
            )
            is_narrower = grid.filled[start:index].max() < width - (not grid.row(start)[0])
            if (is_narrower or set_apart) and (len(tops) > 1 or width == 1 or (is_narrower and set_apart)):
                return index
    return start


def _may_start(grid: Grid, index: int, width: int) -> bool:
    row = grid.row(index)
    if row[0].startswith("# ") and (grid.filled[index] != width or width == 1):
        return False
    if index == 0 and CAPTION.match(" ".join(row)):
        return False
    if width == 1 or any(map(is_number, row[:1])):
        return True
    if grid.filled[index] > 1 and 2 * grid.filled[index] > width:
        # A title with a comma in it is set apart from the table, or is a phrase.
        is_title = index + 1 < len(grid) and (grid.follows_gap(index + 1) or is_sentence(row[0]))
        return not (is_title and grid.filled[index] != width and _heads_next(grid, index))
    # A heading that is too short, or mostly blank, still heads the numbers right under it.
    could_head = grid.filled[index] > 1 or (width == 2 and len(row) > 1 and not row[0])
    return bool(could_head and index + 1 < len(grid) and not _heads_next(grid, index))


def _heads_next(grid: Grid, index: int) -> bool:
    """Whether a heading is still to come: the first row of full width has one's looks."""
    full = index + 1 + int(np.argmax(grid.filled[index + 1 :] >= _usual_width(grid)))
    return _is_heading(grid.row(full), _below(grid, full, len(grid)))


def _is_heading(row: list[str], below: list[list[str]]) -> bool:
    tops = _over_numbers(row, below)
    if tops:
        words = [cell for cell in tops if cell and not is_number(cell)]
        if words:
            return 2 * len(words) >= len(tops) or words[0] == row[0] or _are_serial_names(tops, below)
        return (not row[0] and not any(map(is_number, row[1:])) and any(row)) or _are_serial_names(
            tops, below
        )
    cells = [(cell, column) for cell, column in zip(row, below, strict=False) if cell]
    if all(is_number(cell) for cell, _ in cells):
        return False
    # Data share their values with other rows. A heading comes again only whole, on a later page.
    others = [other for other in zip(*below, strict=True) if list(other) != row or len(cells) < 3]
    shared = sum(
        any(other[at] == cell for other in others) for at, cell in enumerate(row[: len(below)]) if cell
    )
    if shared >= min(2, len(cells)):
        return False
    # A sentence on top of sentences is the first document.
    return not any(
        (is_sentence(cell) or (len(cells) == 1 and " " in cell))
        and not _TEXT_HEADING.fullmatch(cell)
        and 2 * sum(is_sentence(other) or " " in other for other in column) > len(column)
        and 2 * len(set(column)) > len(column)
        for cell, column in cells
    )


def _are_serial_names(tops: list[str], below: list[list[str]]) -> bool:
    """Headings that are years, or the 0, 1, 2 that pandas gives to unnamed columns."""
    names = [int(cell) for cell in tops if re.fullmatch("[0-9]{1,4}", cell)]
    if len(names) < max(2, len(tops) - 1) or names != list(range(names[0], names[0] + len(names))):
        return False
    if 1900 <= names[0] <= 2100:
        return not any(re.fullmatch(r"(19|20)\d\d", column[0]) for column in below)
    has_fractions = all("." in cell for column in below[-len(names) :] for cell in column)
    return names[0] <= 1 and (not tops[0] or has_fractions)


def _is_matrix(grid: Grid, top: list[str], body: slice) -> bool:
    """Whether the first row names the rows under it, each of which begins with its name."""
    return (
        body.stop - body.start == len(top) > 1
        and bool((grid.lengths[body] == len(top) + 1).all())
        and grid.column(0, body).to_pylist() == top
    )


def _lacks_index_heading(grid: Grid, top: list[str], body: slice) -> bool:
    """A printed data frame has row numbers with nothing above them, and a matrix has its nodes' names."""
    labels = grid.column(0, body)
    return _is_matrix(grid, top, body) or (
        bool((grid.lengths[body] == len(top) + 1).all())
        and labels[0].as_py() in ("0", "1")
        and len(labels.unique()) == len(labels)
    )


def _columns(
    grid: Grid, headings: list[str], body: slice, header: bool
) -> tuple[dict[str, pa.StringArray], list[str]]:
    """The columns that hold anything, by distinct names, and the headings of those that do not."""
    numbers, lengths = grid.numbers[body], grid.lengths[body]
    headings = [" ".join(heading.split()) for heading in headings]
    columns: dict[str, pa.StringArray] = {}
    empty, unread = [], grid.filled[body].copy()
    for position, heading in enumerate(headings):
        if not heading and not unread.any():
            continue
        cells = grid.column(position, body)
        has_text = pc.binary_length(cells).to_numpy() > 0
        unread -= has_text
        name = heading or (UNNAMED_INDEX if header and not columns else f"x{len(columns) + 1}")
        if (heading or has_text.any()) and (lengths <= position).any():
            at = (lengths <= position).argmax()
            raise InputError("table.short_row", row=int(numbers[at]), column=name, found=int(lengths[at]))
        if not has_text.any():
            empty += [heading] if heading else []
        elif header and not heading and 2 * has_text.sum() < len(cells):
            at = int(has_text.argmax())
            raise InputError(
                "table.long_row", row=int(numbers[at]), column=position + 1, value=cells[at].as_py()[:40]
            )
        else:
            columns[_distinct(name, [*columns], headings[position + 1 :])] = cells
    if unread.any():
        at = int(unread.astype(bool).argmax())
        extras = enumerate(grid.row(body.start + at), 1)
        position, value = next((place, cell) for place, cell in extras if cell and place > len(headings))
        raise InputError("table.long_row", row=int(numbers[at]), column=position, value=value[:40])
    return columns, empty


def _distinct(name: str, earlier: list[str], later: list[str]) -> str:
    if name not in earlier:
        return name
    copies = (f"{name} ({copy})" for copy in range(2, len(earlier) + len(later) + 3))
    return next(copy for copy in copies if copy not in earlier and copy not in later)


def _refuse_other_rows(
    grid: Grid, columns: dict[str, pa.StringArray], body: slice, top: list[str] | None
) -> None:
    """Totals, units and repeated headings would pass for data, or be reported as something else."""
    first = next(iter(columns.values()))
    label = next(filter(None, grid.row(body.stop - 1)))
    if (
        _TOTAL.fullmatch(label)
        and len(columns) > 1
        and pc.index(first, label).as_py() in (-1, len(first) - 1)
    ):
        raise InputError("table.total_row", row=int(grid.numbers[body.stop - 1]), value=label)
    if top is None or len(columns) == 1:
        return
    for at in np.flatnonzero(pc.equal(first, next(filter(None, top), "")))[:SPARE]:
        if grid.row(body.start + at) == top:
            raise InputError(
                "table.second_heading",
                row=int(grid.numbers[body][at]),
                column=next(iter(columns)),
                value=first[at].as_py(),
            )
    words = {}
    for name, cells in columns.items():
        if (cell := cells[0].as_py()) and mostly_numbers(cells[1:SAMPLE_ROWS].to_pylist()):
            if is_number(cell):
                return
            words[name] = cell
    if len(words) > 1:
        column, value = next(iter(words.items()))
        raise InputError(
            "table.second_heading", row=int(grid.numbers[body.start]), column=column, value=value[:40]
        )
