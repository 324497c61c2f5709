import numpy as np

from engine import InputError
from engine.data.dataset import Dataset, Needs
from engine.reduction import components_needed, covariance, fit_pca, principal_axes, project, retained_share
from quizzes.common.scatter import around_whole_mean, from_entries, three_entries
from quizzes.exact import difference
from quizzes.own_numbers import OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, product_size, settled, settled_ratio, settled_square, size_of
from quizzes.steps import Solution, count, either_sign, number, percent, vector

DDOF = {"sample": 1, "population": 0}


def draw_points(rng: np.random.Generator) -> Givens | None:
    points = around_whole_mean(rng, 5, 3)
    C = covariance(points)
    values, _ = principal_axes(C)
    # A tiny eigenvalue would be lost to rounding on paper.
    is_fair = C[0, 1] and values[1] > values[0] / 8 and len(np.unique(points, axis=0)) == 5
    return {"points": points} if is_fair else None


def solve_eigenvalues(points: list[list[int]]) -> Solution:
    X, n, C = np.array(points), len(points), covariance(points)
    centered = X - X.mean(axis=0)
    return Solution(
        vector(
            "c",
            lambda: three_entries(C),
            3,
            by_n=lambda: three_entries(covariance(X, ddof=0)),
            not_centered=lambda: three_entries(X.T @ X / (n - 1)),
        ),
        vector("value", lambda c: principal_axes(from_entries(c))[0], 2),
        mean=X.mean(axis=0),
        centered=centered,
        sums=three_entries(C * (n - 1)),
        divisor=n - 1,
        trace=C.trace(),
        determinant=np.linalg.det(C),
    )


def draw_spectrum(rng: np.random.Generator) -> Givens | None:
    values, target = rng.choice(np.arange(1, 60), 5, replace=False) / 10, rng.choice([80, 90, 95])
    values[rng.integers(5)] += rng.integers(3, 12)
    running = 100 * np.sort(values)[::-1].cumsum() / values.sum()
    is_clear = np.abs(running - target).min() > 0.3 and len(set(values.round(1))) == 5
    return {"values": values.round(1), "k": rng.integers(2, 4), "target": target} if is_clear else None


def solve_explained(values: list[float], k: int, target: int) -> Solution:
    ranked = np.sort(values)[::-1]
    return Solution(
        percent(
            "share",
            lambda: 100 * retained_share(values, k),
            squares=lambda: 100 * retained_share(ranked**2, k),
            root_of_squares=lambda: 100 * retained_share(ranked**2, k) ** 0.5,
            roots=lambda: 100 * retained_share(ranked**0.5, k),
            unsorted=lambda: 100 * sum(values[:k]) / ranked.sum(),
        ),
        count("needed", lambda: components_needed(values, target / 100)),
        ranked=ranked,
        total=ranked.sum(),
        running=[retained_share(values, j + 1) for j in range(len(values))],
    )


def draw_projection(rng: np.random.Generator) -> Givens | None:
    v = np.array([rng.integers(1, 4), rng.choice([-3, -2, -1, 1, 2, 3])])
    mean, x = rng.integers(1, 9, (2, 2))
    if v[0] == abs(v[1]) or (x - mean) @ v == 0:
        return None
    return {"C": np.outer(v, v) + rng.integers(1, 5) * np.eye(2, dtype=int), "mean": mean, "x": x}


def solve_projection(C: list[list[int]], mean: list[int], x: list[int]) -> Solution:
    values, (first, second) = principal_axes(C)
    unscaled = np.array([C[0][1], values[0] - C[0][0]]) * np.sign(C[0][1])
    return Solution(
        either_sign(
            *vector("w", lambda: first, 2, smallest=lambda: second),
            number("score", lambda w: project(x, mean, w), raw_point=lambda w: project(x, 0, w)),
        ),
        values=values,
        offset=np.subtract(x, mean),
        row=[C[0][0] - values[0], C[0][1]],
        unscaled=unscaled,
        square=unscaled @ unscaled,
    )


def solve_table(names: list[str], rows: list[list[float]], divisor: str, scaling: str) -> Solution:
    ddof, n, shifted = DDOF[divisor], len(rows), difference(rows, rows[0])
    model = fit_pca(shifted, scaling == "standardized", ddof)
    scaled, deviations = shifted / model.scale, centered(shifted) / model.scale
    size = size_of(scaled).sum()
    values = settled_square(model.eigenvalues, size)
    C = settled(covariance(deviations, ddof), product_size(scaled, scaled) / n)
    shares = model.shares * (values > 0)
    return Solution(
        vector("value", lambda: values, len(values)),
        percent("share", lambda: 100 * shares[0]),
        repeated=np.isclose(values[:-1], values[1:], rtol=1e-9, atol=1e-20 * values[0]).any(),
        mean=mean_of(rows),
        scale=model.scale,
        centered=deviations,
        denominator=n - ddof,
        scatter=C * (n - ddof),
        C=C,
        trace=C.trace(),
        determinant=values.prod(),
        shares=shares,
        running=shares.cumsum(),
        directions=settled_ratio(model.components),
        scores=settled_ratio(settled(model.transform(shifted), size), np.sqrt(values)),
    )


def whole_table(table: Dataset, divisor: str, scaling: str) -> Givens:
    constant = [name for name, x in zip(table.feature_names, table.X.T, strict=True) if not np.ptp(x)]
    if constant and scaling == "standardized":
        raise InputError("reduction.constant_column", name=constant[0])
    return {"names": table.feature_names, "rows": table.X, "divisor": divisor, "scaling": scaling}


def show_points(points: list[list[int]]) -> Givens:
    return {"view": "rotate", "points": points}


TYPES = [
    QuestionType("eigenvalues", draw_points, solve_eigenvalues, demo=show_points),
    QuestionType("explained", draw_spectrum, solve_explained),
    QuestionType("projection", draw_projection, solve_projection),
    QuestionType(
        "table",
        None,
        solve_table,
        own=OwnNumbers(
            Needs(None, min_features=2, max_features=6, max_rows=150),
            whole_table,
            {"divisor": OneOf(tuple(DDOF)), "scaling": OneOf(("raw", "standardized"))},
        ),
    ),
]
