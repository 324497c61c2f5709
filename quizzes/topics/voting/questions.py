import numpy as np

from engine import InputError
from engine.data.dataset import Dataset, Needs
from engine.ensembles.voting import (
    majority,
    majority_error,
    performance_weights,
    tally,
    weighted_rating,
    wrong_counts,
)
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import mean_of, settled
from quizzes.steps import Solution, choice, largest, number, vector

CLASSES = ["A", "B", "C"]


def draw_majority(rng: np.random.Generator) -> Givens:
    return {"n": rng.choice([3, 5, 7]), "error": rng.integers(2, 10) / 20}


def solve_majority(n: int, error: float) -> Solution:
    k = np.arange(n // 2 + 1, n + 1)
    terms, ways = wrong_counts(n, error)[k], (wrong_counts(n, 0.5)[k] * 2**n).round()
    return Solution(
        number(
            "wrong",
            lambda: majority_error(n, error),
            one_term=lambda: terms[0],
            no_ways=lambda: (terms / ways).sum(),
            right=lambda: 1 - majority_error(n, error),
        ),
        cases=list(zip(k, ways, n - k, terms, strict=True)),
        terms=terms,
        accuracy=1 - error,
    )


def draw_weighted(rng: np.random.Generator) -> Givens | None:
    ballots, weights = rng.integers(0, 3, 7), rng.integers(1, 10, 7) / 10
    counts = tally(ballots, 3)
    # The weights must change the result.
    if (
        counts.min() == 0
        or len(largest(counts)) > 1
        or largest(counts) == largest(tally(ballots, 3, weights))
    ):
        return None
    return {"names": CLASSES, "ballots": ballots, "weights": weights}


def solve_weighted(names: list[str], ballots: list[int], weights: list[float]) -> Solution:
    counts, totals = tally(ballots, len(names)), tally(ballots, len(names), weights)
    return Solution(
        vector("total", lambda: totals, len(names), counted=lambda: counts),
        choice(
            "winner",
            lambda total: [f"class_{k}" for k in largest(total)],
            [f"class_{k}" for k in range(len(names))],
        ),
        named=[names[k] for k in ballots],
        voters=list(range(1, len(ballots) + 1)),
        backing=[np.array(weights)[np.equal(ballots, k)] for k in range(len(names))],
        heaviest=[names[k] for k in largest(totals)],
        commonest=[names[k] for k in largest(counts)],
        has_majority=majority(counts) is not None,
    )


def own_weighted(table: Dataset, column: str) -> Givens:
    values, classes = table.X[:, 0], max(len(table.class_names), 2)
    weights = values if column == "weights" else performance_weights(values, classes)
    if weights.min() < 0 or weights.max() == 0:
        raise InputError("ensembles.weights")
    return {"names": table.class_names, "ballots": table.y, "weights": weights}


def draw_trust(rng: np.random.Generator) -> Givens:
    return {"accuracies": [rng.choice([0.8, 0.85, 0.9, 0.95]), *rng.choice([0.6, 0.65, 0.7, 0.75, 0.8], 2)]}


def solve_trust(accuracies: list[float]) -> Solution:
    weights = performance_weights(accuracies)
    totals = tally([0, 1, 1], 2, weights)
    return Solution(
        vector(
            "total",
            lambda: totals,
            2,
            raw=lambda: tally([0, 1, 1], 2, accuracies),
            log10=lambda: totals / np.log(10),
        ),
        choice("winner", lambda total: [f"class_{k}" for k in largest(total)], ["class_0", "class_1"]),
        weights=weights,
        names=CLASSES[:2],
    )


def draw_rating(rng: np.random.Generator) -> Givens:
    return {
        "votes": [rng.choice([5, 10, 20, 30, 40, 60, 80]), rng.choice([150, 300, 400, 600, 900])],
        "ratings": [rng.integers(86, 99) / 10, rng.integers(70, 85) / 10],
        "m": rng.choice([20, 50, 100, 200]),
        "overall": rng.choice([5.5, 6, 6.5]),
    }


def solve_rating(votes: list[float], ratings: list[float], m: float, overall: float) -> Solution:
    scores = settled(weighted_rating(votes, ratings, m, overall), np.abs(ratings))
    # Only the leaders of a long table are asked for.
    asked = np.sort(np.argsort(-scores, kind="stable")[:5])
    swapped = np.add(ratings, overall) - scores
    return Solution(
        vector("score", lambda: scores[asked], len(asked), swapped=lambda: swapped[asked]),
        choice(
            "top",
            lambda score: [f"film_{asked[i] + 1}" for i in largest(score)],
            [f"film_{i + 1}" for i in asked],
        ),
        asked=asked + 1,
        films=list(zip(range(1, len(votes) + 1), votes, ratings, strict=True)),
        scores=scores,
        leaders=[i + 1 for i in largest(scores)],
    )


def own_rating(table: Dataset, m: float, mean: str, overall: float) -> Givens:
    votes = table.X[:, 0]
    # This refuses impossible counts before anything is shown.
    weighted_rating(votes, table.values, m, overall)
    return {
        "votes": votes,
        "ratings": table.values,
        "m": m,
        "overall": mean_of(table.values) if mean == "table" else overall,
    }


def show_rating(votes: list[int], ratings: list[float], **settings: float) -> Givens:
    return {"view": "films", "films": list(zip(votes, ratings, strict=True)), **settings}


OWN_WEIGHTED = OwnNumbers(
    Needs("classes", max_features=1, max_rows=20, max_classes=7),
    own_weighted,
    {"column": OneOf(("weights", "accuracies"))},
)
OWN_RATING = OwnNumbers(
    Needs("number", max_features=1, max_rows=30),
    own_rating,
    {"m": Between(0.0, 1e7, 100.0), "mean": OneOf(("table", "given")), "overall": Between(0.0, 100.0, 6.5)},
)

TYPES = [
    QuestionType("majority", draw_majority, solve_majority, lambda n, error: {"voters": n, "error": error}),
    QuestionType(
        "weighted",
        draw_weighted,
        solve_weighted,
        lambda names, **votes: {"view": "rules", **votes},
        OWN_WEIGHTED,
    ),
    QuestionType("trust", draw_trust, solve_trust),
    QuestionType("rating", draw_rating, solve_rating, show_rating, OWN_RATING),
]
