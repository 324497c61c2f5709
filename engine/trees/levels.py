"""Scoring every feature at all the nodes on one level of a multiway tree.

With f(x) = x log₂ x, a set's weight times its entropy is f(W) − Σ f(n_k), so a gain is a few sums of f.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.pool import THREADS, shards, spread
from engine.prefetching import LOOK_AHEAD, prefetch
from engine.trees.flow import Flow
from engine.trees.midpoint import midpoint
from engine.trees.scans import Node, Rows, scan_entropy, whole_logs, x_log_x
from engine.trees.table import Table

ENTRIES_PER_THREAD = 2500


class Slots(NamedTuple):
    """The categorical features share one count table, with a slot per value and then one for missing."""

    features: Indices
    first: Indices  # each feature's first slot, and last of all the number of slots
    of_row: Rows  # (n, features)


class Level(NamedTuple):
    """Entries grouped by node: the t-th node holds those from starts[t] up to starts[t + 1]."""

    starts: Indices
    rows: Indices
    y: Vector
    w: Vector
    n_classes: int
    logs: Vector


class Scorer:
    """Prepares a table once, to score level after level."""

    def __init__(self, table: Table) -> None:
        self.table, self.y, self.logs = table, table.y.astype(np.float64), whole_logs(len(table.y))
        self.numeric, features = table.numeric.nonzero()[0].tolist(), (~table.numeric).nonzero()[0]
        first = np.append(0, np.cumsum(table.n_branches[features] + 1))
        self.slots = Slots(features, first, find_slots(table.cells, features, first))
        K = len(table.classes)
        self.scratch = [(np.zeros((K, first[-1])), np.zeros(K)) for _ in range(THREADS)]

    def score(self, flow: Flow, nodes: Indices, n_nodes: int) -> tuple[Flow, Matrix]:
        """The entries at these nodes, and their gains, split informations and thresholds: (3, nodes, d).

        A feature in which a node's rows do not differ scores 0. A categorical one has a NaN threshold.
        """
        starts, rows, groups, w = group_by_node(*flow, nodes, n_nodes)
        level = Level(starts, rows, self.y.take(rows), w, len(self.table.classes), self.logs)
        scores = np.zeros((3, len(nodes), len(self.table.cells)))
        scores[2] = np.nan
        parts = len(shards(len(rows), ENTRIES_PER_THREAD))

        def score_part(part: int) -> None:
            score_categories(self.slots, level, part, parts, *self.scratch[part], scores)
            for f in self.numeric[part::parts]:
                x = self.table.cells[f].take(rows)
                score_numbers(f, x, regroup(x.argsort(), groups, starts), level, scores)

        if parts == 1:
            score_part(0)
        else:
            spread(score_part, range(parts))
        return Flow(rows, nodes.take(groups), w), scores


@kernel
def group_by_node(
    rows: Indices, at: Indices, w: Vector, nodes: Indices, n_nodes: int
) -> tuple[Indices, Indices, Indices, Vector]:
    """Sort the entries that are `at` one of `nodes` into a group for each. Give the groups' starts first."""
    # All other entries share one spare place at the end, which saves a branch that is hard to predict.
    spare = len(nodes)
    group, starts = np.full(n_nodes, spare), np.zeros(spare + 2, np.int64)
    for t, node in enumerate(nodes):
        group[node] = t
    for node in at:
        starts[np.uint64(group[np.uint64(node)] + 1)] += 1
    for t in range(spare):
        starts[t + 1] += starts[t]
    n, places = starts[spare], starts.copy()
    kept_rows, groups, kept_w = np.empty(n + 1, np.int64), np.empty(n + 1, np.int64), np.empty(n + 1)
    for i, node in enumerate(at):
        t = group[np.uint64(node)]
        place = np.uint64(places[t])
        kept_rows[place], groups[place], kept_w[place] = rows[i], t, w[i]
        places[t] += t != spare
    return starts[:-1], kept_rows[:n], groups[:n], kept_w[:n]


@kernel
def find_slots(cells: Matrix, features: Indices, first: Indices) -> Rows:
    slots = np.empty((cells.shape[1], len(features)), np.uint32)
    for row in range(len(slots)):
        for j in range(len(features)):
            x = cells[features[j], row]
            slots[row, j] = first[j + 1] - 1 if np.isnan(x) else first[j] + int(x)
    return slots


