"""Measures of how good predictions are: labels, rankings and numbers."""

import numpy as np

from engine.metrics.classification import (
    Confusion,
    accuracy,
    accuracy_of,
    always_majority,
    balanced_accuracy,
    balanced_accuracy_of,
    binary_outcomes,
    confusion_matrix,
    f1,
    macro_average,
    majority_baseline,
    one_against_rest,
    pooled,
    precision,
    recall,
)
from engine.metrics.outcomes import (
    Outcomes,
    f1_of,
    false_positive_rate,
    harmonic_mean,
    precision_of,
    recall_of,
)
from engine.metrics.ranking import (
    Curve,
    Pairs,
    auc_by_pairs,
    auc_by_trapezoids,
    average_precision,
    count_pairs,
    pair_credits,
    roc_auc,
    sorted_scores,
    step_sum,
    threshold_curve,
    trapezoid_areas,
)
from engine.metrics.regression import mae, mape, mse, r2, r2_of, rmse, rss, tss

__all__ = [
    "Confusion",
    "Curve",
    "Outcomes",
    "Pairs",
    "accuracy",
    "accuracy_of",
    "always_majority",
    "auc_by_pairs",
    "auc_by_trapezoids",
    "average_precision",
    "balanced_accuracy",
    "balanced_accuracy_of",
    "binary_outcomes",
    "confusion_matrix",
    "count_pairs",
    "f1",
    "f1_of",
    "false_positive_rate",
    "harmonic_mean",
    "macro_average",
    "mae",
    "majority_baseline",
    "mape",
    "mse",
    "one_against_rest",
    "pair_credits",
    "pooled",
    "precision",
    "precision_of",
    "r2",
    "r2_of",
    "recall",
    "recall_of",
    "rmse",
    "roc_auc",
    "rss",
    "sorted_scores",
    "step_sum",
    "threshold_curve",
    "trapezoid_areas",
    "tss",
    "warm_up",
]


def warm_up() -> None:
    for metric in (accuracy, roc_auc, average_precision, mse, mae, mape, r2):
        metric([1, 2], [2, 1])
    accuracy(np.array(["a"]), ["a"])
