"""Test statistics and their p-values."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from engine.arrays import Indices, Vector
from engine.checks import as_vector, real_number, same_length, whole_number
from engine.compiling import kernel
from engine.errors import InputError


def standard_error(sd: float, n: int) -> float:
    """σ/√n: how much the mean of n values varies from sample to sample."""
    return real_number(sd, "σ", 0, above_low=True) / math.sqrt(whole_number(n, "n"))


def standardized(estimate: float, null_value: float, error: float) -> float:
    """(estimate − value under H₀) / standard error: both z and t have this form."""
    return (estimate - null_value) / error


def normal_cdf(z: ArrayLike) -> Any:
    """Φ(z), the share of the standard normal distribution below z."""
    return special.ndtr(z)


def z_p_value(z: ArrayLike, sides: int = 2) -> Any:
    """p = 2(1 − Φ(|z|)), or with one side, the tail that z lies in."""
    return whole_number(sides, "sides", 1, 2) * normal_cdf(-np.abs(z))


def t_p_value(t: ArrayLike, df: int) -> Any:
    """p = P(|T| ≥ |t|), where T has Student's distribution with df degrees of freedom."""
    return 2 * special.stdtr(df, -np.abs(t))


def _probability(value: float, name: str) -> float:
    if not 0 < real_number(value, name) < 1:
        raise InputError("statistics.probability", name=name, value=value)
    return float(value)


def normal_quantile(share: float) -> float:
    """The z with Φ(z) = share."""
    return float(special.ndtri(_probability(share, "Φ(z)")))


def critical_z(alpha: float) -> float:
    """The |z| past which a two-sided test rejects at level α: 1.96 for 0.05."""
    return -normal_quantile(_probability(alpha, "α") / 2)


def critical_t(alpha: float, df: int) -> float:
    """The |t| past which a two-sided test rejects at level α."""
    return -float(special.stdtrit(whole_number(df, "df"), _probability(alpha, "α") / 2))


def binomial_probability(k: int, n: int, chance: float = 0.5) -> float:
    """P(X = k) = C(n, k) qᵏ (1 − q)ⁿ⁻ᵏ, for n trials that each succeed with chance q."""
    k, q = whole_number(k, "k", 0, whole_number(n, "n")), _probability(chance, "q")
    log_ways = -math.log(n + 1) - special.betaln(n - k + 1, k + 1)
    return math.exp(log_ways + k * math.log(q) + (n - k) * math.log1p(-q))


def binomial_tail(k: int, n: int, chance: float = 0.5) -> float:
    """P(X ≥ k): the exact one-sided p-value of k successes in n trials."""
    k, q = whole_number(k, "k", 0, whole_number(n, "n")), _probability(chance, "q")
    return float(special.betainc(k, n - k + 1, q)) if k else 1.0


def sign_test(k: int, n: int) -> float:
    """The exact two-sided p-value of k successes in n fair trials: twice the smaller tail, at most 1."""
    return min(1.0, 2 * binomial_tail(max(whole_number(k, "k", 0, n), n - k), n))


class PairedTest(NamedTuple):
    differences: Vector
    mean: float
    sd: float
    t: float
    df: int
    p: float


@kernel(fastmath={"reassoc"})
def _mean_and_sd(d: Vector) -> tuple[float, float]:
    """d̄ and s = √(Σ (d − d̄)² / (n − 1))."""
    total = squares = 0.0
    for i in range(len(d)):
        total += d[i]
    mean = total / len(d)
    for i in range(len(d)):
        squares += (d[i] - mean) ** 2
    return mean, math.sqrt(squares / (len(d) - 1))


def paired_t_test(a: ArrayLike, b: ArrayLike) -> PairedTest:
    """t = d̄ / (s/√n) for the differences d = a − b, where s divides by n − 1. Two-sided."""
    a, b = as_vector(a, "a"), as_vector(b, "b")
    same_length(a=a, b=b)
    d, n = a - b, len(a)
    if n < 2:
        raise InputError("statistics.one_pair")
    mean, sd = _mean_and_sd(d)
    # Differences that are equal on paper still differ by the rounding of a and b.
    if sd <= 4 * np.finfo(float).eps * max(a.max(), -a.min(), abs(mean)):
        raise InputError("statistics.equal_differences")
    t = standardized(mean, 0, standard_error(sd, n))
    return PairedTest(d, mean, sd, t, n - 1, float(t_p_value(t, n - 1)))


def rejections(p_values: ArrayLike, alpha: float) -> Indices:
    """Which of these tests reject H₀: those with p ≤ α."""
    return np.flatnonzero(as_vector(p_values, "p") <= _probability(alpha, "α"))
