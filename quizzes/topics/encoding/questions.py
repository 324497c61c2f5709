import math

import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.encoding import binary, bits_needed, one_hot_width, ordinal, smoothed_mean, target_codes
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import mean_of, settled, size_of
from quizzes.steps import Solution, choice, count, number


def draw_columns(rng: np.random.Generator) -> Givens:
    sizes = [rng.integers(3, 7), rng.integers(8, 31), rng.integers(3, 8)]
    return {"sizes": sizes, "numeric": rng.integers(2, 6), "drop_first": rng.random() < 0.4}


def solve_columns(sizes: list[int], numeric: int, drop_first: bool) -> Solution:
    kept = [one_hot_width([m], drop_first) for m in sizes]
    return Solution(
        count(
            "columns",
            lambda: one_hot_width(sizes, drop_first) + numeric,
            multiplied=lambda: math.prod(kept) + numeric,
            other_rule=lambda: one_hot_width(sizes, not drop_first) + numeric,
            no_numeric=lambda: one_hot_width(sizes, drop_first),
        ),
        kept=kept,
    )


def draw_bits(rng: np.random.Generator) -> Givens:
    """The first size is a power of 2, where the two ways of counting differ."""
    return {"sizes": [2 ** rng.integers(2, 11), 10 * rng.integers(2, 100)], "first_id": rng.integers(2)}


def solve_bits(sizes: list[int], first_id: int) -> Solution:
    power, other = sizes
    return Solution(
        count(
            "first",
            lambda: bits_needed(power, first_id),
            other_start=lambda: bits_needed(power, 1 - first_id),
        ),
        count("second", lambda: bits_needed(other, first_id), rounded_down=lambda: int(math.log2(other))),
        largest=[m - 1 + first_id for m in sizes],
        limits=[2 ** bits_needed(m, first_id) - 1 for m in sizes],
    )


def spelled(place: int, m: int, first_id: int) -> str:
    return "".join(str(int(bit)) for bit in binary([place], range(m), first_id)[0])


def draw_code(rng: np.random.Generator) -> Givens | None:
    m, first_id = int(rng.integers(5, 8)), int(rng.integers(2))
    return {"names": rng.permutation(list("PQRSTUV"))[:m], "place": rng.integers(1, m), "first_id": first_id}


def solve_code(names: list[str], place: int, first_id: int) -> Solution:
    bits = spelled(place, len(names), first_id)
    return Solution(
        choice(
            "code",
            lambda: f"b{bits}",
            [f"b{i:03b}" for i in range(8)],
            other_start=lambda: f"b{spelled(place, len(names), 1 - first_id)}",
            backwards=lambda: f"b{bits[::-1]}",
        ),
        patterns=[f"{i:03b}" for i in range(8)],
        digits=list(map(int, bits)),
        one_hot=[int(i == place) for i in range(len(names))],
        id=place + first_id,
    )


def draw_target(rng: np.random.Generator) -> Givens:
    visits = np.array([rng.integers(3, 9), 10 * rng.integers(2, 5), 0])
    visits[2] = 100 - visits.sum()
    clicks = [rng.integers(2, visits[0] + 1), rng.integers(3, 12), rng.integers(3, 16)]
    return {"visits": visits, "clicks": clicks, "strength": rng.choice([2, 5, 10, 20])}


def solve_target(visits: list[int], clicks: list[int], strength: float) -> Solution:
    n, total = visits[0], clicks[0]
    return Solution(
        number(
            "overall",
            lambda: sum(clicks) / sum(visits),
            mean_of_means=lambda: np.mean(np.divide(clicks, visits)),
        ),
        number(
            "code",
            lambda overall: smoothed_mean(total, n, overall, strength),
            unsmoothed=lambda overall: smoothed_mean(total, n, overall, 0),
            mean_for_sum=lambda overall: smoothed_mean(total / n, n, overall, strength),
        ),
        raw=total / n,
    )


def solve_column(values: list[str], y: list[float], strength: float, ids: str) -> Solution:
    (categories, places), first_id = ordinal(values), int(ids == "one")
    m, codes = len(categories), settled(target_codes(values, y, strength)[1], size_of(y))
    return Solution(
        count("columns", lambda: one_hot_width([m])),
        count("bits", lambda: bits_needed(m, first_id)),
        number("code", lambda: codes[0]),
        categories=categories,
        spellings=[spelled(place, m, first_id) for place in range(m)],
        counts=np.bincount(places),
        totals=settled(np.bincount(places, y), size_of(y)),
        codes=codes,
        overall=mean_of(y),
        first_id=first_id,
    )


def own_column(table: Dataset, strength: float, ids: str) -> Givens:
    return {"values": table.columns[0], "y": table.values, "strength": strength, "ids": ids}


def show_code(names: list[str], place: int, first_id: int) -> Givens:
    return {"categories": ", ".join(names), "scheme": "binary", "from_zero": first_id == 0}


COLUMN = OwnNumbers(
    Needs("number", "categories", max_features=1, max_rows=200),
    own_column,
    {"strength": Between(0, 1000, 5.0), "ids": OneOf(("one", "zero"))},
)

TYPES = [
    QuestionType("columns", draw_columns, solve_columns),
    QuestionType("bits", draw_bits, solve_bits),
    QuestionType("code", draw_code, solve_code, demo=show_code),
    QuestionType("target", draw_target, solve_target),
    QuestionType("column", None, solve_column, own=COLUMN),
]
