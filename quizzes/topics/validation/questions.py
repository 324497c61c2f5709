import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.validation.estimates import NearestNeighborRule
from engine.validation.scoring import mean_and_sd
from engine.validation.splitters import fold_sizes, leave_one_out
from quizzes.exact import in_whole_units
from quizzes.own_numbers import OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, settled, size_of, sum_of
from quizzes.steps import Solution, count, number

DIVISORS = {"sample": 1, "population": 0}


def draw_folds(rng: np.random.Generator) -> Givens | None:
    n, k = rng.integers(23, 121), rng.choice([3, 4, 5, 6, 8, 10])
    return {"n": n, "k": k, "models": rng.integers(2, 7), "repeats": rng.integers(2, 6)} if n % k else None


def solve_folds(n: int, k: int, models: int, repeats: int) -> Solution:
    sizes = fold_sizes(n, k)
    return Solution(
        count("largest", lambda: sizes[0], rounded_down=lambda: sizes[-1]),
        count("train", lambda largest: n - largest),
        count(
            "fits",
            lambda: models * repeats * k,
            no_folds=lambda: models * repeats,
            one_fewer=lambda: models * repeats * (k - 1),
        ),
        sizes=sizes,
        left_over=n % k,
    )


def draw_scores(rng: np.random.Generator) -> Givens | None:
    gaps = rng.integers(-6, 7, rng.choice([4, 5]))
    scores = (rng.integers(70, 92) + gaps) / 100
    return {"scores": scores, "divisor": "sample"} if gaps.sum() == 0 and gaps.any() else None


def solve_spread(scores: list[float], divisor: str) -> Solution:
    mean, sd = settled(mean_and_sd(scores, DIVISORS[divisor]), size_of(scores))
    others = {
        name: lambda ddof=ddof: mean_and_sd(scores, ddof)[1]
        for name, ddof in DIVISORS.items()
        if name != divisor
    }
    gaps = centered(scores)
    return Solution(
        number("mean", lambda: mean),
        number("sd", lambda: sd, variance=lambda: sd**2, **others),
        rows=list(zip(scores, gaps, gaps**2, strict=True)),
        total=sum_of(scores),
        squares=gaps @ gaps,
        parts=len(scores) - DIVISORS[divisor],
    )


def draw_line(rng: np.random.Generator) -> Givens | None:
    x = np.sort(rng.choice(np.arange(1, 30), rng.integers(6, 9), replace=False))
    is_b = (np.arange(len(x)) >= len(x) / 2) ^ (rng.random(len(x)) < 0.25)
    return (
        {"points": x[:, None], "labels": np.where(is_b, "B", "A")} if 2 <= is_b.sum() <= len(x) - 2 else None
    )


def solve_leave_one_out(points: list[list[float]], labels: list[str]) -> Solution:
    whole, unit = in_whole_units(points)
    rule, folds = NearestNeighborRule(whole, labels), leave_one_out(len(labels))
    neighbors, wrong = rule.neighbors(folds.fold), rule.on_folds(folds).wrong
    # Each row's first distance is the 0 to itself.
    nearest, next_nearest = rule.distances[:, 1], rule.distances[:, 2]
    return Solution(
        count("errors", lambda: wrong.sum(), kept_itself=lambda: 0, right=lambda: (~wrong).sum()),
        number("rate", lambda errors: errors / rule.n, training_size=lambda errors: errors / (rule.n - 1)),
        tie=bool(np.isclose(nearest, next_nearest, atol=0).any()),
        rows=list(zip(neighbors, unit * nearest, wrong, strict=True)),
    )


def table_points(table: Dataset) -> Givens:
    return {"points": table.X, "labels": table.target}


TYPES = [
    QuestionType(
        "folds", draw_folds, solve_folds, demo=lambda n, k, **_: {"method": "k_fold", "n": n, "k": k}
    ),
    QuestionType(
        "spread",
        draw_scores,
        solve_spread,
        own=OwnNumbers(
            Needs(None, max_features=1, max_rows=100, role="scores"),
            lambda table, divisor: {"scores": table.X[:, 0], "divisor": divisor},
            {"divisor": OneOf(tuple(DIVISORS))},
        ),
    ),
    QuestionType(
        "leave_one_out",
        draw_line,
        solve_leave_one_out,
        own=OwnNumbers(Needs("classes", max_features=8, min_rows=3, max_rows=60), table_points),
    ),
]
