import numpy as np

from engine import InputError
from engine.arrays import Matrix
from engine.data.dataset import Dataset, Needs
from engine.reduction import covariance, fisher_criterion, fisher_direction, project, within_scatter
from engine.reduction.scatter import angle_of, spread_along, unit_directions
from quizzes.common.scatter import around_whole_mean, three_entries
from quizzes.exact import difference
from quizzes.own_numbers import OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, product_size, settled, settled_ratio, size_of, sum_of
from quizzes.steps import Solution, either_sign, number, vector

Rows = list[list[float]]
DDOF = {"sample": 1, "population": 0}


def scatter_of(points: Rows) -> Matrix:
    return within_scatter(points, [0] * len(points))


def draw_classes(rng: np.random.Generator) -> Givens | None:
    first, second = around_whole_mean(rng, 3, 2), around_whole_mean(rng, 4, 2)
    is_distinct = len(np.unique([*first, *second], axis=0)) == 7
    is_apart = np.abs(first.mean(axis=0) - second.mean(axis=0)).sum() >= 3
    return {"first": first, "second": second} if is_distinct and is_apart else None


def solve_scatter(first: Rows, second: Rows) -> Solution:
    both = [first, second]
    parts = [scatter_of(points) for points in both]
    return Solution(
        vector(
            "s",
            lambda: three_entries(parts[0] + parts[1]),
            3,
            covariances=lambda: three_entries(covariance(first) + covariance(second)),
            by_n=lambda: three_entries(covariance(first, 0) + covariance(second, 0)),
            overall_mean=lambda: three_entries(scatter_of(first + second)),
        ),
        means=[np.mean(points, axis=0) for points in both],
        centered=[points - np.mean(points, axis=0) for points in both],
        parts=parts,
    )


def draw_direction(rng: np.random.Generator) -> Givens | None:
    (a, c), b = rng.integers(2, 10, 2), rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])
    means = rng.integers(0, 8, (2, 2))
    gap = means[0] - means[1]
    is_fair = a * c > b * b and (np.array([[c, -b], [-b, a]]) @ gap).all()
    return {"means": means, "within": [[a, b], [b, c]]} if is_fair else None


def solve_direction(means: Rows, within: Rows) -> Solution:
    gap, ((a, b), (_, c)) = np.subtract(means[0], means[1]), within
    adjugate = np.array([[c, -b], [-b, a]])
    direction = vector(
        "w",
        lambda: fisher_direction(gap, within),
        2,
        mean_difference=lambda: unit_directions(gap),
        no_inverse=lambda: unit_directions(within @ gap),
    )
    return Solution(
        either_sign(*direction),
        gap=gap,
        adjugate=adjugate,
        determinant=a * c - b * b,
        unscaled=adjugate @ gap,
        length=np.linalg.norm(adjugate @ gap),
    )


def draw_criterion(rng: np.random.Generator) -> Givens | None:
    classes, w = draw_classes(rng), [(1, 1), (1, -1), (1, 2), (2, 1), (2, -1), (1, -2)][rng.integers(6)]
    if classes is None or not all(np.ptp(points @ w) for points in classes.values()):
        return None
    return classes | {"w": w}


def solve_criterion(first: Rows, second: Rows, w: list[int]) -> Solution:
    scores = [project(points, 0, w) for points in (first, second)]
    return Solution(
        vector("m", lambda: [z.mean() for z in scores], 2),
        vector(
            "s",
            lambda: [spread_along(scatter_of(points), w) for points in (first, second)],
            2,
            covariances=lambda: [z.var(ddof=1) for z in scores],
            by_n=lambda: [z.var() for z in scores],
        ),
        # Once projected, the classes are one-dimensional.
        number(
            "J",
            lambda m, s: fisher_criterion([1], [m[0] - m[1]], [[s.sum()]]),
            not_squared=lambda m, s: abs(m[0] - m[1]) / s.sum(),
        ),
        scores=scores,
        deviations=[z - z.mean() for z in scores],
    )


def solve_table(names: list[str], labels: list[str], classes: list[Rows], scatter: str) -> Solution:
    means, size = np.array([mean_of(rows) for rows in classes]), size_of(np.vstack(classes))
    shifted = [difference(rows, classes[0][0]) for rows in classes]
    parts = [scatter_of(rows) if scatter == "sum" else covariance(rows, DDOF[scatter]) for rows in shifted]
    parts = [settled(part, product_size(rows, rows)) for part, rows in zip(parts, shifted, strict=True)]
    gap, within = settled(mean_of(shifted[0]) - mean_of(shifted[1]), size), sum_of(parts)
    w, inverse = fisher_direction(gap, within), np.linalg.inv(within)
    # Each feature has a unit of its own, so its entries are judged by its own spread.
    spreads = np.sqrt(within.diagonal())
    w = settled_ratio(w, np.abs(w * spreads).max() / spreads)
    centers = settled_ratio(means @ w, size @ np.abs(w))
    return Solution(
        either_sign(*vector("w", lambda: w, len(w))),
        number("J", lambda: fisher_criterion(w, gap, within)),
        means=means,
        centered=[centered(rows) for rows in classes],
        divisors=[1 if scatter == "sum" else len(rows) - DDOF[scatter] for rows in classes],
        parts=parts,
        within=within,
        gap=gap,
        inverse=settled_ratio(inverse, 1 / np.outer(spreads, spreads)),
        unscaled=np.linalg.solve(within, gap) * (w != 0),
        centers=centers,
        spread=float(spread_along(within, w)),
        midpoint=settled_ratio(centers.mean(), size @ np.abs(w)),
        scores=[settled_ratio(project(rows, 0, w), size @ np.abs(w)) for rows in classes],
    )


def two_classes(table: Dataset, scatter: str) -> Givens:
    classes = [table.X[table.y == k] for k in (0, 1)]
    for name, rows in zip(table.class_names, classes, strict=True):
        if len(rows) == 1 and scatter != "sum":
            raise InputError("reduction.small_class", name=name)
    return {"names": table.feature_names, "labels": table.class_names, "classes": classes, "scatter": scatter}


def show_classes(first: Rows, second: Rows, w: list[int] | None = None) -> Givens:
    return {"first": first, "second": second} | ({"asked": w, "angle": angle_of(w)} if w else {})


TYPES = [
    QuestionType("scatter", draw_classes, solve_scatter, demo=show_classes),
    QuestionType("direction", draw_direction, solve_direction),
    QuestionType("criterion", draw_criterion, solve_criterion, demo=show_classes),
    QuestionType(
        "table",
        None,
        solve_table,
        own=OwnNumbers(
            Needs("binary", min_features=2, max_features=6, min_rows=4, max_rows=150),
            two_classes,
            {"scatter": OneOf(("sum", *DDOF))},
        ),
    ),
]
