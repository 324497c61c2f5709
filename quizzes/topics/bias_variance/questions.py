import math

import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.ensembles.decomposition import bias_squared, expected_error, variance, variance_of_mean
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, settled_square, size_of, sum_of
from quizzes.steps import Solution, number

DDOF = {"n": 0, "n_minus_one": 1}


def draw_terms(rng: np.random.Generator) -> Givens:
    center = rng.integers(8, 30)
    return {
        "predictions": center + rng.integers(-5, 6, 5),
        "truth": center + rng.integers(-4, 5),
        "divisor": "n",
    }


def solve_terms(predictions: list[float], truth: float, divisor: str) -> Solution:
    ddof, mean, size = DDOF[divisor], mean_of(predictions), size_of(predictions)
    return Solution(
        number("mean", lambda: mean),
        number(
            "bias2",
            lambda mean: settled_square(bias_squared([mean], truth), size),
            unsquared=lambda mean: abs(mean - truth),
        ),
        number(
            "variance",
            lambda: settled_square(variance(predictions, ddof), size),
            other_divisor=lambda: variance(predictions, 1 - ddof),
            around_truth=lambda: variance(predictions) + bias_squared(predictions, truth),
        ),
        total=sum_of(predictions),
        squares=centered(predictions) ** 2,
        count=len(predictions) - ddof,
    )


def draw_error(rng: np.random.Generator) -> Givens:
    truth, bias = rng.integers(10, 40), rng.choice([-1, 1]) * rng.choice([0.5, 1.5, 2, 2.5, 3, 4])
    return {
        "truth": truth,
        "mean": truth + bias,
        "spread": rng.integers(2, 13) / 2,
        "noise_sd": rng.choice([0.5, 1.5, 2, 3]),
    }


def solve_error(truth: float, mean: float, spread: float, noise_sd: float) -> Solution:
    bias2 = bias_squared([mean], truth)
    return Solution(
        number(
            "error",
            lambda: expected_error(bias2, spread, noise_sd),
            no_noise=lambda: expected_error(bias2, spread, 0),
            unsquared=lambda: expected_error(math.sqrt(bias2), spread, noise_sd),
            noise_unsquared=lambda: expected_error(bias2, spread, math.sqrt(noise_sd)),
        ),
        number(
            "floor",
            lambda: expected_error(bias2, 0, noise_sd),
            no_bias=lambda: expected_error(0, 0, noise_sd),
            no_noise=lambda: expected_error(bias2, 0, 0),
            unsquared=lambda: expected_error(math.sqrt(bias2), 0, noise_sd),
            noise_unsquared=lambda: expected_error(bias2, 0, math.sqrt(noise_sd)),
        ),
        bias2=bias2,
    )


def draw_average(rng: np.random.Generator) -> Givens:
    return {
        "spread": rng.integers(2, 21),
        "rho": rng.integers(1, 8) / 10,
        "models": rng.choice([4, 5, 8, 10, 20]),
    }


def solve_average(spread: float, rho: float, models: int) -> Solution:
    limit = spread * rho
    return Solution(
        number(
            "averaged",
            lambda: variance_of_mean(spread, rho, models),
            independent=lambda: variance_of_mean(spread, 0, models),
            whole_share=lambda: limit + variance_of_mean(spread, 0, models),
        ),
        number("limit", lambda: limit, independent=lambda: 0),
    )


def own_terms(table: Dataset, truth: float, divisor: str) -> Givens:
    return {"predictions": table.X[:, 0], "truth": truth, "divisor": divisor}


OWN_TERMS = OwnNumbers(
    Needs(None, max_features=1, max_rows=30),
    own_terms,
    {"truth": Between(-1e15, 1e15, 0.0), "divisor": OneOf(tuple(DDOF))},
)

TYPES = [
    QuestionType(
        "terms",
        draw_terms,
        solve_terms,
        lambda predictions, truth, **_: {"predictions": predictions, "truth": truth},
        OWN_TERMS,
    ),
    QuestionType("error", draw_error, solve_error),
    QuestionType("average", draw_average, solve_average),
]
