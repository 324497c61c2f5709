import math

import numpy as np

from engine import InputError
from engine.data.dataset import Dataset, Needs
from engine.distances import (
    cosine_distance,
    cosine_similarity,
    euclidean,
    euclidean_from_cosine,
)
from engine.divergence import distribution, kl_divergence, kl_terms
from quizzes.own_numbers import OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import settled, settled_square, sum_of
from quizzes.steps import Solution, choice, number

BASES = {"bits": 2, "nats": math.e}


def draw_cosine(rng: np.random.Generator) -> Givens | None:
    x, z = rng.integers(-2, 6, (2, 3))
    is_friendly = x.any() and z.any() and 0.05 < abs(cosine_similarity(x, z)) < 0.9
    return {"x": x, "z": z} if is_friendly else None


def solve_cosine(x: list[float], z: list[float]) -> Solution:
    dot = sum_of(np.multiply(x, z))
    return Solution(
        number(
            "distance",
            lambda: settled_square(cosine_distance(x, z), len(x)),
            similarity=lambda: cosine_similarity(x, z),
            no_roots=lambda: 1 - dot / (np.dot(x, x) * np.dot(z, z)),
            euclidean=lambda: euclidean(x, z),
        ),
        dot=dot,
        squares=[np.dot(x, x), np.dot(z, z)],
        cosine=cosine_similarity(x, z) if dot else 0,
        apart=euclidean(x, z),
    )


def draw_unit(rng: np.random.Generator) -> Givens:
    return {"cosine": rng.integers(-60, 96) / 100}


def solve_unit(cosine: float) -> Solution:
    return Solution(
        number(
            "distance",
            lambda: euclidean_from_cosine(cosine),
            squared=lambda: euclidean_from_cosine(cosine) ** 2,
            cosine_distance=lambda: 1 - cosine,
            no_two=lambda: math.sqrt(1 - cosine),
        ),
        square=euclidean_from_cosine(cosine) ** 2,
    )


def draw_triangle(rng: np.random.Generator) -> Givens | None:
    a, b, c = rng.integers(-1, 5, (3, 2))
    if not (a.any() and b.any() and c.any()):
        return None
    ab, bc, ac = cosine_distance(a, b), cosine_distance(b, c), cosine_distance(a, c)
    # Subtracting a cosine above 0.9 from 1 leaves too few figures on paper.
    is_clear = min(ab, bc, ac) > 0.1 and abs(ab + bc - ac) > 0.05
    return {"a": a, "b": b, "c": c} if is_clear else None


def solve_triangle(a: list[float], b: list[float], c: list[float]) -> Solution:
    pairs = {"ab": (a, b), "bc": (b, c), "ac": (a, c)}
    return Solution(
        [
            number(
                name,
                lambda pair=pair: cosine_distance(*pair),
                similarity=lambda pair=pair: cosine_similarity(*pair),
            )
            for name, pair in pairs.items()
        ],
        choice("verdict", lambda ab, bc, ac: "holds" if ac <= ab + bc else "broken", ["holds", "broken"]),
        sides=[(np.dot(x, z), np.dot(x, x), np.dot(z, z)) for x, z in pairs.values()],
        detour=cosine_distance(a, b) + cosine_distance(b, c),
    )


def draw_kl(rng: np.random.Generator) -> Givens | None:
    size = rng.choice([2, 3])
    p, q = (
        np.diff([0, *np.sort(rng.choice(np.arange(1, 10), size - 1, replace=False)), 10]) / 10 for _ in "pq"
    )
    # The terms of a small divergence cancel, and leave too few figures on paper.
    return {"p": p, "q": q, "unit": "bits"} if kl_divergence(p, q) > 0.25 else None


def solve_kl(p: list[float], q: list[float], unit: str) -> Solution:
    base = BASES[unit]
    other_units = {name: BASES[name] for name in BASES if name != unit} | {"log10": 10}
    return Solution(
        number(
            "divergence",
            lambda: settled(kl_divergence(p, q, base), 1),
            direction=lambda: kl_divergence(q, p, base),
            flipped=lambda: -kl_divergence(p, q, base),
            **{name: lambda other=other: kl_divergence(p, q, other) for name, other in other_units.items()},
        ),
        terms=settled(kl_terms(p, q, base), p),
        backward=settled(kl_divergence(q, p, base), 1),
    )


def own_kl(table: Dataset, unit: str) -> Givens:
    p, q = (distribution(column, name) for column, name in zip(table.columns, "PQ", strict=True))
    if len(ruled_out := np.flatnonzero(np.isinf(kl_terms(p, q)))):
        raise InputError("distances.infinite_divergence", row=int(ruled_out[0]) + 1)
    return {"p": p, "q": q, "unit": unit}


def show_kl(p: list[float], q: list[float], unit: str) -> Givens:
    return {"view": "distributions", "p": list(enumerate(p)), "q": list(enumerate(q))}


def show_triangle(a: list[float], b: list[float], c: list[float]) -> Givens:
    return {"view": "vectors", "measure": "cosine", "vectors": [a, b, c]}


TWO_COLUMNS = Needs(None, min_features=2, max_features=2, max_rows=40)

TYPES = [
    QuestionType(
        "cosine",
        draw_cosine,
        solve_cosine,
        own=OwnNumbers(TWO_COLUMNS, lambda table: dict(zip("xz", table.columns, strict=True))),
    ),
    QuestionType("unit", draw_unit, solve_unit),
    QuestionType("triangle", draw_triangle, solve_triangle, demo=show_triangle),
    QuestionType(
        "kl",
        draw_kl,
        solve_kl,
        demo=show_kl,
        own=OwnNumbers(TWO_COLUMNS, own_kl, {"unit": OneOf(tuple(BASES))}),
    ),
]
