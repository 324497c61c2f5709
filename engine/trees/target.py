"""What a tree predicts: one of some classes, or a number."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_vector, encode_labels, same_length
from engine.compiling import kernel
from engine.errors import InputError

# Every node stores a weight for each class.
MOST_CLASSES = 1000
# Products of three weights must neither overflow nor vanish.
WEIGHT_RANGE = 1e50


def read_classes(y: ArrayLike) -> tuple[Labels, Indices]:
    classes, codes = encode_labels(y)
    if len(classes) > MOST_CLASSES:
        raise InputError("trees.many_classes", found=len(classes), limit=MOST_CLASSES)
    return classes, codes


def read_target(y: ArrayLike, criterion: str) -> tuple[Labels | None, Vector | Indices]:
    """The classes and each row's index into them; for squared error, None and the numbers."""
    return (None, as_vector(y)) if criterion == "squared_error" else read_classes(y)


def read_against(y: ArrayLike, classes: Labels | None) -> Vector:
    """New rows' targets in a fitted model's terms. A class that it never saw is −1."""
    if classes is None:
        return as_vector(y)
    labels, codes = encode_labels(y)
    known = {label: k for k, label in enumerate(classes.tolist())}
    return np.array([known.get(label, -1) for label in labels.tolist()], np.float64)[codes]


def read_weights(weights: ArrayLike | None, y: Labels) -> Vector:
    if weights is None:
        return np.ones(len(y))
    w = as_vector(weights, "weights")
    same_length(y=y, weights=w)
    if w.min() < 0 or not 1 / WEIGHT_RANGE <= w.max() <= WEIGHT_RANGE:
        raise InputError("trees.weights", low=1 / WEIGHT_RANGE, high=WEIGHT_RANGE)
    return w


def majority(counts: ArrayLike) -> Indices:
    """The heaviest class along the last axis. A tie, even one blurred by rounding, goes to the first."""
    n_k = np.require(counts, np.float64, ["C", "W"])
    return first_heaviest(n_k.reshape(-1, n_k.shape[-1])).reshape(n_k.shape[:-1])[()]


@kernel
def first_heaviest(counts: Matrix) -> Indices:
    classes = np.zeros(len(counts), np.int64)
    for i in range(len(counts)):
        most, first = counts[i, 0], 0
        for k in range(counts.shape[1]):
            most = max(most, counts[i, k])
        for k in range(counts.shape[1] - 1, -1, -1):
            first = k if counts[i, k] >= most - 1e-12 * abs(most) else first
        classes[i] = first
    return classes
