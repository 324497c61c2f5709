from typing import Any

import numpy as np

from engine.clustering.by_hand import row_indices
from engine.clustering.kmeans import fit_kmeans, kmeans_loss, squared_distances
from engine.data.dataset import Dataset, Needs
from quizzes.common.clusters import Rows, distinct_points, in_the_plane
from quizzes.exact import as_typed
from quizzes.own_numbers import OneOf, OwnNumbers, SomeRows
from quizzes.question import Givens, QuestionType
from quizzes.steps import Solution, count, number, vector


def worked_rounds(points: Rows, centers: Rows) -> list[dict[str, Any]]:
    """Each round as it is written out: distances, ties, members, their sums and the new centers.

    It is worked in fractions, since rounding a mean such as 1/3 would break a tie at random.
    """
    X, means = as_typed(points), as_typed(centers)
    rounds = []
    while True:
        squared = np.square(X[:, None] - means).sum(axis=2)
        labels, terms = squared.argmin(axis=1), squared.min(axis=1)
        members = [np.flatnonzero(labels == c) for c in range(len(means))]
        moved = np.array([X[rows].mean(axis=0) if len(rows) else means[c] for c, rows in enumerate(members)])
        rounds.append(
            {
                "centers": means.astype(float),
                "squared": squared.astype(float),
                "clusters": labels + 1,
                "tied": (np.flatnonzero((squared == terms[:, None]).sum(axis=1) > 1) + 1).tolist(),
                "members": [(rows + 1).tolist() for rows in members],
                "sums": [X[rows].sum(axis=0).astype(float) for rows in members],
                "moved": moved.astype(float),
                "terms": terms.astype(float),
            }
        )
        if (moved == means).all():
            return rounds
        means = moved


def has_tie(rounds: list[dict[str, Any]]) -> bool:
    return any(each["tied"] for each in rounds)


def draw_round(rng: np.random.Generator) -> Givens | None:
    spots = distinct_points(rng, 8, 9)
    points, centers = spots[:6], spots[6:]
    is_shared = fit_kmeans(points, centers, 1).sizes.min() >= 2
    return {"points": points, "centers": centers} if is_shared else None


def solve_round(points: Rows, centers: Rows) -> Solution:
    first = worked_rounds(points, centers)[0]
    sizes = [len(rows) for rows in first["members"]]

    def center(name: str, c: int) -> list[Any]:
        with_old = (first["sums"][c] + centers[c]) / (sizes[c] + 1)
        return vector(name, lambda: first["moved"][c], 2, old_center=lambda: with_old)

    return Solution(
        count("size", lambda: sizes[0]), center("one", 0), center("two", 1), tie=has_tie([first]), first=first
    )


def draw_loss(rng: np.random.Generator) -> Givens | None:
    """Two clusters of three, each with a whole-numbered mean."""
    offsets = rng.integers(-2, 3, (2, 2, 2))
    offsets = np.concatenate([offsets, -offsets.sum(axis=1, keepdims=True)], axis=1)
    means = np.array([rng.integers(2, 5, 2), rng.integers(7, 10, 2)])
    points = (means[:, None] + offsets).reshape(6, 2)
    fit = fit_kmeans(points, means)
    is_plain = len(np.unique(points, axis=0)) == 6 and fit.labels.tolist() == [0, 0, 0, 1, 1, 1]
    return {"clusters": points.reshape(2, 3, 2)} if is_plain else None


def solve_loss(clusters: list[Rows]) -> Solution:
    means = np.mean(clusters, axis=1)
    squared = np.array(
        [squared_distances(rows, [mean])[:, 0] for rows, mean in zip(clusters, means, strict=True)]
    )
    parts = [kmeans_loss(rows, [mean], [0] * len(rows)) for rows, mean in zip(clusters, means, strict=True)]
    return Solution(
        vector("part", lambda: parts, 2, not_squared=lambda: np.sqrt(squared).sum(axis=1)),
        number("loss", lambda part: part.sum(), averaged=lambda part: part.sum() / squared.size),
        means=means,
        squared=squared,
    )


def draw_line(rng: np.random.Generator) -> Givens | None:
    values = np.sort(rng.choice(np.arange(1, 25), 6, replace=False))
    centers = values[np.sort(rng.choice(6, 2, replace=False))]
    wanted = rng.choice([3, 3, 4])
    is_wanted = fit_kmeans(values[:, None], centers[:, None]).rounds == wanted
    return {"values": values, "centers": centers} if is_wanted else None


def solve_line(values: list[float], centers: list[float]) -> Solution:
    history = worked_rounds([[x] for x in values], [[x] for x in centers])
    return Solution(
        count("rounds", lambda: len(history), last_round=lambda: len(history) - 1),
        vector("final", lambda: history[-1]["centers"][:, 0], 2, one_round=lambda: history[0]["moved"][:, 0]),
        tie=has_tie(history),
        history=history,
        borders=[each["centers"].mean() for each in history],
    )


def solve_run(points: Rows, starts: list[int], report: str) -> Solution:
    centers = [points[row] for row in row_indices(starts, len(points))]
    history = worked_rounds(points, centers)
    total = history[-1]["terms"].sum()
    return Solution(
        count("rounds", lambda: len(history)),
        number("loss", lambda: total if report == "sum" else total / len(points)),
        tie=has_tie(history),
        history=history,
        total=total,
    )


def own_run(table: Dataset, starts: list[int], report: str) -> Givens:
    row_indices(starts, len(table))
    return {"points": table.X, "starts": starts, "report": report}


def show(points: Any, centers: Any) -> Givens:
    return {"points": in_the_plane(points), "centers": in_the_plane(centers), "k": len(centers)}


TYPES = [
    QuestionType("round", draw_round, solve_round, demo=lambda **givens: show(**givens) | {"step": 2}),
    QuestionType(
        "loss",
        draw_loss,
        solve_loss,
        demo=lambda clusters: show(np.concatenate(clusters), np.mean(clusters, axis=1)),
    ),
    QuestionType("line", draw_line, solve_line, demo=lambda values, centers: show(values, centers)),
    QuestionType(
        "run",
        None,
        solve_run,
        own=OwnNumbers(
            Needs(None, max_features=6, max_rows=30),
            own_run,
            {"starts": SomeRows((1, 2)), "report": OneOf(("sum", "mean"))},
        ),
    ),
]
