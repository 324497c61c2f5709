"""The search for one feature's best threshold: a single pass over a node's rows in sorted order.

Each scan moves the rows to the left child one by one and keeps running sums, so that a threshold
costs a few additions. It returns the decrease in impurity and the number of rows on the left, or
(best, 0) when no threshold beats `best`. Equal values cannot be parted.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Vector
from engine.compiling import kernel

# Unsigned, so that indexing needs no test for a negative index.
Rows: TypeAlias = NDArray[np.uint32]

# Scores this close differ by rounding alone, and the earlier one wins.
TIE = 1e-12
# A child's weight is found by subtraction, so below this share of the node's it is rounding error.
LIGHTEST = 1e-10


class Node(NamedTuple):
    """What a scan reads. The grower refills `residual` and `totals` for each node."""

    y: Vector  # each row's class number or target
    w: Vector  # each row's weight
    residual: Vector  # w · (y − the node's mean), in units of the node's range of y
    totals: Vector  # the weight of each class in the node
    L: Vector  # scratch: the weight of each class on the left
    whole_logs: Vector  # x log₂ x for x = 0, 1, 2, …
    min_leaf: int


# `_nrt=False` turns off reference counting, which costs more than the scan of a small node.
@kernel(_nrt=False)
def scan_variance(rows: Rows, x: Vector, node: Node, W: float, best: float) -> tuple[float, int]:
    """Decrease in variance = S² / (W_L · W_R), where S sums the residuals on the left."""
    S, W_L, size = 0.0, 0.0, 0
    for i in range(len(rows) - node.min_leaf):
        row = rows[i]
        S += node.residual[row]
        W_L += node.w[row]
        balance = W_L * max(W - W_L, LIGHTEST * W)
        if (best + TIE) * balance < S * S and x[row] < x[rows[i + 1]] and i + 1 >= node.min_leaf:
            best, size = S * S / balance, i + 1
    return best, size


@kernel(_nrt=False)
def scan_gini(rows: Rows, x: Vector, node: Node, W: float, best: float) -> tuple[float, int]:
    """Decrease in Gini = (Σ L_k² / W_L + Σ R_k² / W_R) / W − Σ p_k²."""
    L, squares_L, squares_R, W_L, size = node.L, 0.0, 0.0, 0.0, 0
    for k in range(len(L)):
        L[k] = 0.0
        squares_R += node.totals[k] ** 2
    purity = squares_R / W**2
    for i in range(len(rows) - node.min_leaf):
        row = rows[i]
        c, w = np.uint32(node.y[row]), node.w[row]
        squares_L += w * (2 * L[c] + w)
        squares_R -= w * (2 * (node.totals[c] - L[c]) - w)
        L[c] += w
        W_L += w
        W_R = max(W - W_L, LIGHTEST * W)
        above, below = squares_L * W_R + squares_R * W_L, W * W_L * W_R
        if above > (best + TIE + purity) * below and x[row] < x[rows[i + 1]] and i + 1 >= node.min_leaf:
            best, size = above / below - purity, i + 1
    return best, size


def whole_logs(n: int) -> Vector:
    """x log₂ x for x = 0, 1, …, n."""
    x = np.arange(n + 1.0)
    return x * np.log2(np.maximum(x, 1))


@kernel(_nrt=False)
def x_log_x(x: float, whole_logs: Vector) -> float:
    """x log₂ x. Counts are whole numbers, so most are looked up."""
    if 0 <= x < len(whole_logs) and x == np.floor(x):
        return whole_logs[np.uint32(x)]
    return x * np.log2(x) if x > 0 else 0.0


@kernel(_nrt=False)
def scan_entropy(rows: Rows, x: Vector, node: Node, W: float, best: float) -> tuple[float, int]:
    """With f(x) = x log₂ x, a set's weight times its entropy is f(W) − Σ f(n_k)."""
    L, logs, W_L, size = node.L, node.whole_logs, 0.0, 0
    for k in range(len(L)):
        L[k] = 0.0
    terms = x_log_x(W, logs)  # f(W) + Σ [f(L_k) + f(R_k) − f(n_k)]
    for i in range(len(rows) - node.min_leaf):
        row = rows[i]
        c, w = np.uint32(node.y[row]), node.w[row]
        L_c, R_c = L[c], node.totals[c] - L[c]
        terms += x_log_x(L_c + w, logs) - x_log_x(L_c, logs) + x_log_x(R_c - w, logs) - x_log_x(R_c, logs)
        L[c] += w
        W_L += w
        gain = terms - x_log_x(W_L, logs) - x_log_x(W - W_L, logs)
        if gain > (best + TIE) * W and x[row] < x[rows[i + 1]] and i + 1 >= node.min_leaf:
            best, size = gain / W, i + 1
    return best, size


@kernel(inline="always")
def best_pair(L: Vector, totals: Vector) -> tuple[float, int, int]:
    """The most weight that two different classes get right, one on each side, and those classes."""
    if len(L) == 2:
        first, second = L[0] + totals[1] - L[1], L[1] + totals[0] - L[0]
        return (first, 0, 1) if first >= second else (second, 1, 0)
    most, on_left, on_right = -1.0, 0, 0
    top_L, top_R = 0, 0  # the heaviest class before k on each side
    for k in range(1, len(L)):
        R_k, R_top = totals[k] - L[k], totals[top_R] - L[top_R]
        if L[top_L] + R_k > most:
            most, on_left, on_right = L[top_L] + R_k, top_L, k
        if L[k] + R_top > most:
            most, on_left, on_right = L[k] + R_top, k, top_R
        top_L = k if L[k] > L[top_L] else top_L
        top_R = k if R_k > R_top else top_R
    return most, on_left, on_right


@kernel(_nrt=False)
def scan_stump(rows: Rows, x: Vector, node: Node, W: float, best: float) -> tuple[float, int]:
    """The score is 1 − the weighted error of a stump whose two sides name different classes."""
    L, size = node.L, 0
    for k in range(len(L)):
        L[k] = 0.0
    for i in range(len(rows) - 1):
        row = rows[i]
        L[np.uint32(node.y[row])] += node.w[row]
        correct = best_pair(L, node.totals)[0]
        if correct > (best + TIE) * W and x[row] < x[rows[i + 1]]:
            best, size = correct / W, i + 1
    return best, size
