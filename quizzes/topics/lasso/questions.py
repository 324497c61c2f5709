import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Vector
from engine.data.dataset import Dataset, Needs
from engine.linear.descent import gradient_step
from engine.linear.lasso import soft_threshold, zeroing_penalty
from quizzes.common.linear import centered_columns, with_target
from quizzes.own_numbers import OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, product_size, settled
from quizzes.steps import Function, Solution, number, vector

# Each error term as a multiple of RSS/(2n), given n.
LOSSES = {"half_mean": lambda n: 1, "half_sum": lambda n: n, "whole_sum": lambda n: 2 * n}


def hard_threshold(z: ArrayLike, threshold: float) -> Vector:
    return np.where(np.abs(z) > threshold, z, 0.0)


def draw_threshold(rng: np.random.Generator) -> Givens:
    t = rng.integers(3, 10)
    z = [t + rng.integers(1, 20), -t - rng.integers(1, 20), rng.integers(1, t) * rng.choice([-1, 1])]
    return {"z": rng.permutation(z) / 10, "t": t / 10}


def solve_threshold(z: list[float], t: float) -> Solution:
    return Solution(
        vector(
            "w",
            lambda: soft_threshold(z, t),
            3,
            hard=lambda: hard_threshold(z, t),
            no_sign=lambda: soft_threshold(np.abs(z), t),
            overshot=lambda: z - t * np.sign(z),
        ),
        sizes=np.abs(z),
    )


def draw_step(rng: np.random.Generator) -> Givens | None:
    w, gradient = rng.integers(-12, 13, 2) / 10, rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 2)
    rate, penalty = rng.choice([0.1, 0.2]), rng.choice([1.5, 2, 2.5, 3])
    sizes = np.abs(gradient_step(w, gradient, rate))
    if not 0.01 < sizes.min() < rate * penalty - 0.01 or sizes.max() < rate * penalty + 0.05:
        return None
    return {"w": w, "gradient": gradient, "rate": rate, "penalty": penalty}


def solve_step(w: list[float], gradient: list[float], rate: float, penalty: float) -> Solution:
    return Solution(
        vector(
            "z", lambda: gradient_step(w, gradient, rate), 2, uphill=lambda: gradient_step(w, gradient, -rate)
        ),
        number("cut", lambda: rate * penalty, no_rate=lambda: penalty),
        vector("new", lambda z, cut: soft_threshold(z, cut), 2, hard=lambda z, cut: hard_threshold(z, cut)),
    )


def draw_zeroing(rng: np.random.Generator) -> Givens:
    y = centered_columns(rng, 4, 1, reach=4)[:, 0] + rng.integers(0, 5)
    return {"names": ["x₁", "x₂"], "X": centered_columns(rng, 4, 2), "y": y, "loss": "half_mean"}


def solve_zeroing(names: list[str], X: list[list[float]], y: list[float], loss: str) -> Solution:
    n, deviations = len(y), centered(y)
    sums = settled(deviations @ centered(X), product_size(X, y))
    largest = zeroing_penalty(X, y) if sums.any() else 0.0
    others: dict[str, Function] = {
        name: lambda k=k: k(n) * largest for name, k in LOSSES.items() if name != loss
    }
    if -sums.min() > sums.max():
        others["signed"] = lambda: LOSSES[loss](n) * sums.max() / n
    return Solution(
        number("largest", lambda: LOSSES[loss](n) * largest, **others),
        rows=with_target(X, y),
        n=n,
        y_mean=mean_of(y),
        deviations=deviations,
        columns=centered(X).T,
        sums=sums,
        top=np.abs(sums).max(),
    )


def own_table(table: Dataset, loss: str) -> Givens:
    return {"names": table.feature_names, "X": table.X, "y": table.values, "loss": loss}


def show_zeroing(X: list[list[float]], y: list[float], **_: object) -> Givens:
    return {"view": "diamond", "rows": with_target(X, y), "penalty": zeroing_penalty(X, y)}


TYPES = [
    QuestionType("threshold", draw_threshold, solve_threshold),
    QuestionType("step", draw_step, solve_step),
    QuestionType(
        "zeroing",
        draw_zeroing,
        solve_zeroing,
        demo=show_zeroing,
        own=OwnNumbers(
            Needs("number", max_features=6, max_rows=20), own_table, {"loss": OneOf(tuple(LOSSES))}
        ),
    ),
]
