import math
from typing import Any

import numpy as np

from engine.arrays import Indices, Vector
from engine.checks import whole_number
from engine.data.dataset import Dataset, Needs
from engine.distances import euclidean, mahalanobis, minkowski
from engine.neighbors.votes import average, neighbor_weights, vote
from quizzes.exact import difference
from quizzes.own_numbers import Between, NewRow, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import settled, size_of, sum_of
from quizzes.steps import Solution, choice, largest, number

ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": math.inf}
Rows = list[list[float]]


def ranked(rows: Rows, query: list[float], metric: str) -> tuple[Vector, Indices]:
    """The distances in rising order, and their rows. Rounding error parts no tie between typed decimals."""
    gaps, origin = difference(rows, query), np.zeros(len(query))
    distances = np.array([float(f"{minkowski(gap, origin, ORDERS[metric]):.11g}") for gap in gaps])
    order = np.argsort(distances, kind="stable")
    return distances[order], order


def tied_at(distances: Vector, k: int) -> bool:
    return bool(k < len(distances) and distances[k - 1] == distances[k])


def working(rows: Rows, query: list[float], metric: str, k: int) -> dict[str, Any]:
    distances, order = ranked(rows, query, metric)
    gaps = np.abs(difference(rows, query))[order]
    return {"distances": distances, "order": order, "gaps": gaps, "tie": tied_at(distances, k)}


def draw_vote(rng: np.random.Generator) -> Givens | None:
    """Few layouts let the metric decide the vote, so many are screened at once."""
    query, labels = rng.integers(4, 7, 2), rng.permutation([0, 0, 0, 1, 1, 1])
    offsets = rng.integers(-4, 5, (600, 6, 2))
    fair, winners = np.ones(len(offsets), bool), []
    for p in (1, 2):
        powers = (np.abs(offsets) ** p).sum(axis=2)
        rising = np.sort(powers)
        fair &= (rising[:, 0] > 0) & (rising[:, 2] < rising[:, 3])
        winners.append(labels[np.argsort(powers)[:, :3]].sum(axis=1) >= 2)
    fair &= (winners[0] != winners[1]) & (np.diff(np.sort(offsets @ [1, 10])) > 0).all(axis=1)
    if not fair.any():
        return None
    table = {"features": ["x₁", "x₂"], "rows": query + offsets[fair.argmax()], "labels": labels}
    rules = {"metric": rng.choice(["euclidean", "manhattan"]), "weighting": "equal", "ties": "nearest"}
    return table | rules | {"classes": ["A", "B"], "query": query, "k": 3}


def solve_vote(
    features: list[str],
    rows: Rows,
    labels: list[int],
    classes: list[str],
    query: list[float],
    k: int,
    metric: str,
    weighting: str,
    ties: str,
) -> Solution:
    weighted, y = weighting == "inverse", np.array(labels)
    shown = working(rows, query, metric, k)
    near, voters = shown["distances"][:k], y[shown["order"][:k]]
    weights = neighbor_weights(near, weighted)
    shares = np.bincount(voters, weights, len(classes))
    leaders = largest(shares)
    elected = vote(voters, near, weighted) if ties == "nearest" else leaders[0]
    other = "manhattan" if metric == "euclidean" else "euclidean"
    other_distances, other_order = ranked(rows, query, other)
    squared = {"squared": lambda: near[-1] ** 2} if metric == "euclidean" else {}
    return Solution(
        number("reach", lambda: near[-1], wrong_metric=lambda: other_distances[k - 1], **squared),
        choice(
            "winner",
            lambda: f"c{elected}",
            [f"c{c}" for c in range(len(classes))],
            wrong_metric=lambda: f"c{vote(y[other_order[:k]], other_distances[:k], weighted)}",
        ),
        **shown | {"tie": shown["tie"] or len(leaders) > 1},
        cut_tied=shown["tie"],
        vote_tied=len(leaders) > 1,
        weights=weights,
        shares=shares,
        counts=np.bincount(voters, minlength=len(classes)),
        elected=classes[int(str(elected))],
        other=other,
    )


def draw_regression(rng: np.random.Generator) -> Givens | None:
    *x, query = rng.choice(np.arange(1, 14), 6, replace=False)
    table = {"features": ["x"], "rows": np.sort(x)[:, None], "values": rng.integers(2, 31, 5)}
    return table | {"query": [query], "k": 3, "metric": "euclidean"} if min(x) < query < max(x) else None


