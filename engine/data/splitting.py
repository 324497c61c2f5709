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
from engine.data.grid import SPARE, Grid, check_size, has_unseen, visible
from engine.errors import InputError

SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 100_000

# A separator of one character stands for itself; a longer one is a pattern.
ANY_COMMA = "[,，]"
WIDE_SPACE = r" *\t[ \t]*|  +"
ANY_SPACE = r"[ \t]+"
MARKS = ("\t", ";", ",", "，", ANY_COMMA, "；", "|", "、")
SPACES = (WIDE_SPACE, ANY_SPACE)

# Stands in for a separator. No text holds it once control codes are gone.
_MARK = "\x1f"

# Only a quotation that opens a cell may run over several lines.
_QUOTED = r'"[^"\n]*"|(?<![^\s,，])"[^"]*"'
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|:+= ]+$", re.MULTILINE)
_DECORATION = re.compile(r"^ *(?:```\w*|~~~|[-=_─]{3}[-=_─+ ]*) *$", re.MULTILINE)
# A point as a textbook writes it: (1, 2).
_POINT = re.compile(r"^ *[(（]([^()（）\n,，]*[,，][^()（）\n]*)[)）][,，;]? *$", re.MULTILINE)
_OTHER_FORMAT = re.compile(r'\s*(?:<[?!a-zA-Z][^>]*>\s*<|\{\s*"|\[\s*[\[{]|\{\\rtf|%PDF)')


def split_text(text: str, one_column: bool) -> Grid:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if has_unseen(text):
        text = visible([text])[0].as_py()
    if _OTHER_FORMAT.match(text):
        raise InputError("table.not_a_table")
    # Lines that are no part of the table are blanked, so that the rest keep their numbers.
    if declared := _DECLARATION.match(text):
        return _split(text[declared.end() :], "" if one_column else declared[1])
    if not one_column and _MARKDOWN_RULE.search(text, 0, SAMPLE_CHARACTERS):
        return _split_markdown(text)
    if _DECORATION.search(text, 0, SAMPLE_CHARACTERS):
        text = _DECORATION.sub("", text)
    if one_column:
        return _split(text, "")
    if all(map(_POINT.fullmatch, _sample(text)[1:] or [""])):
        text = _POINT.sub(r"\1", text)
    return _split(text, _find_separator(_sample(text)))


def _sample(text: str) -> list[str]:
    lines = [line for line in text[:SAMPLE_CHARACTERS].split("\n") if line.strip()][:SAMPLE_LINES]
    return lines[1:] if lines and CAPTION.match(lines[0]) else lines


def _split_markdown(text: str) -> Grid:
    lines = _DECORATION.sub("", _MARKDOWN_RULE.sub("", text)).split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if line]
    check_size(len(numbers), 0, SPARE)
    inner = [re.sub(r"^\||(?<!\\)\|$", "", lines[number - 1].strip()) for number in numbers]
    marked = pa.array([line.replace("|", _MARK).replace("\\" + _MARK, "|") for line in inner], pa.string())
    rows = pc.split_pattern(marked, _MARK)
    cells = pc.replace_substring_regex(rows.values, r"^ *(?:\*\*(.+)\*\*|`(.+)`) *$", r"\1\2")
    return Grid(pa.ListArray.from_arrays(rows.offsets, cells), numbers, "|")


def _with_one_mark(text: str, separator: str) -> tuple[str, str]:
    """Rewrite a separator that is a pattern as one character, outside quotes."""
    if len(separator) == 1:
        return text, separator
    if separator in SPACES:
        text = "\n".join(line.strip() for line in text.split("\n"))
    if separator and '"' in text:
        text = re.sub(f"({_QUOTED})|{separator}", lambda found: found[1] or _MARK, text)
    elif separator:
        text = pc.replace_substring_regex(text, separator, _MARK).as_py()
    return text, _MARK


def _split(text: str, separator: str) -> Grid:
    text, mark = _with_one_mark(text, separator)
    if '"' in text and _quotes_are_needless(text, mark):
        text = text.replace('"', "")
    lines = pc.split_pattern(pa.array([text]), "\n").values
    # A quoted cell may span lines, so only the other lines prove that there are too many rows.
    if '"' not in text:
        check_size(int(np.count_nonzero(pc.binary_length(pc.utf8_trim(lines, mark + " ")))), 0, SPARE)
    else:
        try:
            return _split_quoted(text, mark, separator)
        except InputError as error:
            # Lines and tab-separated cells often hold quotation marks as plain text.
            if error.cause != "table.open_quote" or separator not in ("", "\t"):
                raise
    return Grid(pc.split_pattern(lines, mark), np.arange(1, len(lines) + 1), separator)


def _quotes_are_needless(text: str, mark: str) -> bool:
    """Whether all quotes enclose whole cells that would split the same without them, which is faster."""
    plain = f'[^"\\x{{{ord(mark):x}}}\n]*'
    cell = f'(?:"{plain}"|{plain})'
    return pc.match_substring_regex(text, f"^(?:{cell}[\\x{{{ord(mark):x}}}\n])*{cell}$").as_py()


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
    return Grid(pa.ListArray.from_arrays(offsets, pa.array(cells, pa.string())), numbers, separator)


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
    rows = [
        [cell.strip() for cell in row]
        for row in csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
    ]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or widths.total() < (1 if len(rows[0]) > 1 else 2):
        return 0
    width, count = widths.most_common(1)[0]
    regular = [row for row in rows if len(row) == width]
    has_numbers = count > 1 and any(mostly_numbers(column) for column in zip(*regular[1:], strict=True))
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
