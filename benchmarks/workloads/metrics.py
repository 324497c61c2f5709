"""The metrics beside scikit-learn's."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import metrics as peer

from benchmarks.workload import Race, Workload
from engine import metrics

SMALL, LARGE = 1_000, 1_000_000
Columns = tuple[np.ndarray, np.ndarray]


def scored(n: int, decimals: int = 15) -> Columns:
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, n)
    return y, np.round(rng.normal(y, 1), decimals)


def labeled(n: int, classes: int = 20) -> Columns:
    rng = np.random.default_rng(0)
    y = rng.integers(0, classes, n)
    return y, np.where(rng.random(n) < 0.7, y, rng.integers(0, classes, n))


def named(n: int) -> Columns:
    names = np.array([f"class {i}" for i in range(20)])
    y, predicted = labeled(n)
    return names[y], names[predicted]


def measured(n: int) -> Columns:
    rng = np.random.default_rng(0)
    y = rng.uniform(1, 9, n)
    return y, rng.normal(y, 1)


def rising(n: int) -> Columns:
    x = np.sort(np.random.default_rng(0).random(n))
    return x, np.sqrt(x)


def race(
    data: Callable[[int], Columns], n: int, ours: Callable[..., Any], theirs: Callable[..., Any]
) -> Race:
    columns = data(n)
    return Race(
        partial(ours, *columns),
        {"scikit-learn": partial(theirs, *columns)},
        lambda a, b: np.allclose(a, b, rtol=1e-10),
    )


AUC = metrics.roc_auc, peer.roc_auc_score
OTHERS: dict[str, tuple[Any, Any, Any]] = {
    "Average precision": (scored, metrics.average_precision, peer.average_precision_score),
    "ROC curve": (
        scored,
        lambda y, scores: metrics.threshold_curve(y, scores).roc,
        lambda y, scores: peer.roc_curve(y, scores, drop_intermediate=False)[:2],
    ),
    "Precision-recall curve": (
        scored,
        lambda y, scores: metrics.threshold_curve(y, scores).precision_recall,
        lambda y, scores: [rates[-2::-1] for rates in peer.precision_recall_curve(y, scores)[1::-1]],
    ),
    "Area by trapezoids": (rising, metrics.auc_by_trapezoids, peer.auc),
    "Confusion matrix": (
        labeled,
        lambda *both: metrics.confusion_matrix(*both).counts,
        peer.confusion_matrix,
    ),
    "Accuracy": (labeled, metrics.accuracy, peer.accuracy_score),
    "Balanced accuracy": (labeled, metrics.balanced_accuracy, peer.balanced_accuracy_score),
    "Macro F1": (labeled, partial(metrics.f1, average="macro"), partial(peer.f1_score, average="macro")),
    "Micro F1": (labeled, partial(metrics.f1, average="micro"), partial(peer.f1_score, average="micro")),
    "Precision": (partial(labeled, classes=2), metrics.precision, peer.precision_score),
    "Recall": (partial(labeled, classes=2), metrics.recall, peer.recall_score),
    "MSE": (measured, metrics.mse, peer.mean_squared_error),
    "RMSE": (measured, metrics.rmse, peer.root_mean_squared_error),
    "MAE": (measured, metrics.mae, peer.mean_absolute_error),
    "MAPE": (measured, metrics.mape, peer.mean_absolute_percentage_error),
    "R²": (measured, metrics.r2, peer.r2_score),
}

WORKLOADS = [
    Workload("AUC, 1,000,000", 15, partial(race, scored, LARGE, *AUC), headline=True),
    Workload("AUC, 1,000,000, many ties", 15, partial(race, partial(scored, decimals=1), LARGE, *AUC)),
    Workload("AUC, 1,000", 2, partial(race, scored, SMALL, *AUC)),
    *(
        Workload(f"Accuracy, {n:,} text labels", 2, partial(race, named, n, *OTHERS["Accuracy"][1:]))
        for n in (SMALL, 100_000)
    ),
    *(
        Workload(f"{name}, {n:,}", 2, partial(race, data, n, ours, theirs))
        for name, (data, ours, theirs) in OTHERS.items()
        for n in (SMALL, LARGE)
    ),
]
