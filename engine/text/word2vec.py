"""CBOW and skip-gram with negative sampling (Mikolov and others, 2013).

Vectors are float32, as in the original: the noise of sampling is far larger than its rounding.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Indices, Vector
from engine.checks import one_of, real_number, whole_number
from engine.compiling import kernel
from engine.draws import guided, new_stream, outcome, uniform
from engine.errors import InputError
from engine.text.blocks import Floats, add_to_rows, blocked, dot, mean_of_rows, pull_together, unblocked
from engine.text.corpus import Corpus

MODELS = ("skip_gram", "cbow")
ZERO, ONE = np.float32(0), np.float32(1)


class Training(NamedTuple):
    """What an epoch works on. It changes the input and output vectors, which are `blocked`."""

    inputs: Floats
    outputs: Floats
    words: Indices
    starts: Indices
    # Negative words are drawn in proportion to frequency^0.75.
    noise_cdf: Vector
    noise_guide: Indices
    window: int
    negatives: int
    cbow: bool


class Room(NamedTuple):
    """Working space for `train_sentences`."""

    h: Floats
    change: Floats
    # The words that are predicted, the true one first, and the size of each one's step.
    targets: Indices
    steps: Floats
    context: Indices


def _room(job: Training, K: int) -> Room:
    h, change = blocked(np.zeros((2, K), np.float32))
    targets, context = np.empty(1 + job.negatives, np.int64), np.empty(2 * job.window, np.int64)
    return Room(h, change, targets, np.empty(len(targets), np.float32), context)


@kernel(_nrt=False, inline="always")
def learn(h: Floats, outputs: Floats, targets: Indices, rate: float, steps: Floats, change: Floats) -> None:
    """One step down L = −ln σ(u₀·h) − Σ ln σ(−u_j·h), for a true word targets[0] and negative ones after it.

    With s_j = rate · ([j = 0] − σ(u_j·h)), each u_j moves by s_j h, and `change` receives Σ s_j u_j for h.
    """
    for j in range(len(targets)):
        steps[j] = dot(outputs[np.uint64(targets[j])], h)
    for j in range(len(targets)):
        error = np.float32(j == 0) - ONE / (ONE + math.exp(-steps[j]))
        # A negative draw that hits the true word is skipped.
        steps[j] = np.float32(rate) * error if j == 0 or targets[j] != targets[0] else ZERO
    pull_together(outputs, targets, steps, h, change)


@kernel(_nrt=False, inline="always")
def _draw_targets(job: Training, center: int, predicted: int, stream: int, targets: Indices) -> None:
    """The word at position `predicted`, then negative words. Each pair of positions has its own draws."""
    targets[0] = job.words[predicted]
    draws = (center * (2 * job.window + 1) + job.window + predicted - center) * job.negatives
    for j in range(job.negatives):
        targets[1 + j] = outcome(job.noise_cdf, job.noise_guide, uniform(stream, draws + j))


@kernel(_nrt=False)
def train_sentences(job: Training, room: Room, rate: float, stream: int) -> None:
    """Skip-gram predicts each context word from the center, and CBOW the center from the context's mean."""
    inputs, outputs, words, starts = job.inputs, job.outputs, job.words, job.starts
    h, change, targets, steps, context = room
    for s in range(len(starts) - 1):
        for i in range(starts[s], starts[s + 1]):
            low, high = max(starts[s], i - job.window), min(starts[s + 1], i + job.window + 1)
            size = high - low - 1
            if not job.cbow:
                for predicted in range(low, high):
                    if predicted != i:
                        _draw_targets(job, i, predicted, stream, targets)
                        learn(inputs[words[i]], outputs, targets, rate, steps, change)
                        add_to_rows(inputs, words[i : i + 1], change)
            elif size:
                for j in range(size):
                    context[j] = words[low + j + (low + j >= i)]
                mean_of_rows(inputs, context[:size], h)
                _draw_targets(job, i, i, stream, targets)
                learn(h, outputs, targets, rate, steps, change)
                # As in the original, each context word takes the whole step, not its share.
                add_to_rows(inputs, context[:size], change)


@dataclass(frozen=True, eq=False)
class Embedding:
    """A row for each word of the vocabulary. `vectors`, the input side, are the word vectors."""

    vectors: Floats
    outputs: Floats


def word2vec(
    corpus: Corpus, model: str = "skip_gram", dimensions: int = 100, window: int = 5, epochs: int = 5,
    negatives: int = 5, rate: float = 0.025, seed: int = 0,
) -> Iterator[Embedding]:  # fmt: skip
    """Yield the random start, and the vectors after each epoch. The rate falls evenly from epoch to epoch.

    One thread does it all, so that a seed gives one result.
    """
    corpus.refuse_one_word()
    if corpus.lengths.max() < 2:
        raise InputError("text.no_context")
    rng, epochs = np.random.default_rng(seed), whole_number(epochs, "epochs")
    rate = real_number(rate, "rate", 0, 1, above_low=True)
    V, K = len(corpus.vocabulary), whole_number(dimensions, "dimensions")
    state = Embedding((rng.random((V, K), np.float32) * 2 - 1) / np.float32(K), np.zeros((V, K), np.float32))
    job = Training(
        blocked(state.vectors),
        blocked(state.outputs),
        corpus.words,
        corpus.starts,
        *guided(np.cumsum(corpus.frequencies**0.75)),
        whole_number(window, "window", 1, 10_000),
        whole_number(negatives, "negatives"),
        one_of(model, "model", MODELS) == "cbow",
    )
    room = _room(job, K)
    yield state
    for epoch in range(epochs):
        train_sentences(job, room, rate * (1 - epoch / epochs), new_stream(rng))
        state = Embedding(unblocked(job.inputs, K), unblocked(job.outputs, K))
        if not np.abs(state.vectors).max() < 1e6:
            raise InputError("text.diverged", rate=rate)
        yield state


def fit_word2vec(corpus: Corpus, model: str = "skip_gram", **options: Any) -> Embedding:
    """The last state of `word2vec`, which takes the same options."""
    return deque(word2vec(corpus, model, **options), maxlen=1)[0]
