"""Which leaves of a multiway tree split next, and on what."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.trees.scans import TIE
from engine.trees.shape import sum_above
from engine.trees.walking import LEAF

# Some leaves, the feature that each splits on, and its threshold.
Splits: TypeAlias = tuple[Indices, Indices, Vector]


@kernel
def divisible(
    parents: Indices, feature: Indices, counts: Matrix, first: int, min_split: float, max_depth: float
) -> Indices:
    """The leaves from node `first` on that hold several classes and enough rows, and are not too deep."""
    depths, nodes, n = sum_above(parents, np.ones(len(parents))), np.empty(len(parents), np.int64), 0
    for t in range(first, len(counts)):
        size, n_classes = 0.0, 0
        for count in counts[t]:
            size, n_classes = size + count, n_classes + (count > 0)
        nodes[n] = t
        n += feature[t] == LEAF and n_classes > 1 and size > min_split - 1e-9 and depths[t] < max_depth
    return nodes[:n]


@kernel
def first_of_best(
    nodes: Indices, best: NDArray[np.bool_], gains: Matrix, thresholds: Matrix, min_gain: float
) -> Splits:
    """The nodes whose first best feature gains enough, those features, and their thresholds."""
    n, d = best.shape
    splitting, features, cuts, s = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n), 0
    for t in range(n):
        f = 0
        while f < d and not best[t, f]:
            f += 1
        if f < d and gains[t, f] >= min_gain - TIE:
            splitting[s], features[s], cuts[s] = nodes[t], f, thresholds[t, f]
            s += 1
    return splitting[:s], features[:s], cuts[:s]
