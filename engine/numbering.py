"""Numbering an array of texts without making a Python string of each."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Labels
from engine.compiling import kernel


@kernel
def _number_texts(letters: NDArray[np.uint32], slots: Indices, codes: Indices, firsts: Indices) -> int:
    """Number the distinct rows of letters as they appear, note where each first stands, and count them."""
    count = 0
    for i in range(len(letters)):
        # FNV-1a hashing, into a table whose size is a power of 2. A slot holds a number plus 1.
        slot = 0
        for j in range(letters.shape[1]):
            slot = (slot ^ letters[i, j]) * 0x100000001B3
        slot ^= slot >> 32
        while True:
            slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                firsts[count] = i
                slots[slot] = count = count + 1
            first, unequal = firsts[slots[slot] - 1], 0
            for j in range(letters.shape[1]):
                unequal |= letters[first, j] ^ letters[i, j]
            if not unequal:
                break
        codes[i] = slots[slot] - 1
    return count


def number_texts(texts: Labels) -> tuple[Labels, Indices]:
    """The distinct texts as they first appear, and each row's index into them."""
    n = len(texts)
    letters = np.require(texts, requirements=["C", "A", "W"]).view(np.uint32).reshape(n, -1)
    codes, firsts = np.empty((2, n), np.int64)
    count = _number_texts(letters, np.zeros(2 << n.bit_length(), np.int64), codes, firsts)
    return texts[firsts[:count]], codes


def warm_up() -> None:
    number_texts(np.array(["a"]))
