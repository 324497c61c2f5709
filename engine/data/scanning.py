"""The loops over a table's UTF-8 bytes. Cell k lies from `bounds[k]` up to the mark before `bounds[k + 1]`.

Places are unsigned, which spares each access Numba's check for a negative index.
"""

from typing import TypeAlias

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix
from engine.compiling import kernel

Bytes: TypeAlias = NDArray[np.uint8]
Bounds: TypeAlias = NDArray[np.uint32]
Flags: TypeAlias = NDArray[np.bool_]

TAB, NEWLINE, RETURN, SPACE, QUOTE, PLUS, MINUS, POINT, COMMA, ZERO = b'\t\n\r "+-.,0'
# The marks in a column add up as bits, so one that has both counts as no column of short decimals.
HAS_POINT, HAS_COMMA, OTHER = 1, 2, 3
# Up to here, both a number's digits and its power of ten are exact floats, so their quotient is rounded once.
MOST_DIGITS = 15
POWERS_OF_TEN = 10.0 ** np.arange(MOST_DIGITS + 1)
ONE, BLOCK = np.uint64(1), np.uint64(64)


def as_array(text: bytes | memoryview) -> Bytes:
    return np.frombuffer(text, np.uint8)


@kernel
def may_hide(text: Bytes) -> bool:
    """Whether there is a control code, or a byte that begins an invisible mark or an odd space."""
    found = False
    for i in range(len(text)):
        byte = text[i]
        found |= (byte < SPACE) & (byte != TAB) & (byte != NEWLINE)
        found |= (byte == 0xC2) | (byte == 0xE2) | (byte == 0xE3) | (byte == 0xEF)
    return found


@kernel
def enclose_cells(text: Bytes, quotes: Indices, mark: int) -> bool:
    """Whether each pair of the quotes at these places has a mark on either side and none between."""
    for pair in range(len(quotes) // 2):
        opening, closing = quotes[2 * pair], quotes[2 * pair + 1]
        for i in range(opening - 1, closing + 2):
            parts_cells = i < 0 or i == len(text) or text[i] == mark or text[i] == NEWLINE
            if parts_cells == (opening <= i <= closing):
                return False
    return len(quotes) % 2 == 0


@kernel
def count_marks(text: Bytes, mark: int, row_mark: int) -> tuple[int, int]:
    """How many cells end in this text, and how many rows."""
    marks = rows = 0
    for i in range(len(text)):
        marks += text[i] == np.uint8(mark)
        rows += text[i] == np.uint8(row_mark)
    return marks + rows, rows


@kernel
def find_ends(text: Bytes, start: int, stop: int, mark: int, row_mark: int, ends: Bounds) -> None:
    """The place after each mark in a stretch of whole rows."""
    k = uint64(0)
    for base in range(uint64(start), uint64(stop), BLOCK):
        # One bit for each byte: comparing a whole block at once is faster than a branch at every byte.
        bits = uint64(0)
        for i in range(uint64(min(BLOCK, uint64(stop) - base))):
            byte = text[uint64(base) + i]
            bits |= uint64((byte == np.uint8(mark)) | (byte == np.uint8(row_mark))) << i
        while bits:
            ends[k] = base + trailing_zeros(bits) + ONE  # type: ignore[call-arg]
            bits &= bits - ONE
            k += ONE


@kernel(forceinline=True)
def _trimmed(text: Bytes, bounds: Bounds, blank: Flags, cell: int) -> tuple[int, int]:
    start, stop = uint64(bounds[uint64(cell)]), uint64(bounds[uint64(cell) + ONE]) - ONE
    while start < stop and blank[text[start]]:
        start += ONE
    while start < stop and blank[text[stop - ONE]]:
        stop -= ONE
    return start, stop


@kernel
def find_rows(
    text: Bytes, bounds: Bounds, blank: Flags, row_mark: int, has_text: Flags, rows: Indices
) -> int:
    """Flag the cells that hold anything, and count the rows that do, until `rows` is full.

    Each of those gets a line of `rows`: its index, its first cell, its length and its filled cells.
    """
    kept = index = first = filled = 0
    for cell in range(len(has_text)):
        start, stop = _trimmed(text, bounds, blank, cell)
        has_text[cell] = start < stop
        filled += start < stop
        if text[uint64(bounds[cell + 1]) - ONE] == row_mark:
            rows[kept] = index, first, cell + 1 - first, filled
            kept, index, first, filled = kept + (filled > 0), index + 1, cell + 1, 0
            if kept == len(rows):
                break
    return kept


@kernel
def count_by_position(has_text: Flags, firsts: Indices, lengths: Indices) -> Indices:
    """For each position in a row, how many of these rows hold anything there."""
    counts = np.zeros(lengths.max(), np.int64)
    for row in range(len(firsts)):
        for position in range(uint64(lengths[row])):
            counts[position] += has_text[uint64(firsts[row]) + position]
    return counts


@kernel
def copy_cells(
    text: Bytes, bounds: Bounds, blank: Flags, firsts: Indices, position: int
) -> tuple[Indices, Bytes]:
    """One cell of each row, end to end, and where each begins: the layout of an Arrow array."""
    room = 0
    for first in firsts:
        room += bounds[first + position + 1] - bounds[first + position]
    offsets, copy, size = np.zeros(len(firsts) + 1, np.int64), np.empty(room, np.uint8), uint64(0)
    for row in range(len(firsts)):
        start, stop = _trimmed(text, bounds, blank, firsts[row] + position)
        for i in range(start, stop):
            copy[size] = text[i]
            size += ONE
        offsets[row + 1] = size
    return offsets, copy


@kernel(forceinline=True)
def _decimal(text: Bytes, start: int, stop: int) -> tuple[float, int]:
    """A short decimal such as -12.5 or 0,25, and which mark it has. Codes such as 007 are `OTHER`."""
    is_negative = text[start] == MINUS
    start += uint64(is_negative | (text[start] == PLUS))
    digits, mark_at, mark = 0, stop, 0
    for i in range(start, stop):
        digit = np.uint8(text[i] - ZERO)
        if digit < 10:
            digits = 10 * digits + int(digit)
        elif not mark and (text[i] == POINT or text[i] == COMMA):
            mark_at, mark = i, HAS_POINT if text[i] == POINT else HAS_COMMA
        else:
            return 0.0, OTHER
    marks = uint64(mark > 0)
    is_padded = (mark_at - start > ONE) & (text[start] == ZERO)
    if is_padded or not 0 < stop - start - marks <= MOST_DIGITS:
        return 0.0, OTHER
    return (1.0 - 2.0 * is_negative) * digits / POWERS_OF_TEN[stop - mark_at - marks], mark


@kernel
def read_decimals(
    text: Bytes,
    bounds: Bounds,
    blank: Flags,
    firsts: Indices,
    positions: Indices,
    values: Matrix,
    start: int,
    stop: int,
) -> Indices:
    """Fill `values[:, start:stop]`, one line for each position, and give the marks that each has."""
    marks = np.zeros(len(positions), np.int64)
    for row in range(uint64(start), uint64(stop)):
        for j in range(len(positions)):
            if marks[j] != OTHER:
                begin, end = _trimmed(text, bounds, blank, firsts[row] + positions[j])
                values[j, row], mark = _decimal(text, begin, end)
                marks[j] |= mark
    return marks
