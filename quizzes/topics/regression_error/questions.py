import math
from collections.abc import Callable

import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.metrics.regression import mae, mape, mse, r2, r2_of, rmse, rss, tss
from quizzes.own_numbers import OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, settled_ratio
from quizzes.steps import Solution, number, percent

SMALL_ERRORS = [-4, -3, -2, -1, 1, 2, 3, 4]


def draw_errors(rng: np.random.Generator) -> Givens:
    y = rng.choice(np.arange(6, 30), rng.integers(4, 7), replace=False)
    return {"y": y, "predicted": y + rng.choice(SMALL_ERRORS, len(y))}


def solve_rmse(y: list[float], predicted: list[float]) -> Solution:
    errors = np.subtract(y, predicted)
    return Solution(
        number("mse", lambda: mse(y, predicted), summed=lambda: rss(y, predicted)),
        number(
            "rmse", lambda mse: math.sqrt(mse), no_root=lambda mse: mse, absolute=lambda: mae(y, predicted)
        ),
        rows=list(zip(y, predicted, errors, errors**2, strict=True)),
        rss=rss(y, predicted),
    )


def draw_percentages(rng: np.random.Generator) -> Givens:
    y = rng.choice([10, 20, 25, 40, 50, 80, 100, 200], 4, replace=False)
    return {"y": y, "predicted": y + rng.choice(SMALL_ERRORS, 4) * np.ceil(y / 15).astype(int)}


def solve_mape(y: list[float], predicted: list[float]) -> Solution:
    errors = np.subtract(y, predicted)
    return Solution(
        percent(
            "mape",
            lambda: 100 * mape(y, predicted),
            by_prediction=lambda: 100 * mape(predicted, y),
            totals=lambda: 100 * abs(errors).sum() / np.abs(y).sum(),
        ),
        rows=list(zip(y, predicted, abs(errors), 100 * abs(errors / y), strict=True)),
        total=100 * abs(errors / y).sum(),
    )


def draw_outlier(rng: np.random.Generator) -> Givens | None:
    y, errors = rng.choice(np.arange(14, 36), 5, replace=False), rng.choice([-2, -1, 1, 2], 5)
    errors[rng.integers(5)] = rng.choice([-1, 1]) * rng.integers(8, 14)
    # A whole mean keeps the squares whole, and an R² away from 0 survives rounding.
    return {"y": y, "predicted": y - errors} if y.sum() % 5 == 0 and abs(r2(y, y - errors)) > 0.1 else None


def solve_outlier(y: list[float], predicted: list[float]) -> Solution:
    errors, mean = np.subtract(y, predicted), mean_of(y)
    return Solution(
        number("mae", lambda: mae(y, predicted), signed=lambda: abs(errors.mean())),
        number("rss", lambda: rss(y, predicted)),
        number("tss", lambda: tss(y), of_predictions=lambda: tss(predicted)),
        number("r2", lambda rss, tss: settled_ratio(r2_of(rss, tss)), unexplained=lambda rss, tss: rss / tss),
        rows=list(zip(y, predicted, abs(errors), errors**2, centered(y) ** 2, strict=True)),
        mean=mean,
        total=abs(errors).sum(),
        worst=abs(errors).max(),
        rmse=rmse(y, predicted),
    )


def own_numbers(metric: Callable[..., float]) -> OwnNumbers:
    def givens(table: Dataset) -> Givens:
        # Where the metric is undefined, it refuses the table and names the cause.
        metric(table.values, table.X[:, 0])
        return {"y": table.values, "predicted": table.X[:, 0]}

    return OwnNumbers(Needs("number", max_features=1, max_rows=100, role="predictions"), givens)


def show_pairs(y: list[float], predicted: list[float]) -> Givens:
    return {"pairs": list(zip(y, predicted, strict=True))}


TYPES = [
    QuestionType("rmse", draw_errors, solve_rmse, demo=show_pairs, own=own_numbers(rmse)),
    QuestionType("mape", draw_percentages, solve_mape, demo=show_pairs, own=own_numbers(mape)),
    QuestionType("outlier", draw_outlier, solve_outlier, demo=show_pairs, own=own_numbers(r2)),
]
