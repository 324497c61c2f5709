"""Documents as numbers: a vocabulary, and each word's index into it."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices
from engine.checks import whole_number
from engine.errors import InputError
from engine.text.tokens import ngrams, tokenize


@dataclass(frozen=True, eq=False)
class Corpus:
    """Made by `read_corpus`. Kernels trust its indices."""

    # In order of first appearance.
    vocabulary: tuple[str, ...]
    # All documents end to end. Document d is words[starts[d]:starts[d + 1]].
    words: Indices
    starts: Indices
    # Each term's place in the vocabulary.
    places: dict[str, int]

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Indices:
        return np.diff(self.starts)

    @property
    def owners(self) -> Indices:
        """The document that each of `words` stands in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def frequencies(self) -> Indices:
        return np.bincount(self.words)

    def refuse_one_word(self) -> None:
        if len(self.vocabulary) == 1:
            raise InputError("text.one_word", word=self.vocabulary[0][:40])


def terms_of(text: str, stemming: bool = False, n: int = 1) -> list[str]:
    """A text's words, or for n above 1, its n-grams."""
    words = tokenize(text, stemming)
    return words if n == 1 else ngrams(words, n)


def read_corpus(documents: Iterable[str], stemming: bool = False, n: int = 1) -> Corpus:
    """A document with no terms keeps its place, with a length of 0."""
    if isinstance(documents, str) or not isinstance(documents, Iterable):
        raise InputError("text.not_text")
    n = whole_number(n, "n")
    index: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    words: list[int] = []
    starts = [0]
    for text in documents:
        words += map(index.__getitem__, terms_of(text, stemming, n))
        starts.append(len(words))
    if not words:
        raise InputError("text.empty") if n == 1 else InputError("text.no_ngrams", n=n)
    index.default_factory = None
    return Corpus(tuple(index), np.fromiter(words, np.int64, len(words)), np.array(starts), index)
