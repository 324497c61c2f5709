"""Naive Bayes: ln P(c, x) = ln P(c) + Σ_j ln P(x_j | c), for a table whose columns may differ in kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.bayes.formulas import log, posterior, refuse_impossible, smoothed
from engine.bayes.likelihoods import LIKELIHOODS, Likelihood, Training
from engine.checks import LARGEST_VALUE, encode_labels, one_of, real_number, same_length, whole_number
from engine.compiling import kernel
from engine.errors import InputError

# Log joints this close are equal but for rounding, as those of 1/2 · 1/3 and 1/6 are.
TIE = 1e-12


@dataclass(frozen=True, eq=False)
class Evidence:
    """Why one row gets its class. The last axis of each array runs over the classes."""

    log_prior: Vector
    # ln P(x_j | c), one row for each column of the table.
    log_factors: Matrix
    # Columns whose factor is 1 for every class: an unseen category, or a constant Gaussian column.
    ignored: Labels

    @property
    def factors(self) -> Matrix:
        return np.exp(self.log_factors)

    @property
    def running(self) -> Matrix:
        """The log score of the prior alone, and then after each factor."""
        return np.cumsum(np.vstack([self.log_prior, self.log_factors]), axis=0)

    @property
    def joint(self) -> Vector:
        """P(c) Π_j P(x_j | c)."""
        return np.exp(self.running[-1])

    @property
    def posterior(self) -> Vector:
        return posterior(self.running[-1])


@kernel
def _best(scores: Matrix) -> tuple[Indices, Vector]:
    """Each row's class with the largest score, the first if tied, and that score."""
    best, largest = np.zeros(len(scores), np.int64), np.empty(len(scores))
    for i in range(len(scores)):
        leader, top = 0, scores[i, 0]
        for c in range(1, scores.shape[1]):
            if scores[i, c] > top + TIE:
                leader, top = c, scores[i, c]
        best[i], largest[i] = leader, top
    return best, largest


def _as_table(X: Any, columns: int | None = None) -> Labels:
    """A 2-D array whose cells keep their types. A flat list is one column."""
    try:
        table = np.asarray(X)
    except ValueError:
        raise InputError("bayes.ragged") from None
    if table.dtype.kind == "U" and not isinstance(X, np.ndarray):
        # NumPy has turned the numbers among the text into text.
        table = np.asarray(X, dtype=object)
    if table.size == 0:
        raise InputError("checks.empty", name="X")
    if table.ndim not in (1, 2):
        raise InputError("checks.not_matrix", name="X", shape=table.shape)
    table = table.reshape(len(table), -1)
    if columns is not None and table.shape[1] != columns:
        raise InputError("checks.columns", name="X", found=table.shape[1], expected=columns)
    return table


def _part(table: Labels, kinds: tuple[str, ...], kind: str) -> Labels:
    """The columns of one kind. They are copied only if others stand between them."""
    first, count = kinds.index(kind), kinds.count(kind)
    if kinds[first : first + count].count(kind) == count:
        return table[:, first : first + count]
    return table[:, [own == kind for own in kinds]]


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    classes: Labels
    sizes: Indices
    prior: Vector
    kinds: tuple[str, ...]
    # For each kind in `kinds`, the model of its columns, in their order in the table.
    likelihoods: dict[str, Likelihood]

    def log_joint(self, X: ArrayLike) -> Matrix:
        """ln P(c) + Σ_j ln P(x_j | c), with shape (rows, classes). It is −∞ where a factor is 0."""
        table = _as_table(X, len(self.kinds))
        scores, *others = (
            likelihood.log_likelihood(_part(table, self.kinds, kind))
            for kind, likelihood in self.likelihoods.items()
        )
        for term in (*others, log(self.prior)):
            scores += term
        return scores

    def posterior(self, X: ArrayLike) -> Matrix:
        """P(c | x), with shape (rows, classes)."""
        return posterior(self.log_joint(X))

    def predict(self, X: ArrayLike) -> Labels:
        """The most probable class of each row, and the first in sorted order if there is a tie."""
        best, largest = _best(self.log_joint(X))
        refuse_impossible(largest)
        return self.classes[best]

    def evidence(self, row: ArrayLike) -> Evidence:
        """The prior and every factor for one row."""
        cells = _as_table([row], len(self.kinds))[0]
        log_factors, ignored = np.empty((len(cells), len(self.classes))), np.empty(len(cells), bool)
        for kind, likelihood in self.likelihoods.items():
            own = np.array(self.kinds) == kind
            log_factors[own], ignored[own] = (
                likelihood.log_factors(cells[own]),
                likelihood.ignored(cells[own]),
            )
        return Evidence(log(self.prior), log_factors, ignored)


def _kinds(table: Labels, kinds: str | Sequence[str] | None) -> tuple[str, ...]:
    d = table.shape[1]
    if kinds is None:
        return tuple(
            "categorical" if isinstance(cell, str | bool | np.bool_) else "gaussian" for cell in table[0]
        )
    if isinstance(kinds, str):
        return (one_of(kinds, "kinds", LIKELIHOODS),) * d
    if len(kinds) != d:
        raise InputError("bayes.kinds", found=len(kinds), expected=d)
    return tuple(one_of(kind, "kinds", LIKELIHOODS) for kind in kinds)


def fit_naive_bayes(
    X: ArrayLike,
    y: ArrayLike,
    kinds: str | Sequence[str] | None = None,
    smoothing: float = 1.0,
    smooth_prior: bool = False,
    ddof: int = 1,
) -> NaiveBayes:
    """Estimate the prior and each column's likelihood.

    `kinds` is "categorical", "multinomial" or "gaussian", once or for each column. Without it, text
    and truth values are categorical and numbers are Gaussian. `smoothing` is added to every count,
    and to the class sizes too if `smooth_prior`. A variance divides by the class's size − `ddof`.
    """
    table = _as_table(X)
    classes, codes = encode_labels(y)
    same_length(X=table, y=codes)
    smoothing = real_number(smoothing, "smoothing", 0, LARGEST_VALUE)
    training = Training(codes, np.bincount(codes), smoothing, whole_number(ddof, "ddof", 0, 1))
    kinds = _kinds(table, kinds)
    prior = smoothed(training.sizes, len(table), len(classes), smoothing if smooth_prior else 0)
    likelihoods = {
        kind: LIKELIHOODS[kind].fit(_part(table, kinds, kind), training) for kind in dict.fromkeys(kinds)
    }
    return NaiveBayes(classes, training.sizes, prior, kinds, likelihoods)
