import math

import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.linear.descent import gradient_step
from engine.linear.log_odds import log_loss, logistic_gradient, odds_ratio, sigmoid
from engine.linear.model import linear_score
from quizzes.common.linear import with_target
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import settled, settled_ratio, size_of
from quizzes.steps import Solution, number, vector


def draw_probability(rng: np.random.Generator) -> Givens | None:
    w, b = rng.integers(2, 13, 2) * rng.choice([-0.1, 0.1], 2), rng.integers(-10, 11) / 10
    x = rng.integers(1, 5, 2)
    if not 0.25 < abs(linear_score(x, w, b)) < 3:
        return None
    return {"w": w.round(1), "b": b, "x": x, "change": rng.integers(2, 4)}


def solve_probability(w: list[float], b: float, x: list[float], change: int) -> Solution:
    return Solution(
        number("score", lambda: linear_score(x, w, b)),
        number("p", lambda score: sigmoid(score), sign=lambda score: sigmoid(-score)),
        number(
            "ratio",
            lambda: odds_ratio(w[0], change),
            sign=lambda: odds_ratio(-w[0], change),
            one_unit=lambda: odds_ratio(w[0]),
            log_odds=lambda: w[0] * change,
        ),
    )


def draw_loss(rng: np.random.Generator) -> Givens:
    return {
        "y": rng.permutation([0, 1, *rng.integers(0, 2, 2)]),
        "p": rng.choice(np.arange(1, 10), 4, False) / 10,
    }


def solve_loss(y: list[int], p: list[float]) -> Solution:
    loss = log_loss(y, p)
    terms = [log_loss(label, chance) for label, chance in zip(y, p, strict=True)]
    return Solution(
        number(
            "loss",
            lambda: loss,
            summed=lambda: loss * len(y),
            bits=lambda: loss / math.log(2),
            all_positive=lambda: log_loss(np.ones(len(y)), p),
            positives_only=lambda: np.dot(y, terms) / len(y),
        ),
        given=np.where(y, p, np.subtract(1, p)),
        terms=terms,
    )


def draw_step(rng: np.random.Generator) -> Givens | None:
    X, y, w = rng.integers(-2, 4, (2, 2)), rng.permutation(2), rng.choice([-1, -0.5, 0.5, 1], 2)
    # A gradient that nearly cancels could not be had to three figures from rounded probabilities.
    if abs(linear_score(X, w)).max() > 2 or abs(logistic_gradient(X, y, w)).min() < 0.1:
        return None
    rate = rng.choice([0.3, 0.5])
    if abs(gradient_step(w, logistic_gradient(X, y, w)[:2], rate)).min() < 0.1:
        return None
    return {"names": ["x₁", "x₂"], "X": X, "y": y, "w": w, "rate": rate, "loss": "averaged"}


def solve_step(
    names: list[str], X: list[list[float]], y: list[int], w: list[float], rate: float, loss: str
) -> Solution:
    n, scores, start = len(y), settled(linear_score(X, w), np.abs(X) @ np.abs(w)), [*w, 0]
    # A probability next to 1 keeps few digits of its distance from 1, so a far smaller gradient is 0.
    averaged = settled_ratio(logistic_gradient(X, y, w), np.append(size_of(X) / n, 1))
    gradients = {"averaged": averaged, "summed": n * averaged}
    other = {name: lambda value=value: value for name, value in gradients.items() if name != loss}
    errors = sigmoid(scores) - y
    return Solution(
        vector("gradient", lambda: gradients[loss], len(start), **other),
        vector(
            "moved",
            lambda gradient: settled_ratio(gradient_step(start, gradient, rate), np.abs(start)),
            len(start),
            uphill=lambda gradient: gradient_step(start, -gradient, rate),
        ),
        rows=with_target(X, y),
        n=n,
        start=start,
        work=np.column_stack([scores, sigmoid(scores), errors, errors[:, None] * X]),
        sums=gradients["summed"],
    )


def own_table(table: Dataset, start: float, **settings: object) -> Givens:
    w = [start] * len(table.columns)
    return {"names": table.feature_names, "X": table.X, "y": table.y, "w": w, **settings}


def show_step(X: list[list[float]], y: list[int], w: list[float], rate: float, **_: object) -> Givens:
    return {"rows": with_target(X, y), "start": [*w, 0], "rate": rate, "step": 1}


STEP_SETTINGS: dict = {
    "start": Between(-10.0, 10.0, 0.0),
    "rate": Between(0.0001, 10.0, 0.1),
    "loss": OneOf(("averaged", "summed")),
}

TYPES = [
    QuestionType("probability", draw_probability, solve_probability),
    QuestionType("loss", draw_loss, solve_loss),
    QuestionType(
        "step",
        draw_step,
        solve_step,
        demo=show_step,
        own=OwnNumbers(Needs("binary", max_features=4, max_rows=30), own_table, STEP_SETTINGS),
    ),
]
