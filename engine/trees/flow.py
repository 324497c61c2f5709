"""Rows on their way down a multiway tree, where a missing value divides a row among the branches."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.errors import InputError
from engine.prefetching import prefetch
from engine.trees.walking import LEAF

MOST_PIECES = 3_000_000
# This many rows take each step together, so that the processor overlaps their waits for memory.
ROWS_IN_STEP = 256


def check_size(pieces: int) -> None:
    """Features with many values multiply the nodes, and missing values multiply the parts of rows."""
    if pieces > MOST_PIECES:
        raise InputError("trees.too_large", limit=MOST_PIECES)


class Routes(NamedTuple):
    """All that decides where a row goes, with one entry per node."""

    parents: Indices
    feature: Indices
    threshold: Vector
    first_child: Indices


class Flow(NamedTuple):
    """Entry i says that row `rows[i]` is at node `nodes[i]` with weight `weights[i]`."""

    rows: Indices
    nodes: Indices
    weights: Vector

    @staticmethod
    def at_root(n: int) -> "Flow":
        return Flow(np.arange(n), np.zeros(n, np.int64), np.ones(n))

    @staticmethod
    def join(flows: Iterable["Flow"]) -> "Flow":
        rows, nodes, weights = map(np.concatenate, zip(*flows, strict=True))
        return Flow(rows, nodes, weights)

    def where(self, chosen: NDArray[np.integer] | NDArray[np.bool_]) -> "Flow":
        entries = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        return Flow(self.rows.take(entries), self.nodes.take(entries), self.weights.take(entries))

    def to_leaves(self, cells: Matrix, routes: Routes, sizes: Vector | None = None) -> "Flow":
        """Send each entry down. Where its value is missing, each child gets a part in proportion to its size.

        Without `sizes`, the entries that need no dividing set them.
        """
        flow = self
        arrived: list[Flow] = []
        while True:
            stops, n_stuck = follow(
                cells, flow.rows, flow.nodes, routes.feature, routes.threshold, routes.first_child
            )
            flow = Flow(flow.rows, stops, flow.weights)
            if n_stuck == 0:
                return Flow.join([*arrived, flow]) if arrived else flow
            stuck = routes.feature[stops] != LEAF
            arrived.append(flow.where(~stuck))
            if sizes is None:
                sizes = np.bincount(stops, flow.weights * ~stuck, len(routes.parents)).astype(np.float64)
            flow = flow.where(stuck)._divided(routes, sizes)

    def _divided(self, routes: Routes, sizes: Vector) -> "Flow":
        occupied = np.flatnonzero(sizes[1:]) + 1
        n_parts = np.bincount(routes.parents[occupied], minlength=len(sizes))[self.nodes]
        check_size(int(n_parts.sum()))
        parts = self.where(np.repeat(np.arange(len(n_parts)), n_parts))
        part_number = np.arange(len(parts.rows)) - np.repeat(n_parts.cumsum() - n_parts, n_parts)
        heirs = occupied[np.searchsorted(occupied, routes.first_child)[parts.nodes] + part_number]
        share = sizes[heirs] / np.bincount(routes.parents[1:], sizes[1:])[parts.nodes]
        return Flow(parts.rows, heirs, parts.weights * share)


@kernel
def follow(
    cells: Matrix, rows: Indices, nodes: Indices, feature: Indices, threshold: Vector, first_child: Indices
) -> tuple[Indices, int]:
    """The node where each row stops: a leaf, or a split on a value that it lacks. Count the latter."""
    stops, moving, n_stuck = nodes.copy(), np.empty(ROWS_IN_STEP, np.uint64), 0
    for start in range(0, len(rows), ROWS_IN_STEP):
        n_moving = 0
        for i in range(start, min(start + ROWS_IN_STEP, len(rows))):
            f, moving[n_moving] = feature[np.uint64(stops[i])], i
            prefetch(cells, f * cells.shape[1] + rows[i])
            n_moving += f != LEAF
        while n_moving:
            n_before, n_moving = n_moving, 0
            for m in range(n_before):
                i = moving[m]
                t = np.uint64(stops[i])
                x = cells[np.uint64(feature[t]), np.uint64(rows[i])]
                if np.isnan(x):
                    n_stuck += 1
                    continue
                # A category's threshold is NaN, and its cell is the number of its branch.
                stops[i] = first_child[t] + (int(x) if np.isnan(threshold[t]) else int(x > threshold[t]))
                moving[n_moving] = i
                n_moving += feature[np.uint64(stops[i])] != LEAF
    return stops, n_stuck
