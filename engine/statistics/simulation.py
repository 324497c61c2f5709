"""Experiments run thousands of times over, to see how often a test is fooled."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from engine.arrays import Indices, Matrix, Vector
from engine.checks import real_number, whole_number
from engine.compiling import kernel
from engine.draws import guided, new_stream, outcome, uniform
from engine.statistics.significance import t_p_value


@kernel
def compare_normal_groups(rng: np.random.Generator, n: int, differences: Vector, errors: Vector) -> None:
    """For two standard normal groups of n: the difference of their means, and its estimated error.

    The two are independent, with known distributions, so they are drawn without drawing the 2n values:
    the difference is N(0, 2/n), and the pooled variance is χ² with 2n − 2 degrees of freedom over 2n − 2.
    """
    for i in range(len(differences)):
        differences[i] = rng.standard_normal() * math.sqrt(2 / n)
        variance = rng.standard_gamma(n - 1.0) / (n - 1)
        errors[i] = math.sqrt(2 * variance / n)


@dataclass(frozen=True)
class RepeatedTTests:
    n: int
    differences: Vector
    errors: Vector

    def p_values(self, effect: float) -> Vector:
        """Each experiment's two-sided p-value, had the second group's mean been `effect` SDs higher."""
        return t_p_value((self.differences + real_number(effect, "effect")) / self.errors, 2 * self.n - 2)


def repeat_t_tests(n: int, experiments: int, seed: int = 0) -> RepeatedTTests:
    """Two-sample t-tests on normal groups of n, with a pooled variance."""
    n = whole_number(n, "n", 2)
    differences, errors = np.empty((2, whole_number(experiments, "experiments")))
    compare_normal_groups(np.random.default_rng(seed), n, differences, errors)
    return RepeatedTTests(n, differences, errors)


def _conversions_per_day(visitors: int, p: float) -> tuple[Vector, Indices, int]:
    """The binomial distribution for `outcome`, and its lowest count. Chances below 1e-17 are left out."""
    reach = 10 * math.sqrt(visitors * p * (1 - p)) + 30
    counts = np.arange(max(0, int(visitors * p - reach)), min(visitors, int(visitors * p + reach)) + 1)
    return *guided(special.bdtr(counts, visitors, p)), int(counts[0])


@kernel
def run_ab_tests(
    a: tuple[Vector, Indices, int], b: tuple[Vector, Indices, int], daily: int, stream: int, z: Matrix
) -> None:
    """z[test, day]: the two-proportion z on all visitors so far, and 0 while all have behaved alike."""
    tests, days = z.shape
    for test in range(tests):
        x_a = x_b = 0
        for day in range(days):
            draw = 2 * (test * days + day)
            x_a += a[2] + outcome(a[0], a[1], uniform(stream, draw))
            x_b += b[2] + outcome(b[0], b[1], uniform(stream, draw + 1))
            # With n in each group, z = (x_B − x_A) / √(2n p̂(1 − p̂)), and 2n p̂ = x_A + x_B.
            variance = (x_a + x_b) * (1 - (x_a + x_b) / (2 * daily * (day + 1)))
            z[test, day] = (x_b - x_a) / math.sqrt(variance) if variance > 0 else 0.0


def simulate_ab_tests(p_a: float, p_b: float, daily: int, days: int, tests: int, seed: int = 0) -> Matrix:
    """z after each day (tests, days), when each group gets `daily` visitors who convert at its true rate."""
    daily = whole_number(daily, "daily", 1, 10**8)
    a = _conversions_per_day(daily, real_number(p_a, "p_A", 0, 1))
    b = _conversions_per_day(daily, real_number(p_b, "p_B", 0, 1))
    z = np.empty((whole_number(tests, "tests"), whole_number(days, "days")))
    run_ab_tests(a, b, daily, new_stream(np.random.default_rng(seed)), z)
    return z


@kernel
def _count_significant(z: Matrix, critical: float, counts: Indices) -> None:
    for test in range(len(z)):
        for day in range(len(counts)):
            counts[day] += abs(z[test, day]) >= critical


def significant_once(z: Matrix, critical: float) -> Vector:
    """For each day, the share of tests that are significant if they are looked at on that day only."""
    counts = np.zeros(z.shape[1], np.int64)
    _count_significant(np.ascontiguousarray(z, float), float(critical), counts)
    return counts / len(z)


@kernel
def _first_significant(z: Matrix, critical: float, stops: Indices) -> None:
    tests, days = z.shape
    for test in range(tests):
        # Looking at every day, many at once, is faster than stopping at the first.
        first = days
        for day in range(days):
            first = min(first, day if abs(z[test, day]) >= critical else days)
        stops[test] = first


def stopping_days(z: Matrix, critical: float) -> Indices:
    """The first day, from 0, on which each test is significant; the number of days if it never is."""
    stops = np.empty(len(z), np.int64)
    _first_significant(np.ascontiguousarray(z, float), float(critical), stops)
    return stops


def significant_with_peeking(z: Matrix, critical: float) -> Vector:
    """For each day, the share of tests that were significant on that day or on any before it."""
    tests, days = z.shape
    return np.bincount(stopping_days(z, critical), minlength=days)[:days].cumsum() / tests
