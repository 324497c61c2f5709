"""Split text into cells, by whichever separator makes a table of it."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.cells import CAPTION, is_number, is_sentence, mostly_numbers
from engine.data.grid import BLANKS, CELL_MARK, SPARE, Grid, as_strings, check_size, stretches, visible
from engine.data.scanning import NEWLINE, QUOTE, RETURN, as_array, enclose_cells
from engine.errors import InputError
from engine.pool import spread

SAMPLE_LINES = 200
SAMPLE_BYTES = 100_000

# A separator of one character stands for itself; a longer one is a pattern.
ANY_COMMA = "[,，]"
WIDE_SPACE = r" *\t[ \t]*|  +"
ANY_SPACE = r"[ \t]+"
MARKS = ("\t", ";", ",", "，", ANY_COMMA, "；", "|", "、")
SPACES = (WIDE_SPACE, ANY_SPACE)

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|:+= ]+$", re.MULTILINE)
_DECORATION = re.compile(r"^ *(?:```\w*|~~~|[-=_─]{3}[-=_─+ ]*) *$", re.MULTILINE)
# Searching for a line break is much faster than trying ^ at every character.
_DECORATED = re.compile("\n" + _DECORATION.pattern, re.MULTILINE)
# A point as a textbook writes it: (1, 2).
_POINT = re.compile(r"^ *[(（]([^()（）\n,，]*[,，][^()（）\n]*)[)）][,，;]? *$", re.MULTILINE)
_OTHER_FORMAT = re.compile(r'\s*(?:<[?!a-zA-Z][^>]*>\s*<|\{\s*"|\[\s*[\[{]|\{\\rtf|%PDF)')


def split_text(text: bytes, one_column: bool) -> Grid:
    """The cells of UTF-8 text. Only its head is decoded, unless the whole has to be rewritten."""
    if b"\r" in text:
        text = _with_newlines(text)
    if (shown := visible(whole := as_strings(text))) is not whole:
        text = shown[0].as_buffer().to_pybytes()
    head = _head(text)
    if _OTHER_FORMAT.match(head):
        raise InputError("table.not_a_table")
    # Lines that are no part of the table are blanked, so that the rest keep their numbers.
    if declared := _DECLARATION.match(head):
        return _split(text[len(declared[0].encode()) :], "" if one_column else declared[1])
    if not one_column and "|" in head and _MARKDOWN_RULE.search(head):
        return _split_markdown(text.decode())
    if _DECORATED.search(f"\n{head}"):
        head = _head(text := _DECORATION.sub("", text.decode()).encode())
    if one_column:
        return _split(text, "")
    if all(map(_POINT.fullmatch, (lines := _sample(head))[1:] or [""])):
        lines = _sample(_head(text := _POINT.sub(r"\1", text.decode()).encode()))
    return _split(text, _find_separator(lines))


def _with_newlines(text: bytes) -> bytes:
    # Deleting a byte is twenty times faster than replacing a pair, and does for what Windows writes.
    if ((as_array(text)[:-1] == RETURN) & (as_array(text)[1:] != NEWLINE)).any():
        return re.sub(rb"\r(?:\r?\n)?", b"\n", text)
    return text.replace(b"\r", b"")


def _head(text: bytes) -> str:
    # The cut may fall inside a character.
    return text[:SAMPLE_BYTES].decode(errors="ignore")


def _sample(head: str) -> list[str]:
    lines = [line for line in head.split("\n") if line.strip()][:SAMPLE_LINES]
    return lines[1:] if lines and CAPTION.match(lines[0]) else lines


def _split_markdown(text: str) -> Grid:
    lines = _DECORATION.sub("", _MARKDOWN_RULE.sub("", text)).split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if line]
    check_size(len(numbers), 0, SPARE)
    inner = [re.sub(r"^\||(?<!\\)\|$", "", lines[number - 1].strip()) for number in numbers]
    marked = pa.array(
        [line.replace("|", CELL_MARK).replace("\\" + CELL_MARK, "|") for line in inner], pa.string()
    )
    rows = pc.split_pattern(marked, CELL_MARK)
    cells = pc.replace_substring_regex(rows.values, r"^ *(?:\*\*(.+)\*\*|`(.+)`) *$", r"\1\2")
    return Grid.of_rows(pa.ListArray.from_arrays(rows.offsets, cells), numbers, "|")


def _with_one_mark(text: str, separator: str) -> tuple[str, str]:
    """Rewrite a separator that is a pattern as one character, outside quotes."""
    if len(separator) == 1:
        return text, separator
    if separator in SPACES:
        text = "\n".join(line.strip() for line in text.split("\n"))
    if separator and '"' in text:
        text = re.sub(f'("[^"\n]*")|{separator}', lambda found: found[1] or CELL_MARK, text)
    elif separator:
        text = pc.replace_substring_regex(text, separator, CELL_MARK).as_py()
    return text, CELL_MARK


def _split(text: bytes, separator: str) -> Grid:
    mark = separator
    if len(separator) != 1:
        marked, mark = _with_one_mark(text.decode(), separator)
        text = marked.encode()
    plain, byte = (
        (text, mark) if mark.isascii() else (text.replace(mark.encode(), CELL_MARK.encode()), CELL_MARK)
    )
    if b'"' in text:
        if _quotes_are_needless(plain, ord(byte)):
            return Grid(plain, separator, byte, blanks=BLANKS + '"')
        try:
            return _split_quoted(text.decode(), mark, separator)
        except InputError as error:
            # Lines and tab-separated cells often hold quotation marks as plain text.
            if error.cause != "table.open_quote" or separator not in ("", "\t"):
                raise
    return Grid(plain, separator, byte)


def _quotes_are_needless(text: bytes, mark: int) -> bool:
    """Whether all quotes enclose whole cells that would split the same without them, which is faster."""
    parts = [as_array(text)[part] for part in stretches(text)]
    return all(spread(lambda part: enclose_cells(part, np.flatnonzero(part == QUOTE), mark), parts))


def _split_quoted(text: str, mark: str, separator: str) -> Grid:
    if '" ' in text:
        text = re.sub(f'(?<=[^"{re.escape(mark)}\n]") +(?={re.escape(mark)}|\n|$)', "", text)
    cells: list[str] = []
    offsets, numbers = [0], []
    # Rows are counted as a spreadsheet shows them: a cell with line breaks is still one row.
    number = 0
    try:
        for number, row in enumerate(
            csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True), 1
        ):
            if any(row):
                cells += row
                offsets.append(len(cells))
                numbers.append(number)
                check_size(len(numbers), 0, SPARE)
    except csv.Error:
        raise InputError("table.open_quote", row=number + 1) from None
    # `_with_one_mark` cannot see that a cell of several lines is quoted, so its marks are undone here.
    texts = pc.replace_substring(pa.array(cells, pa.string()), CELL_MARK, " " if separator in SPACES else ",")
    return Grid.of_rows(pa.ListArray.from_arrays(offsets, texts), numbers, separator)


def _find_separator(lines: list[str]) -> str:
    """The separator that gives most rows the same width, or "" for a single column."""
    sample = "\n".join(lines)
    groups: list[tuple[str, ...]] = [MARKS, SPACES]
    if "," in sample and not re.search(r"(?<!\d),|,(?!\d)", sample):
        # Every comma is between digits, so it may be part of a number.
        groups = [tuple(mark for mark in MARKS if "," not in mark), SPACES]
        if not _is_column_of_numbers(lines):
            groups.append((",",))
    for group in groups:
        shares = {separator: _regularity(sample, separator) for separator in group}
        best = max(shares, key=shares.__getitem__)
        if shares[best]:
            return best
    return ""


def _is_column_of_numbers(lines: list[str]) -> bool:
    """Whether lines such as 0,5 are numbers under one heading, and not pairs."""
    values = [line.strip(' "') for line in lines[1:]]
    if "," in lines[0] or not all(map(is_number, values)):
        return False
    if all(re.fullmatch(r"-?[1-9]\d*,[1-9]\d*", line.strip()) for line in lines[1:]):
        raise InputError("table.pairs_or_decimals", value=values[0])
    return True


def _regularity(sample: str, separator: str) -> float:
    """The share of rows that have the usual width, or 0 if this separator gives no table."""
    if separator == ANY_COMMA and "，" not in sample:
        return 0
    text, mark = _with_one_mark(sample, separator)
    if mark not in text:
        return 0
    rows = list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or widths.total() < (1 if len(rows[0]) > 1 else 2):
        return 0
    width, count = widths.most_common(1)[0]
    regular = [row for row in rows if len(row) == width]
    has_numbers = count > 1 and any(
        mostly_numbers([row[j].strip() for row in regular[1:]]) for j in range(width)
    )
    under_titles = list(dropwhile(lambda row: len(row) < 2, rows))
    # Titles and notes may outnumber the rows of a short table.
    is_plain = count > 2 and separator not in SPACES and (has_numbers or count == len(under_titles))
    if 2 * widths.total() < len(rows) and not is_plain:
        return 0
    # Sentences have these separators too, so the cells must also look like a table's.
    in_prose = separator in (ANY_SPACE, "，", ANY_COMMA, "；", "、") or (
        separator in (",", ";") and text.count(mark) == text.count(mark + " ")
    )
    if in_prose and not (has_numbers and (separator != ANY_SPACE or 2 * count >= len(rows))):
        rows, regular = ([[cell.strip() for cell in row] for row in part] for part in (rows, regular))
        is_even = separator != ANY_SPACE and widths.total() == len(rows)
        has_categories = 3 * count >= 2 * len(rows) and (
            _heads_categories(regular) or _heads_unevenly(rows[0], regular)
        )
        if not (has_categories or all(map(is_number, rows[-1])) or (is_even and not _are_clauses(regular))):
            return 0
    return count / len(under_titles)


def _heads_categories(rows: list[list[str]]) -> bool:
    """Whether the first row's words come up nowhere else, above a column whose values repeat."""
    heading, *body = rows
    # The last name is let off: a target may share its name with a class, as Play does.
    is_apart = len(set(heading)) == len(heading) and all(set(heading[:-1]).isdisjoint(row) for row in body)
    return is_apart and any(len(set(column)) < len(column) for column in zip(*body, strict=True))


def _heads_unevenly(heading: list[str], body: list[list[str]]) -> bool:
    """Whether a name of two words, such as Play Tennis, is all that keeps this from being a table."""
    varied = sum(2 * len(set(column)) > len(column) for column in zip(*body, strict=True))
    return (
        len(heading) > len(body[0]) > 2 and varied <= 1 and all(set(heading).isdisjoint(row) for row in body)
    )


def _are_clauses(rows: list[list[str]]) -> bool:
    return any(map(is_sentence, rows[0])) or any(all(map(is_sentence, row)) for row in rows)
