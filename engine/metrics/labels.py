"""Labels of any kind, turned into the codes that are counted."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Indices, Labels
from engine.checks import encode_labels, same_length
from engine.compiling import kernel
from engine.errors import InputError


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


def _encoded(values: ArrayLike, name: str) -> tuple[Labels, Indices]:
    """`encode_labels`. In an array of text, only the distinct labels become Python strings."""
    if not (
        isinstance(values, np.ndarray) and values.dtype.kind == "U" and values.ndim == 1 and values.nbytes
    ):
        return encode_labels(values, name)
    n = len(values)
    letters = np.require(values, requirements=["C", "A", "W"]).view(np.uint32).reshape(n, -1)
    codes, firsts = np.empty((2, n), np.int64)
    count = _number_texts(letters, np.zeros(2 << n.bit_length(), np.int64), codes, firsts)
    classes, ranks = encode_labels(values[firsts[:count]], name)
    return classes, ranks[codes]


def positive_index(classes: Labels, positive: Any) -> int:
    """Where the positive class stands among at most two sorted labels: last, unless it is named."""
    names = classes.tolist()
    if len(names) > 2:
        raise InputError("metrics.many_classes", count=len(names))
    if positive is None:
        return len(names) - 1
    if positive not in names:
        raise InputError("metrics.unknown_positive", positive=positive, labels=", ".join(map(str, names)))
    return names.index(positive)


def two_classes(y: ArrayLike, positive: Any = None) -> tuple[Labels, NDArray[np.bool_]]:
    """The negative and the positive label, and which rows are positive."""
    classes, codes = _encoded(y, "y")
    if len(classes) == 1:
        raise InputError("metrics.one_class", label=classes[0])
    index = positive_index(classes, positive)
    return classes[[1 - index, index]], codes == index


def shared_codes(y: ArrayLike, predicted: ArrayLike) -> tuple[Labels, Indices, Indices]:
    """The sorted labels that occur in either list, and both lists as indices into them."""
    actual_classes, actual = _encoded(y, "y")
    guessed_classes, guessed = _encoded(predicted, "predicted")
    same_length(y=actual, predicted=guessed)
    if np.array_equal(actual_classes, guessed_classes):
        return actual_classes, actual, guessed
    if isinstance(actual_classes[0], str) != isinstance(guessed_classes[0], str):
        raise InputError("metrics.mixed_labels")
    if guessed_classes.dtype.kind == "f":
        strangers = np.setdiff1d(guessed_classes, actual_classes)
        if (strangers % 1).any():
            raise InputError("metrics.scores_as_labels")
    classes = np.union1d(actual_classes, guessed_classes)
    return (
        classes,
        np.searchsorted(classes, actual_classes)[actual],
        np.searchsorted(classes, guessed_classes)[guessed],
    )
