import math

import numpy as np

from engine.clustering.by_hand import row_indices
from engine.clustering.choosing import gap, gap_rule, silhouette, silhouette_value
from engine.clustering.kmeans import squared_distances
from engine.clustering.seeding import best_kmeans
from engine.data.dataset import Dataset, Needs
from quizzes.common.clusters import Rows, in_the_plane
from quizzes.exact import difference
from quizzes.own_numbers import Between, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import settled_ratio
from quizzes.steps import Solution, count, largest, number


def draw_gap(rng: np.random.Generator) -> Givens:
    """A gap above 1, which survives logarithms rounded to three figures.

    The references lie far enough apart to tell their mean logarithm from the logarithm of their mean.
    """
    typical = rng.integers(12, 30)
    references = 10 * np.round(typical * rng.permutation([0.7, 1, 1.4])).astype(int)
    return {
        "k": rng.integers(2, 6),
        "loss": 5 * rng.integers(3, 13 * typical // 20),
        "references": references,
    }


def solve_gap(k: int, loss: float, references: list[float]) -> Solution:
    value = gap(loss, references)
    return Solution(
        number(
            "gap",
            lambda: value,
            sign=lambda: -value,
            log10=lambda: value / math.log(10),
            log_of_mean=lambda: gap(loss, [np.mean(references)]),
            no_logs=lambda: np.mean(references) - loss,
        ),
        logs=np.log(references),
        mean_log=np.log(references).mean(),
        log_loss=math.log(loss),
    )


def draw_rule(rng: np.random.Generator) -> Givens:
    """Clear rises, then one within the noise, then a dip, and a higher peak at the end."""
    k = rng.integers(2, 5)
    errors, rises = rng.integers(4, 10, 7), rng.integers(12, 30, 7)
    rises[k], rises[k + 1] = rng.integers(1, errors[k]), -rng.integers(1, 8)
    return {"gaps": rises.cumsum() / 100, "errors": errors / 100}


def solve_rule(gaps: list[float], errors: list[float]) -> Solution:
    return Solution(
        count(
            "k",
            lambda: gap_rule(gaps, errors),
            largest_gap=lambda: largest(gaps)[0] + 1,
            no_error=lambda: gap_rule(gaps, np.zeros(len(gaps))),
        ),
        bars=np.subtract(gaps, errors)[1:],
    )


def draw_silhouette(rng: np.random.Generator) -> Givens | None:
    """Three clusters on a line, which are also the ones that K-means finds in the demo."""
    rises = rng.integers(1, 4, 7) + np.array([0, 0, 0, rng.integers(3, 7), 0, rng.integers(3, 7), 0])
    values, labels = rises.cumsum(), np.array([0, 0, 0, 1, 1, 2, 2])
    found = best_kmeans(in_the_plane(values), 3, 2).labels
    if (np.diff(found) != 0).tolist() != (np.diff(labels) != 0).tolist():
        return None
    return {"points": values[:, None], "labels": labels, "names": list("ABC"), "row": rng.integers(1, 8)}


def solve_silhouette(points: Rows, labels: list[int], names: list[str], row: int) -> Solution:
    i, codes = row - 1, np.array(labels)
    found = silhouette(difference(points, points[i]), labels)
    distances = np.sqrt(squared_distances(points, [points[i]])[:, 0])
    is_own = codes == codes[i]
    groups = [distances[(codes == c) & (np.arange(len(codes)) != i)] for c in range(len(names))]
    alone = bool(is_own.sum() == 1)
    return Solution(
        number("a", lambda: found.a[i], with_itself=lambda: distances[is_own].mean()),
        number(
            "b",
            lambda: found.b[i],
            nearest_point=lambda: distances[~is_own].min(),
            pooled=lambda: distances[~is_own].mean(),
        ),
        number(
            "s",
            lambda a, b: 0 if alone else settled_ratio(silhouette_value(a, b)),
            reversed=lambda a, b: silhouette_value(b, a),
        ),
        members=[[x for x, code in zip(points, labels, strict=True) if code == c] for c in range(len(names))],
        groups=groups,
        means=[group.mean() if len(group) else 0 for group in groups],
        alone=alone,
        found=found,
        values=settled_ratio(found.values),
        overall=settled_ratio(found.mean),
    )


def own_silhouette(table: Dataset, row: int) -> Givens:
    row_indices([row], len(table))
    return {"points": table.X, "labels": table.y, "names": table.class_names, "row": row}


def show_point(points: Rows, row: int, **_: object) -> Givens:
    return {"points": in_the_plane(np.ravel(points)), "row": row - 1, "k": 3}


TYPES = [
    QuestionType("gap", draw_gap, solve_gap),
    QuestionType("rule", draw_rule, solve_rule),
    QuestionType(
        "silhouette",
        draw_silhouette,
        solve_silhouette,
        demo=show_point,
        own=OwnNumbers(
            Needs("classes", max_features=6, min_rows=3, max_rows=30),
            own_silhouette,
            {"row": Between(1, 30, 1)},
        ),
    ),
]
