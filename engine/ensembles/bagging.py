"""The bootstrap, out-of-bag estimates, and bagging of a locally weighted regression."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, as_vector, real_number, same_length, whole_number
from engine.compiling import kernel
from engine.errors import InputError
from engine.trees.target import majority

# exp(−VANISHING) and TINY are near the smallest float64 that keeps all its digits.
VANISHING = 700
TINY = 1e-290
DRAWS_AT_ONCE = 50_000
# A tile of this many rows and queries has its terms in the processor's cache.
ROWS_AT_ONCE, QUERIES_AT_ONCE = 512, 200


def out_of_bag_probability(n: int) -> float:
    """(1 − 1/n)ⁿ: the chance that n draws with replacement all miss a given row. It rises to 1/e."""
    n = whole_number(n, "n")
    return (1 - 1 / n) ** n


def expected_distinct(n: int) -> float:
    """n · (1 − (1 − 1/n)ⁿ): how many different rows a bootstrap sample holds on average."""
    return n * (1 - out_of_bag_probability(n))


def bootstrap_draws(n: int, rng: np.random.Generator, n_samples: int = 1) -> Indices:
    """n rows drawn with replacement, in the order drawn, for one sample after another."""
    return rng.integers(n, size=whole_number(n, "n") * n_samples)


@kernel
def count_draws(draws: Indices, counts: Matrix) -> None:
    n = counts.shape[1]
    for sample in range(len(counts)):
        for row in draws[sample * n : (sample + 1) * n]:
            counts[sample, np.uint64(row)] += 1


def bootstrap_counts(n: int, rng: np.random.Generator, n_samples: int = 1) -> Matrix:
    """How often each sample drew each row, (samples, n). Training with these weights is training on it."""
    counts, step = np.zeros((n_samples, whole_number(n, "n"))), -(-DRAWS_AT_ONCE // n)
    for batch in (counts[start : start + step] for start in range(0, n_samples, step)):
        count_draws(bootstrap_draws(n, rng, len(batch)), batch)
    return counts


def out_of_bag_error(votes: Matrix, y: Indices | Vector) -> float:
    """The share of mistakes among the rows that have a vote, or NaN if none has.

    `votes[i, k]` counts the models that never saw row i and choose class k. A tie goes to the first class.
    """
    judged = votes @ np.ones(votes.shape[1]) > 0
    mistakes = np.count_nonzero(judged & (majority(votes) != y))
    return mistakes / np.count_nonzero(judged) if judged.any() else np.nan


@kernel
def local_line(x: Vector, y: Vector, counts: Vector, q: float, tau: float) -> float:
    """ȳ + slope · (q − x̄), for the least-squares line with weights w = count · exp(−(x − q)² / (2τ²)).

    The slope is Σ w (x − x̄)(y − ȳ) / Σ w (x − x̄)², or 0 if x does not vary.
    """
    nearest, gap = 0, np.inf
    for i in range(len(x)):
        if counts[i] > 0 and abs(x[i] - q) < gap:
            nearest, gap = i, abs(x[i] - q)
    # Measured from the nearest row, the sums stay small and the weights cannot all vanish.
    W = S_x = S_y = S_xx = S_xy = 0.0
    for i in range(len(x)):
        distance = abs(x[i] - q)
        exponent = (distance - gap) / tau * (distance + gap) / tau / 2
        if counts[i] > 0 and exponent < VANISHING:
            w, u, v = counts[i] * np.exp(-exponent), x[i] - x[nearest], y[i] - y[nearest]
            W, S_x, S_y, S_xx, S_xy = W + w, S_x + w * u, S_y + w * v, S_xx + w * u * u, S_xy + w * u * v
    spread = S_xx - S_x * S_x / W
    slope = (S_xy - S_x * S_y / W) / spread if spread > TINY else 0.0
    return y[nearest] + S_y / W + slope * (q - x[nearest] - S_x / W)


@kernel(_nrt=False)
def _fill_exponents(x: Vector, queries: Vector, tau: float, exponents: Matrix) -> None:
    for j in range(len(queries)):
        q = queries[j]
        for i in range(len(x)):
            exponents[j, i] = -0.5 * ((x[i] - q) * (1 / tau)) ** 2


@kernel(_nrt=False)
def _fill_moments(x: Vector, queries: Vector, w: Matrix, wu: Matrix, wuu: Matrix) -> None:
    for j in range(len(queries)):
        q = queries[j]
        for i in range(len(x)):
            u, weight = x[i] - q, w[j, i]
            wu[j, i], wuu[j, i] = weight * u, weight * u * u


def moment_sums(x: Vector, v: Vector, counts: Matrix, queries: Vector, tau: float) -> Matrix:
    """Σw, Σwu, Σwu², Σwv and Σwuv with u = x − q, shape (5, queries · samples)."""
    m = len(queries)
    sums = np.zeros((5 * m, len(counts)))
    for start in range(0, len(x), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        terms = np.empty((3 * m, len(x[rows])))
        w, wu, wuu = terms.reshape(3, m, -1)
        _fill_exponents(x[rows], queries, tau, w)
        np.exp(w, out=w)
        _fill_moments(x[rows], queries, w, wu, wuu)
        sums[: 3 * m] += terms @ counts[:, rows].T
        sums[3 * m :] += terms[: 2 * m] @ (counts[:, rows] * v[rows]).T
    return sums.reshape(5, -1)


@kernel
def heights_at_queries(sums: Matrix) -> Vector:
    """Each line's value at u = 0, from `moment_sums`. NaN if unreliable."""
    heights = np.empty(sums.shape[1])
    for i in range(len(heights)):
        W, S_x, S_xx, S_y, S_xy = sums[0, i], sums[1, i], sums[2, i], sums[3, i], sums[4, i]
        mean_u = S_x / W
        spread = S_xx - S_x * mean_u
        # Where next to one row holds all the weight, these sums cancel or vanish.
        reliable = (spread > 1e-6 * S_xx) & (min(W, spread) > TINY)
        heights[i] = S_y / W - (S_xy - S_y * mean_u) / spread * mean_u if reliable else np.nan
    return heights


