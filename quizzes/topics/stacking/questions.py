import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.ensembles.stacking import base_fits, best_weight, meta_shape, mix, weight_sums
from engine.linear.log_odds import sigmoid
from engine.linear.model import linear_score
from engine.metrics.regression import mse
from quizzes.own_numbers import OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import settled, settled_square, size_of
from quizzes.steps import Solution, count, number


def draw_shape(rng: np.random.Generator) -> Givens:
    return {
        "n": 600 * rng.integers(1, 9),
        "models": rng.integers(2, 7),
        "k": rng.choice([3, 4, 5, 10]),
        "classes": rng.integers(3, 7),
    }


def solve_shape(n: int, models: int, k: int, classes: int) -> Solution:
    rows, columns = meta_shape(n, models, classes)
    return Solution(
        count("rows", lambda: rows, one_fold=lambda: rows // k),
        count(
            "columns", lambda: columns, per_fold=lambda: columns * k, labels=lambda: meta_shape(n, models)[1]
        ),
        count(
            "fits",
            lambda: base_fits(models, k),
            no_refit=lambda: base_fits(models, k, refit=False),
            one_model=lambda: base_fits(1, k),
            with_meta=lambda: base_fits(models, k) + 1,
        ),
    )


def draw_prediction(rng: np.random.Generator) -> Givens:
    return {
        "z": rng.integers(1, 10, 3) / 10,
        "weights": rng.choice([-0.5, 0.5, 1, 1.5, 2, 2.5, 3], 3, replace=False),
        "intercept": -rng.integers(2, 7) / 2,
    }


def solve_prediction(z: list[float], weights: list[float], intercept: float) -> Solution:
    return Solution(
        number(
            "score",
            lambda: linear_score(z, weights, intercept),
            no_intercept=lambda: linear_score(z, weights),
        ),
        number("p", lambda score: sigmoid(score), averaged=lambda: np.mean(z)),
        mean=np.mean(z),
    )


def draw_weight(rng: np.random.Generator) -> Givens | None:
    y = rng.integers(5, 16, 4)
    a, b = y + rng.integers(-3, 4, (2, 4))
    return {"y": y, "a": a, "b": b} if (a != b).any() and 0.1 < best_weight(y, a, b) < 0.9 else None


def solve_weight(y: list[float], a: list[float], b: list[float]) -> Solution:
    (cross, gap), sizes = weight_sums(y, a, b), size_of([y, a, b])
    cross = settled(cross, sizes @ size_of(np.subtract([y, a], b)))
    best = best_weight(y, a, b) if cross else 0.0
    size = (1 + abs(best)) * sizes.sum()

    def error(w: float) -> float:
        return settled_square(mse(y, mix(a, b, w)), size)

    return Solution(
        number("w", lambda: best, other_model=lambda: 1 - best),
        number("error", error, summed=lambda w: len(y) * error(w)),
        given=list(zip(range(1, len(y) + 1), y, a, b, strict=True)),
        working=list(zip(range(1, len(y) + 1), np.subtract(y, b), np.subtract(a, b), strict=True)),
        cross=cross,
        gap=gap,
        mixed=settled(mix(a, b, best), size),
        squares=len(y) * error(best),
        alone=[mse(y, a), mse(y, b)],
    )


def own_weight(table: Dataset) -> Givens:
    givens = {"y": table.values, "a": table.X[:, 0], "b": table.X[:, 1]}
    # This refuses two equal models before anything is shown.
    best_weight(**givens)
    return givens


def show_weight(y: list[float], a: list[float], b: list[float]) -> Givens:
    return {"view": "pair", "pair": list(zip(y, a, b, strict=True))}


OWN_WEIGHT = OwnNumbers(
    Needs("number", min_features=2, max_features=2, max_rows=30, role="predictions"), own_weight
)

TYPES = [
    QuestionType("shape", draw_shape, solve_shape),
    QuestionType("prediction", draw_prediction, solve_prediction),
    QuestionType("weight", draw_weight, solve_weight, show_weight, OWN_WEIGHT),
]
