"""How well scores rank positives above negatives. A row is called positive when score ≥ threshold.

The positive class is the larger of the two labels, unless `positive` names it.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Matrix, Vector
from engine.checks import as_vector, real_number, same_length
from engine.compiling import kernel
from engine.metrics.labels import two_classes
from engine.metrics.outcomes import Outcomes, precision_of
from engine.pool import spread

POOL_FROM_ROWS = 50_000
# A long curve is added up in pieces of this many stretches, which stay in the processor's cache.
PIECE = 10_000


class Pairs(NamedTuple):
    """The positive-negative pairs in which the positive scores higher, the same, and lower."""

    ordered: int
    tied: int
    misordered: int


def auc_by_pairs(ordered: float, tied: float, misordered: float) -> float:
    """AUC = (correctly ordered pairs + ½ tied pairs) / all positive-negative pairs."""
    return (ordered + tied / 2) / (ordered + tied + misordered)


def trapezoid_areas(x: ArrayLike, y: ArrayLike) -> Vector:
    """(x_{i+1} − x_i) · (y_i + y_{i+1}) / 2 for each stretch of a curve."""
    heights = np.asarray(y, dtype=np.float64)
    return np.diff(x) * (heights[:-1] + heights[1:]) / 2


def auc_by_trapezoids(fpr: ArrayLike, tpr: ArrayLike) -> float:
    """The area under the ROC curve, whose points run from (0, 0) to (1, 1)."""
    x, y = np.asarray(fpr), np.asarray(tpr)
    same_length(fpr=x, tpr=y)
    pieces = (slice(start, start + PIECE + 1) for start in range(0, len(x), PIECE))
    return float(sum(trapezoid_areas(x[piece], y[piece]).sum() for piece in pieces))


def step_sum(recall: ArrayLike, precision: ArrayLike) -> float:
    """AP = Σ (R_i − R_{i−1}) · P_i as the threshold falls, with R_0 = 0."""
    return float((np.diff(recall, prepend=0) * precision).sum())


@dataclass(frozen=True, eq=False)
class Curve:
    """The outcomes at each threshold: first ∞, where nothing is positive, then each score, falling."""

    thresholds: Vector
    outcomes: Outcomes

    @property
    def roc(self) -> tuple[Vector, Vector]:
        """FPR and TPR at each threshold."""
        return self.outcomes.fpr, self.outcomes.recall

    @property
    def precision_recall(self) -> tuple[Vector, Vector]:
        """Recall and precision at each of `thresholds[1:]`. At ∞ precision is undefined."""
        return self.outcomes.recall[1:], precision_of(self.outcomes.tp[1:], self.outcomes.fp[1:])

    def at(self, threshold: float) -> Outcomes:
        """The outcomes at any threshold, whether or not it is one of the scores."""
        reached = np.count_nonzero(self.thresholds >= real_number(threshold, "threshold"))
        return self.outcomes.pick(int(reached) - 1)


@kernel
def _partition(scores: Vector, is_positive: NDArray[np.bool_], parted: Vector) -> int:
    """Put the negatives' scores first and the positives' last, and count the negatives."""
    front, back = 0, len(scores) - 1
    for row in range(len(scores)):
        # Writing to both ends and keeping one avoids a branch that the processor cannot predict.
        parted[front] = parted[back] = scores[row]
        front += 1 - is_positive[row]
        back -= is_positive[row]
    return front


@kernel
def pairs_below(low: Vector, high: Vector) -> int:
    """The number of pairs with low[i] < high[j], in one walk along both sorted lists."""
    i = j = pairs = 0
    while i < len(low) and j < len(high):
        below = low[np.uint64(i)] < high[np.uint64(j)]
        pairs += below * (len(high) - j)
        i += below
        j += 1 - below
    return pairs


@kernel
def _lower_threshold(negatives: Vector, positives: Vector, thresholds: Vector, counts: Any) -> int:
    """Pass the sorted scores from the top, noting (TP, FP) at each distinct one. Returns how many."""
    n, p = len(negatives), len(positives)
    tp = fp = point = 0
    previous = np.inf
    for _ in range(n + p):
        next_positive = positives[p - 1 - tp] if tp < p else -np.inf
        next_negative = negatives[n - 1 - fp] if fp < n else -np.inf
        score = max(next_positive, next_negative)
        tp += next_positive >= next_negative
        fp += next_positive < next_negative
        point += score != previous
        thresholds[point], counts[0, point], counts[1, point] = score, tp, fp
        previous = score
    return point


def _both(task: Any, first: Any, second: Any, rows: int) -> list[Any]:
    return spread(task, (first, second)) if rows >= POOL_FROM_ROWS else [task(first), task(second)]


def sorted_scores(y: ArrayLike, scores: ArrayLike, positive: Any = None) -> tuple[Vector, Vector]:
    """The negatives' scores and the positives' scores, each rising."""
    _, is_positive = two_classes(y, positive)
    values = as_vector(scores, "scores")
    same_length(y=is_positive, scores=values)
    parted = np.empty_like(values)
    n = _partition(values, is_positive, parted)
    _both(np.ndarray.sort, parted[:n], parted[n:], len(parted))
    return parted[:n], parted[n:]


def count_pairs(y: ArrayLike, scores: ArrayLike, positive: Any = None) -> Pairs:
    negatives, positives = sorted_scores(y, scores, positive)
    n, p = len(negatives), len(positives)
    ordered, misordered = _both(
        lambda lists: pairs_below(*lists), (negatives, positives), (positives, negatives), n + p
    )
    return Pairs(ordered, n * p - ordered - misordered, misordered)


def pair_credits(positives: ArrayLike, negatives: ArrayLike) -> Matrix:
    """1, ½ or 0 for each positive (row) against each negative (column). The mean is the AUC."""
    gaps = np.subtract.outer(as_vector(positives, "positives"), as_vector(negatives, "negatives"))
    return (np.sign(gaps) + 1) / 2


def roc_auc(y: ArrayLike, scores: ArrayLike, positive: Any = None) -> float:
    """The chance that a random positive outscores a random negative, a tie counting ½."""
    return auc_by_pairs(*count_pairs(y, scores, positive))


def threshold_curve(y: ArrayLike, scores: ArrayLike, positive: Any = None) -> Curve:
    """The counts behind the ROC curve and the precision-recall curve."""
    negatives, positives = sorted_scores(y, scores, positive)
    size = len(negatives) + len(positives) + 1
    thresholds, counts = np.empty(size), np.empty((2, size), np.int64)
    thresholds[0], counts[:, 0] = np.inf, 0
    points = 1 + _lower_threshold(negatives, positives, thresholds, counts)
    tp, fp = counts[:, :points]
    return Curve(thresholds[:points], Outcomes(tp, fp, len(positives) - tp, len(negatives) - fp))


def average_precision(y: ArrayLike, scores: ArrayLike, positive: Any = None) -> float:
    """The area under the precision-recall curve, as a sum of steps and not of trapezoids."""
    return step_sum(*threshold_curve(y, scores, positive).precision_recall)