def local_lines(x: Vector, y: Vector, counts: Matrix, queries: Vector, tau: float) -> Matrix:
    """`local_line` for every sample and query. The samples share the matrix products of their sums."""
    level = np.partition(y, len(y) // 2)[len(y) // 2]  # a median
    with np.errstate(all="ignore"):
        heights = level + heights_at_queries(moment_sums(x, y - level, counts, queries, tau))
    for line in np.flatnonzero(np.isnan(heights)):
        j, b = divmod(line, len(counts))
        heights[line] = local_line(x, y, counts[b], queries[j], tau)
    return heights.reshape(len(queries), -1).T


@dataclass(frozen=True, eq=False)
class LocalRegression:
    """Locally weighted lines through one feature, one curve for each row of `counts`."""

    x: Vector
    y: Vector
    counts: Matrix  # (samples, n): how often each sample holds each row
    bandwidth: float

    def curves(self, X: ArrayLike) -> Matrix:
        """Each sample's predictions, shape (samples, queries)."""
        queries, step = as_matrix(X, columns=1).ravel(), QUERIES_AT_ONCE
        batches = (queries[start : start + step] for start in range(0, len(queries), step))
        return np.hstack([local_lines(self.x, self.y, self.counts, q, self.bandwidth) for q in batches])

    def predict(self, X: ArrayLike) -> Vector:
        """The mean of the curves."""
        return self.curves(X).mean(axis=0)

    def out_of_bag_error(self) -> float:
        """The mean squared error when each row is predicted by the samples that left it out."""
        left_out = self.counts == 0
        judged = left_out.any(axis=0)
        if not judged.any():
            raise InputError("bagging.nothing_left_out")
        means = self.curves(self.x[judged]).mean(axis=0, where=left_out[:, judged])
        return float(np.mean((means - self.y[judged]) ** 2))


def fit_local_regression(
    x: ArrayLike, y: ArrayLike, bandwidth: float, n_samples: int | None = None, seed: int = 0
) -> LocalRegression:
    """Bag `n_samples` bootstrap samples. With None, there is one curve, fitted to the data as it is."""
    x, y = as_vector(x, "x"), as_vector(y)
    same_length(x=x, y=y)
    bandwidth = real_number(bandwidth, "bandwidth", 0, above_low=True)
    if n_samples is None:
        counts = np.ones((1, len(x)))
    else:
        rng = np.random.default_rng(whole_number(seed, "seed", 0))
        counts = bootstrap_counts(len(x), rng, whole_number(n_samples, "n_samples"))
    return LocalRegression(x.copy(), y.copy(), counts, bandwidth)


def warm_up() -> None:
    fit_local_regression([0], [0], 1, 1).predict([0])
