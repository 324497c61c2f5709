"""A text file's bytes as text. Few files say their encoding, and a table has few words to tell it by."""

import re
from contextlib import suppress

import chardet

from engine.errors import InputError

# What Excel saves as "CSV" in simplified and traditional Chinese, Japanese, Korean and Western languages.
CODE_PAGES = {
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "cp1252": "Windows-1252",
}
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A table has too few words to tell more encodings apart: among all of them, GBK may pass for Thai.
GUESSED = ("ascii", *UNICODE, "gb18030", "cp1252")


def guess_encoding(content: bytes) -> str:
    guess = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=GUESSED, compat_names=False)
    if guess["encoding"] is None:
        raise InputError("table.not_a_table")
    return guess["encoding"]


def decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeError:
        raise InputError("table.encoding") from None


def samples(content: bytes) -> dict[str, str]:
    """The first words that are not ASCII, as each code page that fits the file would show them."""
    found = {}
    for encoding in CODE_PAGES:
        with suppress(UnicodeError):
            if words := re.search(r"\w{0,8}[^\x00-\x7f][^\r\n]{0,12}", content.decode(encoding), re.ASCII):
                found[encoding] = words[0]
    return found
