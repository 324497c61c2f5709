import math

import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.statistics.permutation import all_splits, exact_permutation_test
from engine.statistics.significance import (
    binomial_probability,
    binomial_tail,
    critical_t,
    normal_cdf,
    paired_t_test,
    standard_error,
    standardized,
    z_p_value,
)
from quizzes.own_numbers import Between, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import settled, size_of
from quizzes.steps import Solution, choice, count, number

DECISIONS = ("reject", "keep")


def decide(is_significant: bool) -> str:
    return "reject" if is_significant else "keep"


def draw_z(rng: np.random.Generator) -> Givens:
    root, error = rng.choice([4, 5, 6, 8, 10]), rng.choice([0.5, 1, 2, 2.5])
    claimed, z = rng.choice([200, 250, 400, 500]), rng.choice([-1, 1]) * rng.integers(11, 27) / 10
    mean, alpha = round(claimed + z * error, 2), rng.choice([0.05, 0.05, 0.1])
    return {"claimed": claimed, "sd": root * error, "n": root**2, "mean": mean, "alpha": alpha}


def solve_z(claimed: float, sd: float, n: int, mean: float, alpha: float) -> Solution:
    error = standard_error(sd, n)
    size = abs(standardized(mean, claimed, error))
    # Even steps keep the needed entry from standing out. One more serves the usual mistake.
    ladder = 1.1 + 0.1 * (round(10 * size - 11) % 3) + 0.3 * np.arange(6)
    entries = np.unique(np.round([size, size * error / sd, *ladder], 2))
    return Solution(
        number(
            "z",
            lambda: standardized(mean, claimed, error),
            sd_for_error=lambda: standardized(mean, claimed, sd),
        ),
        number("p", lambda z: z_p_value(z), one_side=lambda z: z_p_value(z, sides=1)),
        choice("decision", lambda p: decide(p <= alpha), DECISIONS),
        error=error,
        size=size,
        below=np.round(normal_cdf(size), 5),
        entries=entries.tolist(),
        areas=np.round(normal_cdf(entries), 5).tolist(),
    )


def draw_binomial(rng: np.random.Generator) -> Givens:
    n = int(rng.integers(7, 17))
    return {"n": n, "wins": n - rng.integers(1, min(4, (n - 1) // 2 - 1) + 1)}


def solve_binomial(n: int, wins: int) -> Solution:
    ways = [math.comb(n, k) for k in range(wins, n + 1)]
    return Solution(
        number(
            "tail",
            lambda: binomial_tail(wins, n),
            exactly=lambda: binomial_probability(wins, n),
            beyond=lambda: binomial_tail(wins + 1, n),
        ),
        number("p", lambda tail: min(1, 2 * tail), one_side=lambda tail: tail),
        ways=ways,
        total=sum(ways),
        outcomes=2**n,
    )


def draw_paired(rng: np.random.Generator) -> Givens | None:
    a = rng.integers(62, 92, rng.choice([4, 5]))
    differences = rng.integers(-2, 7, len(a))
    if differences.sum() % len(a) or differences.sum() == 0 or np.ptp(differences) == 0:
        return None
    return {"names": ["A", "B"], "a": a, "b": a + differences, "alpha": 0.05}


def solve_paired(names: list[str], a: list[float], b: list[float], alpha: float) -> Solution:
    test, n = paired_t_test(b, a), len(a)
    critical, size = critical_t(alpha, test.df), size_of(a) + size_of(b)
    squares = settled(test.differences - test.mean, size) ** 2
    return Solution(
        number("mean", lambda: settled(test.mean, size / n)),
        number("sd", lambda: test.sd, divided_by_n=lambda: np.std(test.differences)),
        number(
            "t",
            lambda mean, sd: standardized(mean, 0, standard_error(sd, n)),
            sd_for_error=lambda mean, sd: standardized(mean, 0, sd),
        ),
        choice("decision", lambda t: decide(abs(t) >= critical), DECISIONS),
        n=n,
        df=test.df,
        p=test.p,
        critical=critical,
        differences=test.differences,
        total=settled(test.differences.sum(), size),
        squares=squares,
        spread=squares.sum(),
    )


def pairs(table: Dataset, alpha: float) -> Givens:
    return {"names": table.feature_names, "a": table.X[:, 0], "b": table.X[:, 1], "alpha": alpha}


def draw_permutation(rng: np.random.Generator) -> Givens | None:
    a, b = map(np.sort, np.split(rng.choice(np.arange(1, 16), 5, replace=False), [2]))
    return {"a": a, "b": b} if exact_permutation_test(a, b).p <= 0.6 else None


def solve_permutation(a: list[int], b: list[int]) -> Solution:
    null = exact_permutation_test(a, b)
    splits = len(null.differences)
    return Solution(
        number("difference", lambda: null.observed),
        count(
            "extreme",
            lambda: null.extreme.sum(),
            one_side=lambda: (null.extreme & (null.differences * null.observed > 0)).sum(),
            left_out=lambda: null.extreme.sum() - 1,
        ),
        number("p", lambda extreme: extreme / splits),
        splits=splits,
        rows=list(
            zip(np.array(a + b)[all_splits(len(a), len(a + b))], null.differences, null.extreme, strict=True)
        ),
    )


TWO_COLUMNS = Needs(None, min_features=2, max_features=2, max_rows=60, role="samples")

TYPES = [
    QuestionType("z_test", draw_z, solve_z),
    QuestionType("binomial", draw_binomial, solve_binomial),
    QuestionType(
        "paired_t",
        draw_paired,
        solve_paired,
        own=OwnNumbers(TWO_COLUMNS, pairs, {"alpha": Between(0.001, 0.2, 0.05)}),
    ),
    QuestionType("permutation", draw_permutation, solve_permutation, demo=lambda a, b: {"groups": [a, b]}),
]
