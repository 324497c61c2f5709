"""What follows from a tree's list of parents alone. A parent precedes its children, and the root's is −1."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Vector
from engine.compiling import kernel


@kernel
def sum_above(parents: Indices, amounts: Vector) -> Vector:
    """For each node, the sum of `amounts` over its ancestors."""
    sums = np.zeros(len(parents))
    for t in range(1, len(parents)):
        sums[t] = sums[parents[t]] + amounts[parents[t]]
    return sums


@kernel
def sum_below(parents: Indices, amounts: Vector) -> Vector:
    """For each node, the sum of `amounts` over itself and all its descendants."""
    sums = amounts.copy()
    for t in range(len(parents) - 1, 0, -1):
        sums[parents[t]] += sums[t]
    return sums


@kernel
def first_children(parents: Indices) -> Indices:
    """Each node's first child, and −1 for a leaf."""
    first = np.full(len(parents), -1)
    for t in range(len(parents) - 1, 0, -1):
        first[parents[t]] = t
    return first


def ancestors(parents: Indices, node: int) -> NDArray[np.bool_]:
    """Marks the nodes above `node`."""
    own = (np.arange(len(parents)) == node).astype(np.float64)
    return sum_below(parents, own) > own


def node_depths(parents: Indices) -> Indices:
    """The root has depth 0."""
    return sum_above(parents, np.ones(len(parents))).astype(np.int64)


def survivors(parents: Indices, cut: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The nodes that remain when those marked in `cut` become leaves."""
    return sum_above(parents, cut.astype(np.float64)) == 0
