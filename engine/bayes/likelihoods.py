"""Three models of P(x_j | c). Each covers the columns of its kind in a table.

Each has `log_factors(row)`, with shape (columns, classes), and `log_likelihood(table)`, which is
the sum of those factors for every row, with shape (rows, classes).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.bayes.formulas import gaussian_log_density, log, smoothed
from engine.checks import LARGEST_VALUE, as_matrix, encode_labels
from engine.compiling import kernel
from engine.errors import InputError

# A class whose values are all equal gets this share of the column's variance, in place of 0.
VARIANCE_FLOOR = 1e-9


@dataclass(frozen=True)
class Training:
    """Each row's class, each class's size, and the settings of a fit."""

    y: Indices
    sizes: Indices
    smoothing: float
    ddof: int


@kernel
def _moments(X: Matrix, y: Indices, sizes: Indices) -> tuple[Matrix, Matrix]:
    """Each class's mean μ and scatter Σ (x − μ)², both of shape (classes, d).

    Measuring from one of the class's own rows keeps the digits of data far from the origin,
    and gives equal values a scatter of exactly 0.
    """
    n, d = X.shape
    origin, mean, scatter = np.zeros((len(sizes), d)), np.zeros((len(sizes), d)), np.zeros((len(sizes), d))
    seen = np.zeros(len(sizes), np.bool_)
    for i in range(n):
        c = y[i]
        if not seen[c]:
            seen[c] = True
            for j in range(d):
                origin[c, j] = X[i, j]
        for j in range(d):
            mean[c, j] += X[i, j] - origin[c, j]
    for c in range(len(sizes)):
        for j in range(d):
            mean[c, j] = origin[c, j] + mean[c, j] / sizes[c]
    for i in range(n):
        c = y[i]
        for j in range(d):
            scatter[c, j] += (X[i, j] - mean[c, j]) ** 2
    return mean, scatter


@kernel(fastmath={"reassoc", "contract"})
def _gaussian_scores(X: Matrix, mean: Matrix, inverse_sigma: Matrix, peak: Vector) -> Matrix:
    """peak_c − ½ Σ_j ((x_j − μ_cj) / σ_cj)² for each row and class."""
    scores = np.empty((len(X), len(mean)))
    for i in range(len(X)):
        for c in range(len(mean)):
            total = 0.0
            for j in range(X.shape[1]):
                total += _standardized(X[i, j], mean[c, j], inverse_sigma[c, j]) ** 2
            scores[i, c] = peak[c] - total / 2
    return scores


@kernel(fastmath=False)
def _standardized(x: float, mean: float, inverse_sigma: float) -> float:
    """Kept apart so that the compiler, free to reorder the sum, still subtracts first."""
    return (x - mean) * inverse_sigma


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A normal curve for each class and column. The tables have shape (classes, columns)."""

    means: Matrix
    variances: Matrix
    # Where the variance was 0 and had to be raised.
    floored: Labels
    # Columns with one value throughout. They say nothing about the class, so their factor is 1.
    constant: Labels

    @classmethod
    def fit(cls, table: Labels, training: Training) -> Self:
        means, scatter = _moments(as_matrix(table), training.y, training.sizes)
        sizes, n = training.sizes[:, None], len(table)
        variances = scatter / np.maximum(sizes - training.ddof, 1)
        offsets = means - means[0]
        between = sizes * (offsets - (sizes * offsets).sum(axis=0) / n) ** 2
        overall = (scatter + between).sum(axis=0) / n
        floor, floored = np.maximum(VARIANCE_FLOOR * overall, np.finfo(float).tiny), variances == 0
        return cls(means, np.where(floored, floor, variances), floored, overall == 0)

    def ignored(self, row: Labels) -> Labels:
        return self.constant

    def log_factors(self, row: Labels) -> Matrix:
        with np.errstate(over="ignore"):
            factors = gaussian_log_density(as_matrix(row[None]), self.means, self.variances)
        return np.where(self.constant, 0, factors).T

    def log_likelihood(self, table: Labels) -> Matrix:
        peak = gaussian_log_density(0, 0, self.variances[:, ~self.constant]).sum(axis=1)
        inverse_sigma = np.where(self.constant, 0, self.variances**-0.5)
        return _gaussian_scores(as_matrix(table), self.means, inverse_sigma, peak)


@kernel
def _is_stray(x: float) -> bool:
    """Whether a count is negative, too large or NaN."""
    return not (x >= 0) & (x <= LARGEST_VALUE)


@kernel
def _strays(cells: Vector) -> int:
    strays = 0
    for i in range(len(cells)):
        strays += _is_stray(cells[i])
    return strays


