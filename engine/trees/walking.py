"""Sending many rows down a tree, a block of neighboring rows at a time."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel

LEAF = -1
BLOCK = 16


class Blocks(NamedTuple):
    """Rows, and the box around each block of them. Built once, it serves every tree of a forest."""

    X: Matrix
    low: Matrix
    high: Matrix


def in_blocks(X: Matrix) -> Blocks:
    return Blocks(X, *bounding_boxes(X))


@kernel
def bounding_boxes(X: Matrix) -> tuple[Matrix, Matrix]:
    n_blocks, d = (len(X) + BLOCK - 1) // BLOCK, X.shape[1]
    low, high = np.empty((n_blocks, d)), np.empty((n_blocks, d))
    for b in range(n_blocks):
        for f in range(d):
            low[b, f] = high[b, f] = X[b * BLOCK, f]
        for i in range(b * BLOCK + 1, min((b + 1) * BLOCK, len(X))):
            for f in range(d):
                x = X[np.uint64(i), f]
                low[b, f], high[b, f] = min(low[b, f], x), max(high[b, f], x)
    return low, high


@kernel(_nrt=False)
def walk(feature: Indices, threshold: Vector, left: Indices, blocks: Blocks, leaves: Indices) -> None:
    """Write each row's leaf into `leaves`: left when x[feature] ≤ threshold, otherwise right."""
    for b in range(len(blocks.low)):
        X, nodes = blocks.X[b * BLOCK : (b + 1) * BLOCK], leaves[b * BLOCK : (b + 1) * BLOCK]
        # While the block's box lies on one side, as it mostly does on a grid, one test moves all its rows.
        node = 0
        while left[node] != LEAF:
            if blocks.high[b, feature[node]] <= threshold[node]:
                node = left[node]
            elif blocks.low[b, feature[node]] > threshold[node]:
                node = left[node] + 1
            else:
                break
        for i in range(len(nodes)):
            nodes[i] = node
        # Then the rows take one step each in turn, so that the processor overlaps their waits for memory.
        walking = left[node] != LEAF
        while walking:
            walking = False
            for i in range(len(nodes)):
                t = np.uint64(nodes[i])
                child = left[t] + (X[i, feature[t]] > threshold[t])
                # Children are numbered after their parent, and a leaf's "child" is −1 or 0.
                nodes[i] = max(nodes[i], child)
                walking |= child > 0
