"""The formulas of word2vec, and what can be read from its vectors."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, as_vector, whole_number
from engine.compiling import kernel


def context(position: int, length: int, window: int) -> list[int]:
    """The positions within `window` of this one. A window stops at the ends of its sentence."""
    return [j for j in range(max(0, position - window), min(length, position + window + 1)) if j != position]


def pair_count(length: ArrayLike, window: int) -> Any:
    """Skip-gram pairs in a sentence of L words: 2 Σ (L − j) over distances j up to m = min(c, L − 1)."""
    m = np.clip(np.subtract(length, 1), 0, whole_number(window, "window"))
    return 2 * m * np.asarray(length) - m * (m + 1)


def parameter_count(V: int, K: int) -> int:
    """2VK: an input and an output vector of K numbers for each of V words, and no biases."""
    return 2 * whole_number(V, "V") * whole_number(K, "K")


def cbow_hidden(context_vectors: ArrayLike) -> Vector:
    """h = the mean of the context words' input vectors. No activation function follows."""
    return as_matrix(context_vectors, "context").mean(axis=0)


def softmax(scores: ArrayLike) -> Vector:
    """P(w) = exp(s_w) / Σ exp(s_j), where s_w = u_w · h. Taking off the largest score changes no ratio."""
    scores = as_vector(scores, "scores")
    powers = scores - scores[scores.argmax()]
    np.exp(powers, out=powers)
    powers *= 1 / powers.sum()
    return powers


@kernel(fastmath={"reassoc"})
def _fill_units(vectors: Matrix, units: Matrix) -> None:
    for i in range(len(vectors)):
        square = 0.0
        for k in range(vectors.shape[1]):
            square += vectors[i, k] ** 2
        length = math.sqrt(square) if square > 0 else 1
        for k in range(vectors.shape[1]):
            units[i, k] = vectors[i, k] / length


def unit_vectors(vectors: ArrayLike) -> Matrix:
    """Each row at length 1. A zero row stays."""
    vectors = as_matrix(vectors, "vectors")
    units = np.empty(vectors.shape)
    _fill_units(vectors, units)
    return units


@kernel(fastmath={"reassoc"})
def _cosines(vectors: Matrix, word: int) -> Vector:
    """cos θ = u·v / (‖u‖ ‖v‖) between each row and the word's, or 0 where either is a zero row."""
    cosines, lengths = np.empty(len(vectors)), np.empty(len(vectors))
    own = vectors[word]
    for i in range(len(vectors)):
        dot = square = 0.0
        for k in range(len(own)):
            dot += vectors[i, k] * own[k]
            square += vectors[i, k] ** 2
        cosines[i], lengths[i] = dot, math.sqrt(square)
    for i in range(len(vectors)):
        scale = lengths[i] * lengths[word]
        cosines[i] = cosines[i] / scale if scale > 0 else 0
    return cosines


def nearest_words(vectors: ArrayLike, word: int, n: int) -> tuple[Indices, Vector]:
    """The n other words with the largest cosine to this one, and those cosines."""
    vectors, n = as_matrix(vectors, "vectors"), whole_number(n, "n")
    cosines = _cosines(vectors, whole_number(word, "word", 0, len(vectors) - 1))
    # Only the best n + 1, which may include the word itself, and their ties need sorting.
    place = max(len(cosines) - n - 1, 0)
    best = (cosines >= np.partition(cosines, place)[place]).nonzero()[0]
    order = best[np.argsort(-cosines[best], kind="stable")]
    nearest = order[order != word][:n]
    return nearest, cosines[nearest]


def flat_map(history: ArrayLike) -> Matrix:
    """Vectors over time (epochs, words, K), at length 1, on the two principal axes of the last epoch."""
    history = np.asarray(history)
    last = unit_vectors(history[-1])
    last -= last.mean(axis=0)
    axes = np.linalg.eigh(last.T @ last).eigenvectors.T[:-3:-1].copy()
    places = np.array([axes @ unit_vectors(vectors).T for vectors in history])
    return (places - places.mean(axis=-1, keepdims=True)).mT
