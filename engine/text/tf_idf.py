"""TF-IDF weights, in the variants that books and libraries use."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import one_of, same_length
from engine.compiling import kernel
from engine.errors import InputError
from engine.text.corpus import Corpus

TF_VARIANTS = ("share", "count", "log")
IDF_VARIANTS = ("plus_one", "plain", "log10", "smooth")
NO_CELL = -1


def term_frequency(count: ArrayLike, length: ArrayLike, variant: str = "share") -> Any:
    """TF of a term that occurs `count` times, at least once, among a document's `length` terms."""
    match one_of(variant, "tf", TF_VARIANTS):
        case "share":
            return np.divide(count, length)
        case "count":
            return np.multiply(count, 1.0)
    return 1 + np.log10(count)


def inverse_document_frequency(df: ArrayLike, N: int, variant: str = "plus_one") -> Any:
    """IDF of a term that occurs in df of N documents."""
    df = np.asarray(df)
    if not ((df >= (variant in ("plain", "log10"))) & (df <= N)).all() or N < 1:
        raise InputError("text.document_frequency", N=N)
    match one_of(variant, "idf", IDF_VARIANTS):
        case "plus_one":
            return np.log(N / (df + 1))
        case "plain":
            return np.log(N / df)
        case "log10":
            return np.log10(N / df)
    return np.log((1 + N) / (1 + df)) + 1  # scikit-learn's


@kernel
def count_terms(words: Indices, starts: Indices, latest: Indices, cells: Indices) -> int:
    """Fill a column of `cells` for each count above 0, and say how many.

    It holds the document, the term, the count and the term's cell before this one.
    """
    filled = 0
    for d in range(len(starts) - 1):
        first = filled
        for term in words[starts[d] : starts[d + 1]]:
            if latest[term] < first:
                cells[0, filled], cells[1, filled], cells[2, filled] = d, term, 0
                cells[3, filled], latest[term] = latest[term], filled
                filled += 1
            cells[2, latest[term]] += 1
    return filled


@kernel(_nrt=False)
def _add_terms(
    latest: Indices, earlier: Indices, documents: Indices, weights: Vector, scores: Vector
) -> None:
    """Add some terms' weights to their documents' scores, going back from each term's latest cell."""
    for cell in latest:
        while cell != NO_CELL:
            scores[documents[cell]] += weights[cell]
            cell = earlier[cell]


@kernel(_nrt=False)
def _fill_table(
    rows: Indices, starts: Indices, terms: Indices, values: Vector, column_of: Indices, table: Matrix
) -> None:
    """Each of these documents gives its row the cells whose terms have a column."""
    for row, d in enumerate(rows):
        for cell in range(np.uint64(starts[d]), np.uint64(starts[d + 1])):
            column = column_of[np.uint64(terms[cell])]
            if column >= 0:
                table[row, column] = values[cell]


@dataclass(frozen=True, eq=False)
class TfIdf:
    """A sparse matrix: `documents`, `terms`, `counts`, `tf` and `weights` have one entry per filled cell."""

    corpus: Corpus
    documents: Indices
    terms: Indices
    counts: Indices
    tf: Vector
    weights: Vector
    # One per term.
    df: Indices
    idf: Vector
    # Each document's Euclidean length, before any scaling.
    norms: Vector
    # Document d has the cells from starts[d] to starts[d + 1].
    starts: Indices
    # An inverted index: each term's latest cell, and each cell's previous one with the same term.
    latest: Indices
    earlier: Indices

    def dense(self, cells: ArrayLike, rows: ArrayLike, columns: ArrayLike) -> Matrix:
        """`counts`, `tf` or `weights` as a table of these documents by these terms."""
        values = np.require(cells, np.float64, ["C", "A", "W"])
        same_length(cells=values, terms=self.terms)
        rows, columns = np.arange(len(self.corpus))[np.asarray(rows)], np.asarray(columns)
        column_of, table = np.full(len(self.df), -1), np.zeros((len(rows), len(columns)))
        column_of[columns] = np.arange(len(columns))
        _fill_table(rows, self.starts, self.terms, values, column_of, table)
        return table

    def matching(self, query: Iterable[str]) -> Indices:
        """The terms of the vocabulary that are in the query."""
        places = self.corpus.places
        return np.array(sorted({places[term] for term in query if term in places}), np.int64)

    def scores(self, query: Iterable[str]) -> Vector:
        """score(d) = Σ weight(t, d), over the distinct terms t of the query."""
        scores = np.zeros(len(self.corpus))
        _add_terms(self.latest[self.matching(query)], self.earlier, self.documents, self.weights, scores)
        return scores


def fit_tf_idf(corpus: Corpus, tf: str = "share", idf: str = "plus_one", unit_length: bool = False) -> TfIdf:
    """weight = TF × IDF. `unit_length` then divides each document's weights by their norm, unless it is 0."""
    cells, latest = np.empty((4, len(corpus.words)), np.int64), np.full(len(corpus.vocabulary), NO_CELL)
    filled = count_terms(corpus.words, corpus.starts, latest, cells)
    documents, terms, counts, earlier = cells[:, :filled]
    df = np.bincount(terms)
    frequency = term_frequency(counts, corpus.lengths[documents], tf)
    rarity = inverse_document_frequency(df, len(corpus), idf)
    weights = frequency * rarity[terms]
    norms = np.sqrt(np.bincount(documents, weights**2, len(corpus)))
    if unit_length:
        weights /= np.where(norms > 0, norms, 1)[documents]
    starts = documents.searchsorted(np.arange(len(corpus) + 1))
    return TfIdf(
        corpus, documents, terms, counts, frequency, weights, df, rarity, norms, starts, latest, earlier
    )
