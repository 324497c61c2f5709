"""Givens that the lessons on classification metrics share: scores by class, and confusion matrices."""

import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.errors import InputError
from engine.metrics.classification import confusion_matrix
from engine.metrics.ranking import Curve, sorted_scores, threshold_curve
from quizzes.own_numbers import Between
from quizzes.question import Givens

MOST_CLASSES = 10
SCORES = Needs("binary", max_features=1, max_rows=100, role="scores")
PREDICTIONS = Needs("classes", "categories", max_features=1, max_classes=MOST_CLASSES, role="predictions")
THRESHOLD = Between(-1e15, 1e15, 0.5)


def draw_scores(rng: np.random.Generator, positives: int, negatives: int) -> Givens:
    """Distinct multiples of 0.05, falling within each class. The positives tend to score higher."""
    scores = rng.choice(np.arange(1, 20), positives + negatives, replace=False) / 20
    ranked = scores[np.argsort(-scores + rng.normal(0, 0.4, len(scores)))]
    return {"positives": np.sort(ranked[:positives])[::-1], "negatives": np.sort(ranked[positives:])[::-1]}


def draw_threshold(rng: np.random.Generator) -> Givens:
    """Scores and a threshold that one of the positives meets exactly."""
    givens = draw_scores(rng, *rng.integers(4, 8, 2))
    return givens | {"threshold": rng.choice(givens["positives"][1:])}


def table_scores(table: Dataset, **settings: object) -> Givens:
    negatives, positives = sorted_scores(table.y, table.X[:, 0])
    return {"positives": positives[::-1], "negatives": negatives[::-1], **settings}


def labeled(positives: list[float], negatives: list[float]) -> tuple[list[int], list[float]]:
    return [1] * len(positives) + [0] * len(negatives), positives + negatives


def curve_of(positives: list[float], negatives: list[float]) -> Curve:
    return threshold_curve(*labeled(positives, negatives))


def show_scores(positives: list[float], negatives: list[float], **givens: object) -> Givens:
    """Demo settings. Without a threshold of its own, the question opens on the finished curve."""
    threshold = givens.get("threshold", min(positives + negatives))
    return {"positives": positives, "negatives": negatives, "threshold": threshold}


def draw_confusion(rng: np.random.Generator, classes: int) -> Givens:
    """Unequal classes that are mostly predicted rightly."""
    right = rng.permutation([rng.integers(25, 60), *rng.integers(3, 16, classes - 1)])
    counts = rng.integers(0, 9, (classes, classes))
    np.fill_diagonal(counts, right)
    return {"names": list("ABCD"[:classes]), "counts": counts}


def table_confusion(table: Dataset, **settings: object) -> Givens:
    assert table.target is not None
    names, counts = confusion_matrix(table.target, table.columns[0])
    if len(names) > MOST_CLASSES or not np.isin(table.class_names, table.columns[0]).any():
        raise InputError("metrics.foreign_predictions", column=table.feature_names[0])
    return {"names": names, "counts": counts, **settings}
