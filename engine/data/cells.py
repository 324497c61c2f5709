"""What the text of a cell looks like: a number in either notation, a gap or a sentence."""

import re
from collections.abc import Sequence

# Not NFKC, which would turn 2² into 22.
PLAIN_DIGITS = str.maketrans("０１２３４５６７８９．。，％＋－−–‐‑﹣＄￥’", "0123456789..,%+------$¥'")
CURRENCIES = "$€£¥₹"
GAP_WORDS = frozenset(
    {"na", "n/a", "n.a.", "nan", "null", "none", "nil", "?", "-", "--", "—", ".", "/", "无", "缺失"}
)


def _number_pattern(point: str, group: str) -> str:
    # Groups of two are Indian lakhs and crores.
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    digits = rf"(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)"
    money = f"[{CURRENCIES}]"
    return rf"^(?:[-+]?{digits}(?:[eE][-+]?\d+| ?%| ?{money})?|(?:[-+]?{money} ?|{money} ?-){digits})$"


# By decimal mark. Python and Arrow read these patterns alike.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_ANY_NUMBER = re.compile("|".join(NUMBER.values()), re.ASCII)
DIGIT = "[0-9０-９]"
_DIGIT = re.compile(DIGIT)
CAPTION = re.compile(r"(table|tab\.|表) ?\d+([.-]\d+)*\b", re.IGNORECASE | re.ASCII)
_WORD = re.compile(r"[\u4e00-\u9fff]{1,2}|[^\W\u4e00-\u9fff]+")


def is_number(cell: str) -> bool:
    if not cell.isascii():
        return _DIGIT.search(cell) is not None and _ANY_NUMBER.match(cell.translate(PLAIN_DIGITS)) is not None
    return _ANY_NUMBER.match(cell) is not None


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether numbers make up at least half of the cells that say anything."""
    numbers = words = 0
    for cell in cells:
        if is_number(cell):
            numbers += 1
            if 2 * numbers >= len(cells):
                return True
        elif cell and cell.casefold() not in GAP_WORDS:
            words += 1
            if 2 * words > len(cells):
                return False
    return numbers >= max(words, 1)


def is_sentence(cell: str) -> bool:
    """Three words or more, where a Chinese word is about two characters."""
    return len(_WORD.findall(cell)) >= 3