def solve_regression(
    features: list[str], rows: Rows, values: list[float], query: list[float], k: int, metric: str
) -> Solution:
    shown = working(rows, query, metric, k)
    near, y = shown["distances"][:k], np.array(values)[shown["order"][:k]]
    inverses = np.divide(1, near, out=np.zeros(k), where=near > 0)
    return Solution(
        number("mean", lambda: settled(average(y, near), size_of(y)), all_rows=lambda: np.mean(values)),
        number(
            "weighted",
            lambda: settled(average(y, near, weighted=True), size_of(y)),
            unnormalized=lambda: inverses @ y,
            over_k=lambda: inverses @ y / k,
            by_distance=lambda: near @ y / near.sum(),
        ),
        **shown,
        cut_tied=shown["tie"],
        near=near,
        ys=y.tolist(),
        top=sum_of(inverses * y),
        bottom=inverses.sum(),
    )


def draw_minkowski(rng: np.random.Generator) -> Givens | None:
    x, z = rng.integers(-2, 7, (2, 3))
    return {"x": x, "z": z} if (x > z).any() and (x < z).any() and (x != z).all() else None


def solve_minkowski(x: list[float], z: list[float]) -> Solution:
    differences = np.subtract(x, z)
    return Solution(
        number("manhattan", lambda: minkowski(x, z, 1), signed=lambda: abs(differences.sum())),
        number(
            "cubic",
            lambda: minkowski(x, z, 3),
            no_root=lambda: minkowski(x, z, 3) ** 3,
            square_root=lambda: minkowski(x, z, 3) ** 1.5,
        ),
        number("chebyshev", lambda: minkowski(x, z, math.inf)),
        gaps=np.abs(differences),
        cubes=(np.abs(differences) ** 3).sum(),
    )


def draw_mahalanobis(rng: np.random.Generator) -> Givens | None:
    x, z = rng.integers(0, 13, (2, 2))
    variances = rng.choice([4, 9, 16, 25], 2, replace=False)
    return {"x": x, "z": z, "variances": variances} if (x != z).all() else None


def solve_mahalanobis(x: list[float], z: list[float], variances: list[float]) -> Solution:
    return Solution(
        number(
            "distance",
            lambda: mahalanobis(x, z, variances),
            squared=lambda: mahalanobis(x, z, variances) ** 2,
            by_deviation=lambda: mahalanobis(x, z, np.sqrt(variances)),
            variance_squared=lambda: mahalanobis(x, z, np.square(variances)),
            no_inverse=lambda: mahalanobis(x, z, 1 / np.array(variances)),
        ),
        gaps=np.abs(np.subtract(x, z)),
        square=mahalanobis(x, z, variances) ** 2,
        plain=euclidean(x, z),
    )


def own_rows(table: Dataset, k: int, **settings: Any) -> Givens:
    k = whole_number(k, "k", 1, len(table))
    return {"features": table.feature_names, "rows": table.X, "k": k, **settings}


def own_vote(table: Dataset, **settings: Any) -> Givens:
    return own_rows(table, **settings) | {"labels": table.y, "classes": table.class_names}


def own_regression(table: Dataset, **settings: Any) -> Givens:
    return own_rows(table, **settings) | {"values": table.values}


def show_vote(rows: Rows, labels: list[int], query: list[float], k: int, metric: str, **_: Any) -> Givens:
    return {"points": rows, "labels": labels, "query": [query], "k": k, "metric": metric}


def show_regression(rows: Rows, values: list[float], query: list[float], k: int, **_: Any) -> Givens:
    points = np.column_stack([rows, values])
    return {"task": "regress", "points": points, "query": [[query[0], 0]], "k": k, "weighted": True}


SEARCH: dict[str, Any] = {
    "query": NewRow(),
    "k": Between(1, 25, 3),
    "metric": OneOf(tuple(ORDERS)),
}
VOTING = {"weighting": OneOf(("equal", "inverse")), "ties": OneOf(("nearest", "lowest"))}

TYPES = [
    QuestionType(
        "vote",
        draw_vote,
        solve_vote,
        demo=show_vote,
        own=OwnNumbers(Needs("classes", max_features=8, max_rows=60), own_vote, SEARCH | VOTING),
    ),
    QuestionType(
        "regression",
        draw_regression,
        solve_regression,
        demo=show_regression,
        own=OwnNumbers(Needs("number", max_features=8, max_rows=60), own_regression, SEARCH),
    ),
    QuestionType("minkowski", draw_minkowski, solve_minkowski),
    QuestionType("mahalanobis", draw_mahalanobis, solve_mahalanobis),
]
