import numpy as np

from engine.arrays import Matrix, Vector
from engine.data.dataset import Dataset, Needs
from engine.linear.descent import gradient_step
from engine.linear.elimination import determinant, eliminate, solve_normal_equations
from engine.linear.least_squares import (
    normal_equations,
    residuals,
    slope_and_intercept,
    squared_loss_gradient,
    with_ones,
)
from engine.linear.model import linear_score
from engine.metrics.regression import rss
from quizzes.common.linear import intercept_size, own_points, with_target
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, product_size, settled, settled_square, size_of
from quizzes.steps import Solution, number, vector

# Each loss as a multiple of RSS/(2n), given n.
LOSSES = {"half_mean": lambda n: 1, "mean": lambda n: 2, "half_sum": lambda n: n}


def draw_points(rng: np.random.Generator, n: int) -> Givens:
    return {"x": np.sort(rng.choice(np.arange(-2, 6), n, replace=False)), "y": rng.integers(-2, 7, n)}


def draw_line(rng: np.random.Generator) -> Givens | None:
    points = draw_points(rng, 4)
    friendly = points["x"].sum() % 4 == 0 and points["y"].sum() % 2 == 0
    return points if friendly and abs(slope_and_intercept(**points)[1]) > 0.4 else None


def solve_line(x: list[float], y: list[float]) -> Solution:
    w, b = slope_and_intercept(x, y)
    x_mean, y_mean, dx, dy = mean_of(x), mean_of(y), centered(x), centered(y)
    sxy, size = settled(dx @ dy, product_size(x, y)), size_of(y) + abs(w) * size_of(x)
    return Solution(
        number(
            "slope",
            lambda: w if sxy else 0,
            uncentered=lambda: np.dot(x, y) / np.dot(x, x),
            swapped=lambda: dx @ dy / (dy @ dy),
        ),
        number(
            "intercept",
            lambda slope: settled(y_mean - slope * x_mean, intercept_size(x, y, w, dx @ dx)),
            added=lambda slope: y_mean + slope * x_mean,
        ),
        x_mean=x_mean,
        y_mean=y_mean,
        work=np.column_stack([x, y, dx, dy, dx * dy, dx**2]),
        sxy=sxy,
        sxx=dx @ dx,
        errors=settled(residuals(np.c_[x], y, [w], b), size),
        rss=settled_square(rss(y, linear_score(np.c_[x], [w], b)), size),
    )


def draw_normal(rng: np.random.Generator) -> Givens | None:
    X, y = rng.integers(-1, 4, (3, 2)), rng.integers(-2, 7, 3)
    gram, moments = normal_equations(X, y)
    if determinant(gram) < 0.3 * gram[0, 0] * gram[1, 1] + 1 or not (gram.all() and moments.all()):
        return None
    return {"names": ["x₁", "x₂"], "X": X, "y": y, "ones": False}


def solve_normal(names: list[str], X: list[list[float]], y: list[float], ones: bool) -> Solution:
    design = with_ones(X) if ones else np.array(X, float)
    G, c = normal_equations(design, y)
    G_size, c_size = normal_equations(np.abs(design), np.abs(y))
    G, c = settled(G, G_size), settled(c, c_size)
    size, solved = len(c), solve_normal_equations(G, c)
    # Nearly dependent columns magnify the errors in G and c.
    theta_size = np.abs(np.linalg.inv(G)) @ (G_size @ np.abs(solved) + c_size)
    columns_size = size_of(design)
    fit_size = np.linalg.cond(design / columns_size) * (size_of(y) + columns_size @ np.abs(solved))

    def solve(gram: Matrix, moment: Vector) -> Vector:
        return settled(solve_normal_equations(gram, moment), theta_size)

    def square(gram: Vector) -> Vector:
        return gram[[[0, 1], [1, 2]]]

    if size == 2:
        entries = vector("gram", lambda: G[np.triu_indices(2)], 3)
        weights = vector(
            "theta",
            lambda gram, moment: solve(square(gram), moment),
            2,
            separately=lambda gram, moment: moment / gram[[0, 2]],
            cross_sign=lambda gram, moment: solve_normal_equations(square(gram * [1, -1, 1]), moment),
        )
    else:
        entries, weights = [], vector("theta", lambda moment: solve(G, moment), size)
    return Solution(
        entries,
        vector("moment", lambda: c, size),
        weights,
        rows=with_target(X, y),
        first_column=design[:, 0],
        G=G,
        size=size,
        det=determinant(G) if size == 2 else None,
        triangle=settled(eliminate(G, c), np.outer(columns_size, [*columns_size, size_of(y)])),
        rss=settled_square(rss(y, linear_score(design, solved)), fit_size),
    )


def draw_step(rng: np.random.Generator) -> Givens:
    start = {"w": rng.choice([-1, 0.5, 1, 2]), "b": rng.integers(-1, 3)}
    return draw_points(rng, 3) | start | {"rate": rng.choice([0.05, 0.1]), "loss": "half_mean"}


def solve_step(x: list[float], y: list[float], w: float, b: float, rate: float, loss: str) -> Solution:
    n, X = len(x), np.c_[x]
    gradients = {name: times(n) * squared_loss_gradient(X, y, [w], b) for name, times in LOSSES.items()}
    others = {name: lambda other=other: other for name, other in gradients.items() if name != loss}
    sizes = np.abs(y) + abs(w) * np.abs(x) + abs(b)
    errors, sums_size = settled(-residuals(X, y, [w], b), sizes), np.array([sizes @ np.abs(x), sizes.sum()])
    gradient_size = LOSSES[loss](n) * sums_size / n
    return Solution(
        vector("gradient", lambda: settled(gradients[loss], gradient_size), 2, **others),
        vector(
            "moved",
            lambda gradient: settled(gradient_step([w, b], gradient, rate), rate * gradient_size),
            2,
            uphill=lambda gradient: gradient_step([w, b], -gradient, rate),
        ),
        n=n,
        work=np.column_stack([x, y, settled(linear_score(X, [w], b), abs(b)), errors, errors * x]),
        sums=settled([errors @ x, errors.sum()], sums_size),
    )


def own_table(table: Dataset, model: str) -> Givens:
    return {"names": table.feature_names, "X": table.X, "y": table.values, "ones": model == "intercept"}


def show_line(x: list[float], y: list[float]) -> Givens:
    return {"points": np.column_stack([x, y]), "rate": 0.1, "step": 50}


def show_step(x: list[float], y: list[float], w: float, b: float, rate: float, loss: str) -> Givens:
    return {"points": np.column_stack([x, y]), "start": [[w, b]], "rate": rate, "step": 0}


POINTS = Needs("number", max_features=1, max_rows=40)
STEP_SETTINGS: dict = {
    "w": Between(-1000.0, 1000.0, 0.0),
    "b": Between(-1000.0, 1000.0, 0.0),
    "rate": Between(0.0001, 10.0, 0.1),
    "loss": OneOf(tuple(LOSSES)),
}

TYPES = [
    QuestionType("line", draw_line, solve_line, demo=show_line, own=OwnNumbers(POINTS, own_points)),
    QuestionType(
        "normal",
        draw_normal,
        solve_normal,
        own=OwnNumbers(
            Needs("number", max_features=6, max_rows=40), own_table, {"model": OneOf(("intercept", "origin"))}
        ),
    ),
    QuestionType(
        "step", draw_step, solve_step, demo=show_step, own=OwnNumbers(POINTS, own_points, STEP_SETTINGS)
    ),
]
