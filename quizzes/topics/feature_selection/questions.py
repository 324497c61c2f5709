import numpy as np

from engine import InputError
from engine.checks import encode_labels
from engine.data.dataset import Dataset, Needs
from engine.selection.filters import (
    chi_squared,
    chi_squared_terms,
    correlation_of,
    deviation_sums,
    expected_counts,
    pearson,
)
from engine.selection.wrappers import all_subsets, forward_subsets
from quizzes.own_numbers import OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, product_size, settled
from quizzes.steps import Solution, count, number

MOST_VALUES = 12


def draw_pearson(rng: np.random.Generator) -> Givens | None:
    x, y = columns = rng.integers(1, 10, (2, 5))
    # Whole means keep the arithmetic short.
    columns[:, -1] = 5 - columns[:, :-1].sum(axis=1) % 5 + 5 * rng.integers(0, 2, 2)
    return {"x": x, "y": y} if np.ptp(columns, axis=1).all() and 0.3 < abs(pearson(x, y)) < 0.98 else None


def solve_pearson(x: list[float], y: list[float]) -> Solution:
    pearson(x, y)  # Refuses a constant column.
    (products,), (squares_x,), squares_y = deviation_sums(x, y)
    table = np.column_stack([x, y]).astype(float)
    dx, dy = centered(table).T
    return Solution(
        number("sxy", lambda: settled(products, product_size(x, y)), uncentered=lambda: np.dot(x, y)),
        number("sxx", lambda: squares_x, uncentered=lambda: np.dot(x, x)),
        number("syy", lambda: squares_y, uncentered=lambda: np.dot(y, y)),
        number("r", correlation_of, no_root=lambda sxy, sxx, syy: sxy / (sxx * syy)),
        means=mean_of(table),
        offsets=np.column_stack([dx, dy, dx * dy, dx**2, dy**2]),
    )


def draw_chi(rng: np.random.Generator) -> Givens | None:
    rows, columns = (np.array([first, 10 - first]) for first in rng.integers(2, 9, 2))
    expected = np.outer(rows, columns) * rng.choice([0.5, 1, 2])
    counts = expected + rng.choice([-1, 1]) * rng.integers(2, 9) * np.array([[1, -1], [-1, 1]])
    if counts.min() < 1 or expected.min() < 5 or (counts % 1).any():
        return None
    return {"counts": counts.astype(int), "levels": ["1", "0"], "names": ["A", "B"], "correction": "none"}


def solve_chi(counts: list[list[int]], levels: list[str], names: list[str], correction: str) -> Solution:
    yates, table, expected = correction == "yates", np.array(counts), expected_counts(counts)
    slips = {"by_observed": lambda: ((table - expected) ** 2 / table).sum()}
    if table.shape == (2, 2):
        slips["uncorrected" if yates else "corrected"] = lambda: chi_squared(counts, not yates)
    return Solution(
        number("first", lambda: expected[0, 0], even=lambda: table.mean()),
        number("chi", lambda: chi_squared(counts, yates), **slips),
        n=table.sum(),
        totals=[table[0].sum(), table[:, 0].sum()],
        cells=list(zip(table.flat, expected.flat, chi_squared_terms(counts, yates).flat, strict=True)),
    )


def cross_table(table: Dataset, correction: str) -> Givens:
    levels, codes = encode_labels(table.columns[0])
    if len(levels) > MOST_VALUES:
        raise InputError("selection.many_values", count=len(levels), limit=MOST_VALUES)
    counts = np.zeros((len(levels), len(table.class_names)), int)
    np.add.at(counts, (codes, table.y), 1)
    return {"counts": counts, "levels": levels, "names": table.class_names, "correction": correction}


def draw_cost(rng: np.random.Generator) -> Givens:
    return {"d": rng.integers(7, 16), "k": rng.integers(3, 7), "folds": rng.choice([3, 4, 5, 10])}


def solve_cost(d: int, k: int, folds: int) -> Solution:
    return Solution(
        count("forward", lambda: forward_subsets(d, k), full_rounds=lambda: d * k),
        count("fits", lambda forward: forward * folds, one_fit=lambda forward: forward),
        count("exhaustive", lambda: all_subsets(d), with_empty=lambda: all_subsets(d) + 1),
        rounds=list(range(d, d - k, -1)),
    )


TYPES = [
    QuestionType(
        "pearson",
        draw_pearson,
        solve_pearson,
        demo=lambda x, y: {"view": "pearson", "points": np.column_stack([x, y]).tolist()},
        own=OwnNumbers(
            Needs("number", max_features=1, max_rows=40),
            lambda table: {"x": table.X[:, 0], "y": table.values},
        ),
    ),
    QuestionType(
        "chi_squared",
        draw_chi,
        solve_chi,
        own=OwnNumbers(
            Needs("classes", "categories", max_features=1, max_classes=6),
            cross_table,
            {"correction": OneOf(("none", "yates"))},
        ),
    ),
    QuestionType("cost", draw_cost, solve_cost),
]
