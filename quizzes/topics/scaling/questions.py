import math

import numpy as np

from engine import InputError
from engine.arrays import Vector
from engine.data.dataset import Dataset, Needs
from engine.distances import euclidean
from engine.scaling import fit_min_max, fit_z_score, min_max, z_score
from quizzes.own_numbers import NewRow, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import centered, mean_of, settled, size_of, sum_of
from quizzes.steps import Solution, choice, number, smallest, vector

DDOF = {"population": 0, "sample": 1}
ROWS = (1, 2, 3)


def draw_min_max(rng: np.random.Generator) -> Givens | None:
    inside, *values = rng.choice(np.arange(12, 70), 6, replace=False)
    outside = rng.choice([min(values) - rng.integers(2, 11), max(values) + rng.integers(3, 20)])
    return {"values": values, "new": [inside, outside]} if min(values) < inside < max(values) else None


def solve_min_max(values: list[float], new: list[float]) -> Solution:
    low, high = min(values), max(values)
    scaled = min_max(new, low, high)
    return Solution(
        vector(
            "scaled",
            lambda: scaled,
            len(new),
            no_shift=lambda: np.divide(new, high - low),
            by_maximum=lambda: np.subtract(new, low) / high,
            refitted=lambda: min_max(new, min(low, *new), max(high, *new)),
        ),
        low=low,
        high=high,
        outside=bool(min(new) < low or max(new) > high),
        column=min_max(values, low, high),
    )


def draw_z_score(rng: np.random.Generator) -> Givens | None:
    values, x = rng.integers(1, 21, 5), rng.integers(1, 25)
    friendly = values.sum() % 5 == 0 and np.ptp(values) > 4 and abs(x - values.mean()) > 1
    return {"values": values, "x": x, "divisor": "population"} if friendly else None


def solve_z_score(values: list[float], x: float, divisor: str) -> Solution:
    scalers = {name: fit_z_score(values, ddof) for name, ddof in DDOF.items()}
    mu, sigma = mean_of(values), scalers[divisor].spread[0]
    other = {
        name: lambda scaler=scaler: scaler.spread[0] for name, scaler in scalers.items() if name != divisor
    }
    squares = centered(values) ** 2
    return Solution(
        number("mean", lambda: mu),
        number("sd", lambda: sigma, variance=lambda: sigma**2, **other),
        number(
            "z",
            lambda mean, sd: settled(z_score(x, mean, sd), size_of(values) / sigma),
            variance=lambda mean: z_score(x, mean, sigma**2),
        ),
        total=sum_of(values),
        squares=squares,
        sum_of_squares=squares.sum(),
        count=len(values) - DDOF[divisor],
        column=settled(z_score(values, mu, sigma), size_of(values) / sigma),
    )


def draw_neighbor(rng: np.random.Generator) -> Givens | None:
    ages = rng.integers(20, 31) + np.array([0, rng.integers(1, 8) * 5, 40])
    incomes = rng.integers(2, 5) * 1000 + np.array([0, rng.integers(2, 19) * 100, 2000])
    people = np.column_stack([rng.permutation(ages), rng.permutation(incomes)])
    query = [ages[0] + rng.integers(1, 20) * 2, incomes[0] + rng.integers(1, 20) * 100]
    keys = solve_neighbor(people.tolist(), query).keys
    closest, second, _ = sorted(float(keys[f"distance_{row}"]) for row in ROWS)
    return (
        {"people": people, "query": query}
        if keys["before"] != keys["after"] and second > 1.1 * closest
        else None
    )


def solve_neighbor(people: list[list[float]], query: list[float]) -> Solution:
    scaler = fit_min_max(people)
    points, asked = scaler.transform(people), scaler.transform([query])[0]
    raw = np.array([euclidean(row, query) for row in people])
    scaled = np.array([euclidean(row, asked) for row in points])

    def closest(distances: Vector) -> list[int]:
        return smallest(dict(zip(ROWS, distances, strict=True)))

    return Solution(
        choice("before", lambda: closest(raw), ROWS),
        vector(
            "distance",
            lambda: scaled,
            3,
            squared=lambda: scaled**2,
            manhattan=lambda: abs(points - asked).sum(axis=1),
        ),
        choice("after", lambda distance: closest(distance), ROWS),
        raw=raw,
        raw_gaps=np.abs(np.subtract(people, query)),
        spread=scaler.spread,
        gaps=np.abs(points - asked),
    )


def own_values(table: Dataset) -> Vector:
    if math.isclose(np.ptp(table.X), 0):
        raise InputError("linear.constant_column")
    return table.X[:, 0]


def own_min_max(table: Dataset, row: list[float]) -> Givens:
    return {"values": own_values(table), "new": row}


def own_z_score(table: Dataset, row: list[float], divisor: str) -> Givens:
    return {"values": own_values(table), "x": row[0], "divisor": divisor}


def show_neighbor(people: list[list[float]], query: list[float]) -> Givens:
    return {"view": "neighbor", "method": "min_max", "people": people, "query": [query]}


COLUMN = Needs(None, max_features=1, max_rows=40)

TYPES = [
    QuestionType(
        "min_max", draw_min_max, solve_min_max, own=OwnNumbers(COLUMN, own_min_max, {"row": NewRow()})
    ),
    QuestionType(
        "z_score",
        draw_z_score,
        solve_z_score,
        own=OwnNumbers(COLUMN, own_z_score, {"row": NewRow(), "divisor": OneOf(tuple(DDOF))}),
    ),
    QuestionType("neighbor", draw_neighbor, solve_neighbor, demo=show_neighbor),
]
