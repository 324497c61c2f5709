"""Labels of any kind, turned into the codes that are counted."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Indices, Labels
from engine.checks import encode_labels, same_length
from engine.errors import InputError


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
    classes, codes = encode_labels(y)
    if len(classes) == 1:
        raise InputError("metrics.one_class", label=classes[0])
    index = positive_index(classes, positive)
    return classes[[1 - index, index]], codes == index


def shared_codes(y: ArrayLike, predicted: ArrayLike) -> tuple[Labels, Indices, Indices]:
    """The sorted labels that occur in either list, and both lists as indices into them."""
    actual_classes, actual = encode_labels(y)
    guessed_classes, guessed = encode_labels(predicted, "predicted")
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
