"""Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers, 2004)."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import real_number, whole_number
from engine.compiling import kernel
from engine.draws import new_stream, uniform
from engine.errors import InputError
from engine.text.corpus import Corpus


def smoothed_share(count: ArrayLike, total: ArrayLike, kinds: int, prior: float) -> Any:
    """θ_dk = (n_dk + α)/(n_d + Kα) for a topic in a document; φ_kw = (n_kw + β)/(n_k + Vβ) for a word."""
    return np.add(count, prior) / np.add(total, kinds * prior)


def word_probability(theta: ArrayLike, phi: ArrayLike) -> Any:
    """P(w | d) = Σ_k θ_dk φ_kw, with topics along the last axis."""
    return np.multiply(theta, phi).sum(axis=-1)


def gibbs_weights(n_dk: ArrayLike, n_kw: ArrayLike, n_k: ArrayLike, V: int, alpha: float, beta: float) -> Any:
    """P(topic k | all other topics) ∝ (n_dk + α)(n_kw + β)/(n_k + Vβ), counting without this word."""
    return np.add(n_dk, alpha) * smoothed_share(n_kw, n_k, V, beta)


class Counts(NamedTuple):
    """Words in each topic: by document (D, K), by vocabulary word (V, K), and in all (K,)."""

    n_dk: Matrix
    n_wk: Matrix
    n_k: Vector


@kernel
def gibbs_sweep(
    words: Indices, starts: Indices, topics: Indices, counts: Counts, alpha: float, beta: float, stream: int
) -> None:
    """Draw a new topic for each word in turn, by `gibbs_weights`."""
    n_dk, n_wk, n_k = counts
    V, K = n_wk.shape
    running = np.empty(K)
    for d in range(len(starts) - 1):
        for i in range(starts[d], starts[d + 1]):
            w, old = words[i], topics[i]
            n_dk[d, old] -= 1
            n_wk[w, old] -= 1
            n_k[old] -= 1
            total = 0.0
            for k in range(K):
                total += (n_dk[d, k] + alpha) * (n_wk[w, k] + beta) / (n_k[k] + V * beta)
                running[k] = total
            u, new = uniform(stream, i) * total, 0
            for k in range(K - 1):
                new += running[k] <= u
            topics[i] = new
            n_dk[d, new] += 1
            n_wk[w, new] += 1
            n_k[new] += 1


@kernel
def _fill_chances(
    words: Indices, starts: Indices, theta: Matrix, phi_by_word: Matrix, chances: Vector
) -> None:
    """`word_probability` for each word of the corpus."""
    for d in range(len(starts) - 1):
        for i in range(starts[d], starts[d + 1]):
            w, total = np.uint64(words[i]), 0.0
            for k in range(theta.shape[1]):
                total += theta[d, k] * phi_by_word[w, k]
            chances[i] = total


@dataclass(frozen=True, eq=False)
class TopicState:
    corpus: Corpus
    # One for each of the corpus's words.
    topics: Indices
    counts: Counts
    alpha: float
    beta: float

    @cached_property
    def theta(self) -> Matrix:
        """Each document's mixture of topics (D, K)."""
        return smoothed_share(
            self.counts.n_dk, self.corpus.lengths[:, None], len(self.counts.n_k), self.alpha
        )

    @cached_property
    def phi(self) -> Matrix:
        """Each topic's distribution over words (K, V)."""
        return smoothed_share(self.counts.n_wk, self.counts.n_k, len(self.counts.n_wk), self.beta).T

    @property
    def perplexity(self) -> float:
        """exp(−mean ln P(w | d)) over the corpus's own words: V for blind guessing, and lower is better."""
        chances = np.empty(len(self.topics))
        _fill_chances(self.corpus.words, self.corpus.starts, self.theta, self.phi.T, chances)
        return math.exp(-np.log(chances, out=chances).sum() / len(chances))

    def counts_at(self, position: int, with_itself: bool = False) -> Matrix:
        """n_dk, n_kw and n_k (3, K) for the word at this position of the corpus."""
        position = whole_number(position, "position", 0, len(self.topics) - 1)
        d = np.searchsorted(self.corpus.starts, position, side="right") - 1
        found = np.array(
            [self.counts.n_dk[d], self.counts.n_wk[self.corpus.words[position]], self.counts.n_k]
        )
        found[:, self.topics[position]] -= not with_itself
        return found

    def weights_at(self, position: int, with_itself: bool = False) -> Vector:
        n_dk, n_kw, n_k = self.counts_at(position, with_itself)
        return gibbs_weights(n_dk, n_kw, n_k, len(self.corpus.vocabulary), self.alpha, self.beta)


def _tally(rows: Indices, n_rows: int, topics: Indices, K: int) -> Matrix:
    return np.bincount(rows * K + topics, minlength=n_rows * K).reshape(n_rows, K).astype(float)


def gibbs(
    corpus: Corpus, n_topics: int, alpha: float = 0.1, beta: float = 0.1, seed: int = 0,
    start: ArrayLike | None = None,
) -> Iterator[TopicState]:  # fmt: skip
    """Yield the starting topics, random unless given, and then the state after each sweep, without end."""
    corpus.refuse_one_word()
    K, rng = whole_number(n_topics, "n_topics"), np.random.default_rng(seed)
    alpha, beta = real_number(alpha, "α", 1e-50, 1e50), real_number(beta, "β", 1e-50, 1e50)
    topics = rng.integers(K, size=len(corpus.words)) if start is None else np.array(start)
    if topics.shape != corpus.words.shape or not np.isin(topics, range(K)).all():
        raise InputError("text.start", words=len(corpus.words), last=K - 1)
    topics = topics.astype(np.int64)
    n_dk = _tally(corpus.owners, len(corpus), topics, K)
    counts = Counts(n_dk, _tally(corpus.words, len(corpus.vocabulary), topics, K), n_dk.sum(axis=0))
    while True:
        yield TopicState(corpus, topics, counts, alpha, beta)
        topics, counts = topics.copy(), Counts(*(table.copy() for table in counts))
        gibbs_sweep(corpus.words, corpus.starts, topics, counts, alpha, beta, new_stream(rng))


def fit_topics(
    corpus: Corpus, n_topics: int, sweeps: int = 100, alpha: float = 0.1, beta: float = 0.1, seed: int = 0
) -> TopicState:
    states = gibbs(corpus, n_topics, alpha, beta, seed)
    return next(itertools.islice(states, whole_number(sweeps, "sweeps", 0), None))
