import numpy as np

from engine.data.dataset import Needs
from engine.linear.elimination import determinant, solve_normal_equations
from engine.linear.least_squares import normal_equations, residuals
from engine.linear.model import linear_score
from engine.linear.ridge import ridge_objective, ridge_weight
from engine.metrics.regression import rss
from quizzes.common.linear import centered_columns, intercept_size, own_points, with_target
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, product_size, settled
from quizzes.steps import Solution, number, vector

PENALTIES = [2, 3, 4, 5, 10]


def draw_single(rng: np.random.Generator) -> Givens:
    dx, dy = centered_columns(rng, 4, 2).T
    order = np.argsort(dx)
    x, y = dx[order] + rng.integers(1, 4), dy[order] + rng.integers(3, 8)
    return {"x": x, "y": y, "penalty": rng.choice(PENALTIES), "loss": "summed"}


def solve_single(x: list[float], y: list[float], penalty: float, loss: str) -> Solution:
    x_mean, y_mean, dx, dy = mean_of(x), mean_of(y), centered(x), centered(y)
    sxy, sxx = settled(dx @ dy, product_size(x, y)), dx @ dx
    added = {"summed": penalty, "averaged": len(x) * penalty}
    other = {name: lambda v=value: ridge_weight(sxy, sxx, v) for name, value in added.items() if name != loss}
    return Solution(
        number(
            "weight",
            lambda: ridge_weight(sxy, sxx, added[loss]),
            no_penalty=lambda: ridge_weight(sxy, sxx, 0),
            uncentered=lambda: ridge_weight(np.dot(x, y), np.dot(x, x), added[loss]),
            **other,
        ),
        number(
            "intercept",
            lambda weight: settled(y_mean - weight * x_mean, intercept_size(x, y, weight, sxx + added[loss])),
        ),
        x_mean=x_mean,
        y_mean=y_mean,
        work=np.column_stack([dx, dy, dx * dy, dx**2]),
        sxy=sxy,
        sxx=sxx,
        added=added[loss],
    )


def draw_pair(rng: np.random.Generator) -> Givens | None:
    X, y = centered_columns(rng, 4, 2, reach=2), centered_columns(rng, 4, 1, reach=4)[:, 0]
    gram, moments = normal_equations(X, y)
    friendly = gram.all() and moments.all() and determinant(gram) > 0.5
    return {"X": X, "y": y, "penalty": rng.choice(PENALTIES)} if friendly else None


def solve_pair(X: list[list[float]], y: list[float], penalty: float) -> Solution:
    G, c = normal_equations(X, y)
    damped = G + penalty * np.eye(2)
    return Solution(
        vector(
            "w",
            lambda: solve_normal_equations(G, c, penalty),
            2,
            no_penalty=lambda: solve_normal_equations(G, c),
            everywhere=lambda: solve_normal_equations(G + penalty, c),
            averaged=lambda: solve_normal_equations(G, c, len(y) * penalty),
        ),
        rows=with_target(X, y),
        G=G,
        c=c,
        A=damped,
        det=determinant(damped),
    )


def draw_objective(rng: np.random.Generator) -> Givens:
    X, w, b = rng.integers(-1, 4, (3, 2)), rng.choice([-2, -1, -0.5, 0.5, 1.5, 2], 2), rng.integers(1, 4)
    y = np.floor(linear_score(X, w, float(b))) + rng.integers(-2, 3, 3)
    return {"X": X, "y": y, "w": w, "b": b, "penalty": rng.choice([0.5, 2, 3])}


def solve_objective(
    X: list[list[float]], y: list[float], w: list[float], b: float, penalty: float
) -> Solution:
    predicted = linear_score(X, w, b)
    error = rss(y, predicted)
    price = ridge_objective(X, y, w, b, penalty) - error
    return Solution(
        number("rss", lambda: error, mean=lambda: error / len(y)),
        number(
            "price",
            lambda: price,
            with_intercept=lambda: price + penalty * b**2,
            absolute=lambda: penalty * np.abs(w).sum(),
        ),
        number("total", lambda rss, price: rss + price),
        rows=with_target(X, y),
        predicted=predicted,
        errors=residuals(X, y, w, b),
    )


def show_pair(X: list[list[float]], y: list[float], penalty: float) -> Givens:
    return {"rows": with_target(X, y), "penalty": penalty}


TYPES = [
    QuestionType(
        "single",
        draw_single,
        solve_single,
        own=OwnNumbers(
            Needs("number", max_features=1, max_rows=40),
            own_points,
            {"penalty": Between(0.001, 10000.0, 1.0), "loss": OneOf(("summed", "averaged"))},
        ),
    ),
    QuestionType("pair", draw_pair, solve_pair, demo=show_pair),
    QuestionType("objective", draw_objective, solve_objective),
]