@kernel(_nrt=False)
def score_categories(
    slots: Slots, level: Level, part: int, parts: int, counts: Matrix, totals: Vector, scores: Matrix
) -> None:
    """Set the gain and split information of each categorical feature that varies, at a part of the nodes.

    `counts` (K, slots) and `totals` (K,) are scratch, all zero before and after.
    """
    for t in range(len(level.starts) - 1):
        if level.starts[t] * parts // len(level.rows) != part:
            continue
        entries, W = slice(level.starts[t], level.starts[t + 1]), 0.0
        rows, y, w = level.rows[entries], level.y[entries], level.w[entries]
        for i in range(len(rows)):
            soon = level.rows[np.uint64(min(entries.start + i + LOOK_AHEAD, len(level.rows) - 1))]
            prefetch(slots.of_row, soon * len(slots.features))
            prefetch(slots.of_row, (soon + 1) * len(slots.features) - 1)
            W += w[i]
            row, k, weight = np.uint64(rows[i]), np.uint64(y[i]), w[i]
            for j in range(len(slots.features)):
                counts[k, slots.of_row[row, j]] += weight
        for j in range(len(slots.features)):
            gain, information = score_counts(slots, j, rows, W, counts, totals, level.logs)
            scores[0, t, slots.features[j]], scores[1, t, slots.features[j]] = gain, information


@kernel(inline="always")
def score_counts(
    slots: Slots, j: int, rows: Indices, W: float, counts: Matrix, totals: Vector, logs: Vector
) -> tuple[float, float]:
    """One feature's gain and split information at a node. Reading a count clears it."""
    gap, missing = slots.first[j + 1] - 1, 0.0
    for k in range(len(totals)):
        missing += counts[k, gap]
        counts[k, gap] = 0
    V, n_branches, branch_terms, cell_terms, class_terms = gap - slots.first[j], 0, 0.0, 0.0, 0.0
    # Visit the values or the rows, whichever are fewer.
    for i in range(min(V, len(rows))):
        v = np.uint32(slots.first[j] + i if len(rows) >= V else slots.of_row[rows[i], j])
        n_v = 0.0
        for k in range(len(totals)):
            n_v += counts[k, v]
            totals[k] += counts[k, v]
            cell_terms += x_log_x(counts[k, v], logs)
            counts[k, v] = 0
        n_branches += n_v > 0
        branch_terms += x_log_x(n_v, logs)
    for k in range(len(totals)):
        class_terms += x_log_x(totals[k], logs)
        totals[k] = 0
    if n_branches < 2:
        return 0.0, 0.0
    gain = x_log_x(W - missing, logs) - class_terms - (branch_terms - cell_terms)
    return gain / W, (x_log_x(W, logs) - branch_terms - x_log_x(missing, logs)) / W


@kernel
def score_numbers(f: int, x: Vector, order: Rows, level: Level, scores: Matrix) -> None:
    """The same for a number, with its threshold. `order` sorts each node's entries by x, NaN last."""
    starts, K, logs = level.starts, level.n_classes, level.logs
    node = Node(level.y, level.w, np.empty(0), np.empty(K), np.empty(K), logs, 1)
    for t in range(len(starts) - 1):
        rows, n_known, known, missing = order[starts[t] : starts[t + 1]], 0, 0.0, 0.0
        node.totals[:] = 0
        for row in rows:
            if np.isnan(x[row]):
                missing += node.w[row]
            else:
                n_known += 1
                known += node.w[row]
                node.totals[int(node.y[row])] += node.w[row]
        gain, size = scan_entropy(rows[:n_known], x, node, known, -1.0)
        if size > 0:
            W, W_L = known + missing, 0.0
            for row in rows[:size]:
                W_L += node.w[row]
            branch_terms = x_log_x(W_L, logs) + x_log_x(known - W_L, logs) + x_log_x(missing, logs)
            scores[0, t, f], scores[1, t, f] = gain * known / W, (x_log_x(W, logs) - branch_terms) / W
            scores[2, t, f] = midpoint(x[rows[size - 1]], x[rows[size]])


@kernel
def regroup(order: Indices, groups: Indices, starts: Indices) -> Rows:
    """Bring each group's entries together, keeping their `order`: a counting sort."""
    place, grouped = starts.copy(), np.empty(len(order), np.uint32)
    for entry in order:
        grouped[place[groups[entry]]] = entry
        place[groups[entry]] += 1
    return grouped
