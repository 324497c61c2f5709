"""The best split of one node, read from its histogram."""

from typing import Any

import numpy as np
from numba import int64

from engine.arrays import Matrix
from engine.compiling import kernel
from engine.ensembles.boosting.binning import MISSING, Bins
from engine.ensembles.boosting.formulas import (
    missing_gains,
    missing_goes_left,
    node_score,
    split_gain,
)
from engine.ensembles.boosting.nodes import Rows
from engine.trees.midpoint import midpoint


@kernel
def gain_to_beat(gain: float, node: Any, l2: float) -> float:
    """Gains within rounding error of each other tie, and the first feature and threshold keeps its place."""
    return gain * (1 + 1e-11) + 1e-14 * node_score(node.G, node.H, l2)


@kernel
def scan_bins(sums: Matrix, count: int, G: float, H: float, l2: float, bar: float, scan: Matrix) -> bool:
    """Write G_L, H_L and the gain of a cut after each bin of one feature. Does any gain pass `bar`?"""
    G_L = H_L = 0.0
    for b in range(count):
        G_L += sums[b, 0]
        H_L += sums[b, 1]
        scan[0, b], scan[1, b] = G_L, H_L
    # These loops carry no running sum, so the processor works on several bins at once.
    G_M, H_M = sums[MISSING, 0], sums[MISSING, 1]
    passed = 0
    if H_M == 0:
        for b in range(count):
            G_L, H_L = scan[0, b], scan[1, b]
            gain = split_gain(G_L, H_L, G - G_L, H - H_L, l2, 0.0)
            scan[2, b] = gain = gain if (H_L > 0) & (H_L < H) else 0.0
            passed += gain > bar
    else:
        for b in range(count):
            G_L, H_L = scan[0, b], scan[1, b]
            G_R, H_R = G - G_M - G_L, H - H_M - H_L
            left, right = missing_gains(G_L, H_L, G_R, H_R, G_M, H_M, l2, 0.0)
            gain = left if (H_R > 0) & (left > right) else right
            scan[2, b] = gain = gain if H_L > 0 else 0.0
            passed += gain > bar
    return passed > 0


@kernel
def place_split(node: Any, sums: Matrix, bins: Bins, b: int, G_L: float, H_L: float, l2: float) -> None:
    """Cut halfway from bin b to the next bin with rows of this node, and give missing rows a side."""
    j, G_M, H_M = node.feature, sums[MISSING, 0], sums[MISSING, 1]
    G_R, H_R = node.G - G_M - G_L, node.H - H_M - H_L
    node.is_leaf, node.last_bin, node.threshold, node.missing_left = False, MISSING - 1, np.inf, False
    if H_R > 0:
        following = b + 1
        while sums[following, 1] == 0:
            following += 1
        middle = midpoint(bins.highest[j, b], bins.lowest[j, following])
        # Bins in the gap may hold rows left out of the sample. None is cut in two, so that a
        # row's code and its value always send it the same way.
        while bins.lowest[j, b + 1] <= middle:
            b += 1
        node.last_bin, node.threshold = b, max(middle, bins.highest[j, b])
        node.missing_left = missing_goes_left(G_L, H_L, G_R, H_R, G_M, H_M, l2)
    node.G_L, node.H_L = (G_L + G_M, H_L + H_M) if node.missing_left else (G_L, H_L)


# Without the type, Numba would compile `place_split` a second time, for the literal 0.
@kernel(locals={"best": int64})
def find_split(
    node: Any, histogram: Matrix, features: Rows, bins: Bins, l2: float, gamma: float, scan: Matrix
) -> None:
    """Record in `node` the split with the largest gain. It stays a leaf unless that gain exceeds γ."""
    bar = gain_to_beat(gamma, node, l2)
    for position, j in enumerate(features):
        if scan_bins(histogram[position], bins.counts[j], node.G, node.H, l2, bar, scan):
            best = 0
            for b in range(bins.counts[j]):
                if scan[2, b] > bar:
                    best, bar = b, gain_to_beat(scan[2, b], node, l2)
            node.feature, node.gain = j, scan[2, best]
            place_split(node, histogram[position], bins, best, scan[0, best], scan[1, best], l2)