@kernel
def _class_totals(X: Matrix, y: Indices, n_classes: int) -> tuple[Matrix, int]:
    """Each class's count of each word, and the number of stray cells."""
    totals, strays = np.zeros((n_classes, X.shape[1])), 0
    for i in range(len(X)):
        c = y[i]
        for j in range(X.shape[1]):
            totals[c, j] += X[i, j]
            strays += _is_stray(X[i, j])
    return totals, strays


def _unread(table: Labels) -> Matrix:
    """The table as floats. Numbers are left for a kernel to check, which spares two passes over them."""
    return np.require(table, np.float64, ["C", "A", "W"]) if table.dtype.kind in "iuf" else as_matrix(table)


def _refuse_strays(X: Matrix, strays: int) -> None:
    if strays:
        # This names every other cause.
        as_matrix(X)
        raise InputError("bayes.negative_count")


def _as_counts(table: Labels) -> Matrix:
    X = _unread(table)
    _refuse_strays(X, _strays(X.ravel()))
    return X


@dataclass(frozen=True, eq=False)
class Multinomial:
    """The columns count the words of one vocabulary, and a word seen x times gives the factor θ^x.

    The multinomial coefficient is the same for every class, so it is left out.
    """

    # Both have shape (classes, words).
    counts: Matrix
    probabilities: Matrix

    @classmethod
    def fit(cls, table: Labels, training: Training) -> Self:
        X = _unread(table)
        counts, strays = _class_totals(X, training.y, len(training.sizes))
        _refuse_strays(X, strays)
        totals = counts.sum(axis=1, keepdims=True)
        return cls(counts, smoothed(counts, totals, counts.shape[1], training.smoothing))

    def ignored(self, row: Labels) -> Labels:
        return np.zeros(len(row), bool)

    def log_factors(self, row: Labels) -> Matrix:
        x = _as_counts(row[None])
        return (x * log(np.where(x > 0, self.probabilities, 1))).T

    def log_likelihood(self, table: Labels) -> Matrix:
        X, never = _as_counts(table), self.probabilities == 0
        # 0⁰ = 1: a word that a class never uses rules it out only where the word occurs.
        # BLAS is faster with the few classes on the left.
        scores = (log(np.where(never, 1, self.probabilities)) @ X.T).T.copy()
        if never.any():
            scores[X @ never.T > 0] = -np.inf
        return scores


@kernel
def _add_rows(scores: Matrix, factors: Matrix, codes: Indices) -> None:
    for i in range(len(codes)):
        value = codes[i]
        for c in range(scores.shape[1]):
            scores[i, c] += factors[value, c]


def _columns(table: Labels) -> list[tuple[Labels, Indices]]:
    # Objects are read one by one in any case, so only plain values gain from lying side by side.
    columns = table.T if table.dtype == object else np.ascontiguousarray(table.T)
    return [encode_labels(column, "X") for column in columns]


@dataclass(frozen=True, eq=False)
class Categorical:
    """For each column, its sorted values, and tables of shape (values, classes).

    A value that no training row has says nothing about the class, so its factor is 1.
    """

    values: tuple[Labels, ...]
    counts: tuple[Indices, ...]
    probabilities: tuple[Matrix, ...]

    @classmethod
    def fit(cls, table: Labels, training: Training) -> Self:
        K = len(training.sizes)
        values, codes = zip(*_columns(table), strict=True)
        counts = tuple(
            np.bincount(code * K + training.y, minlength=len(value) * K).reshape(-1, K)
            for value, code in zip(values, codes, strict=True)
        )
        return cls(
            values, counts, tuple(smoothed(n, training.sizes, len(n), training.smoothing) for n in counts)
        )

    def _log_probabilities(self, j: int, asked: Labels) -> Matrix:
        known = {value: code for code, value in enumerate(self.values[j].tolist())}
        if isinstance(asked[0], str) != isinstance(self.values[j][0], str):
            raise InputError("bayes.category_type", value=asked.item(0), example=self.values[j].item(0))
        codes = np.array([known.get(value, -1) for value in asked.tolist()])
        return np.where(codes[:, None] < 0, 0, log(self.probabilities[j][codes]))

    def ignored(self, row: Labels) -> Labels:
        return np.array([value not in known.tolist() for value, known in zip(row, self.values, strict=True)])

    def log_factors(self, row: Labels) -> Matrix:
        return np.vstack(
            [self._log_probabilities(j, asked) for j, (asked, _) in enumerate(_columns(row[None]))]
        )

    def log_likelihood(self, table: Labels) -> Matrix:
        scores = np.zeros((len(table), self.counts[0].shape[1]))
        for j, (asked, codes) in enumerate(_columns(table)):
            _add_rows(scores, self._log_probabilities(j, asked), codes)
        return scores


Likelihood = Categorical | Multinomial | Gaussian
LIKELIHOODS: dict[str, type[Likelihood]] = {
    "categorical": Categorical,
    "multinomial": Multinomial,
    "gaussian": Gaussian,
}
