"""Significance tests and simulated experiments, beside SciPy and NumPy."""

from functools import partial

import numpy as np
from scipy import stats

from benchmarks.workload import Race, Workload
from engine.arrays import Matrix, Vector
from engine.statistics import (
    exact_permutation_test,
    paired_t_test,
    permutation_test,
    repeat_t_tests,
    shuffled_labels,
    sign_test,
    simulate_ab_tests,
)
from engine.statistics.simulation import significant_once, significant_with_peeking


def close(ours: float, theirs: float) -> bool:
    return bool(np.isclose(ours, theirs))


def same_share(trials: int, ours: float, theirs: float) -> bool:
    """Two simulations differ by chance: here by up to four of the largest possible standard errors."""
    return abs(ours - theirs) < 4 * np.sqrt(0.5 / trials)


def scipy_permutation(a: Vector, b: Vector, shuffles: float) -> float:
    def gap(x: Matrix, y: Matrix, axis: int) -> Vector:
        return np.abs(y.mean(axis) - x.mean(axis))

    return stats.permutation_test((a, b), gap, n_resamples=shuffles, alternative="greater", rng=0).pvalue


def permutation(n: int, shuffles: int, tied: bool = False) -> Race:
    a, b = np.random.default_rng(0).normal([[0], [1 / np.sqrt(n)]], 1, (2, n)).round(0 if tied else 9)
    peers = {"SciPy": lambda: scipy_permutation(a, b, shuffles)}
    return Race(lambda: permutation_test(a, b, shuffles).p, peers, partial(same_share, shuffles))


def exact(n: int) -> Race:
    a, b = np.random.default_rng(0).normal(size=(2, n))
    return Race(
        lambda: exact_permutation_test(a, b).p, {"SciPy": lambda: scipy_permutation(a, b, np.inf)}, close
    )


def paired(n: int) -> Race:
    a, b = np.random.default_rng(0).normal(size=(2, n))
    return Race(lambda: paired_t_test(a, b).p, {"SciPy": lambda: stats.ttest_rel(a, b).pvalue}, close)


def signs(k: int, n: int) -> Race:
    return Race(lambda: sign_test(k, n), {"SciPy": lambda: stats.binomtest(k, n).pvalue}, close)


def t_tests(n: int, experiments: int) -> Race:
    def peer() -> float:
        a, b = np.random.default_rng(0).standard_normal((2, experiments, n))
        return (stats.ttest_ind(a, b + 0.5, axis=1).pvalue <= 0.05).mean()

    return Race(
        lambda: (repeat_t_tests(n, experiments).p_values(0.5) <= 0.05).mean(),
        {"SciPy": peer},
        partial(same_share, experiments),
    )


def ab_tests(daily: int, days: int, tests: int) -> Race:
    def peer() -> Matrix:
        rng, n = np.random.default_rng(0), daily * np.arange(1, days + 1)
        a, b = (rng.binomial(daily, p, (tests, days)).cumsum(axis=1) / n for p in (0.1, 0.11))
        pooled = (a + b) / 2
        return (b - a) / np.sqrt(2 * pooled * (1 - pooled) / n)

    def agree(ours: Matrix, theirs: Matrix) -> bool:
        return same_share(tests, (ours[:, -1] > 1.96).mean(), (theirs[:, -1] > 1.96).mean())

    return Race(lambda: simulate_ab_tests(0.1, 0.11, daily, days, tests), {"NumPy": peer}, agree)


def labels(n: int, shuffles: int) -> Race:
    """How often the first value of a is dealt to b."""

    def peer() -> float:
        rng, is_b = np.random.default_rng(0), np.arange(2 * n) >= n
        return np.mean([rng.permutation(is_b)[0] for _ in range(shuffles)])

    return Race(
        lambda: np.mean([is_b[0] for is_b in shuffled_labels(n, n, shuffles)]),
        {"NumPy": peer},
        partial(same_share, shuffles),
    )


def peeking(days: int, tests: int) -> Race:
    z = simulate_ab_tests(0.1, 0.1, 200, days, tests)

    def peer() -> tuple[Vector, Vector]:
        crossed = np.abs(z) >= 1.96
        return crossed.mean(axis=0), np.logical_or.accumulate(crossed, axis=1).mean(axis=0)

    return Race(
        lambda: (significant_once(z, 1.96), significant_with_peeking(z, 1.96)), {"NumPy": peer}, np.allclose
    )


WORKLOADS = [
    Workload("Permutation test, 2×12 values, 2,000 shuffles", 2, partial(permutation, 12, 2000)),
    Workload(
        "Permutation test, 2×1,000 tied values, 5,000 shuffles", 2, partial(permutation, 1000, 5000, True)
    ),
    *(Workload(f"Exact permutation test, 2×{n} values", 2, partial(exact, n)) for n in (4, 9)),
    *(Workload(f"Paired t-test, {n:,} pairs", 2, partial(paired, n)) for n in (10, 1_000_000)),
    Workload("Sign test, 10 trials", 2, partial(signs, 8, 10)),
    Workload("Sign test, 1,000,000 trials", 2, partial(signs, 500_600, 1_000_000)),
    Workload("Repeated t-tests, 2,000 of 2×20 values", 2, partial(t_tests, 20, 2000)),
    Workload("Repeated t-tests, 100,000 of 2×50 values", 2, partial(t_tests, 50, 100_000)),
    Workload("A/B tests, 2,000 of 30 days", 2, partial(ab_tests, 200, 30, 2000)),
    Workload("A/B tests, 50,000 of 60 days", 2, partial(ab_tests, 200, 60, 50_000)),
    Workload("Peeking at A/B tests, 2,000 of 30 days", 2, partial(peeking, 30, 2000)),
    Workload("Peeking at A/B tests, 50,000 of 60 days", 2, partial(peeking, 60, 50_000)),
    *(
        Workload(f"Shuffled labels, 2×{n:,} values, 2,000 shuffles", 2, partial(labels, n, 2000))
        for n in (12, 5000)
    ),
]
