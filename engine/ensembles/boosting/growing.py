"""Grow one tree, level by level.

On a large table each thread takes a block of the features and grows its own copy of the tree.
After each level the copies adopt the best split that any of them offers, so the tree does not
depend on the number of threads.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.ensembles.boosting.binning import Bins, Codes
from engine.ensembles.boosting.formulas import leaf_weight
from engine.ensembles.boosting.histograms import (
    HALF_BYTE,
    LEAST_HESSIAN,
    STRIDE,
    gather_rows,
    pair_up,
    rounding_offset,
)
from engine.ensembles.boosting.levels import (
    ROWS_TO_KEEP_HISTOGRAM,
    Block,
    Rules,
    partition,
    search_root,
    split_level,
)
from engine.ensembles.boosting.nodes import NODE, Nodes, Rows
from engine.ensembles.boosting.splitting import gain_to_beat
from engine.ensembles.boosting.stages import await_stage, claim, report_done
from engine.pool import shards, spread

CELLS_PER_THREAD = 10_000
# With fewer, separating the histograms of paired features costs more than pairing saves.
ROWS_PER_LEAF_TO_PAIR = 200
# A thread that waits about as long as a stage takes has a partner without a core, and gives its own back.
LEAST_PATIENCE = 200_000


class Workspace(NamedTuple):
    """All that the threads of one fit share."""

    bins: Bins
    rules: Rules
    blocks: Block  # each array has an axis in front for the block
    pairs: Matrix  # (n, 2)
    offers: Nodes  # (blocks, nodes): the best split that each block found for each node
    spans: Indices  # (blocks, 2): the range of nodes in the newest level
    counters: Indices  # (stages, blocks + 1)
    patience: int


@kernel
def pick_block(blocks: Block, b: int) -> Block:
    features, table, nodes, rows, spare, histograms, scan = blocks
    return Block(features[b], table[b], nodes[b], rows[b], spare[b], histograms[b], scan[b])


@kernel
def adopt_best(offers: Nodes, first: int, count: int, l2: float, nodes: Nodes) -> None:
    for k in range(first, count):
        best = offers[0, k]
        for b in range(1, len(offers)):
            other = offers[b, k]
            if not other.is_leaf and (best.is_leaf or other.gain > gain_to_beat(best.gain, best, l2)):
                best = other
        nodes[k] = best


@kernel
def add_level(work: Workspace, b: int, depth: int, sample: Rows) -> None:
    """Create the nodes at `depth` in block b's copy of the tree, and offer a split for each."""
    block = pick_block(work.blocks, b)
    if depth == 0:
        search_root(block, work.bins, work.pairs, work.rules, sample)
        first, count = 0, 1
    else:
        parents, first = work.spans[b, 0], work.spans[b, 1]
        adopt_best(work.offers, parents, first, work.rules.l2, block.nodes)
        count = split_level(block, work.bins, work.pairs, work.rules, parents, first)
    work.spans[b, 0], work.spans[b, 1] = first, count
    for k in range(first, count):
        work.offers[b, k] = block.nodes[k]


@kernel
def take_part(work: Workspace, g: Vector, h: Vector, c_g: float, c_h: float, sample: Rows, own: int) -> None:
    """One thread's work on a tree: at each stage its own block, then any block that nobody has taken."""
    n, blocks = len(g), len(work.spans)
    for stage, counters in enumerate(work.counters):
        for turn in range(blocks):
            b = (own + turn) % blocks
            if claim(counters, b):
                if stage == 0:
                    start, stop = n * b // blocks, n * (b + 1) // blocks
                    pair_up(g[start:stop], h[start:stop], c_g, c_h, work.pairs[start:stop])
                elif stage <= work.rules.max_depth or b == 0:  # The last level needs no search.
                    add_level(work, b, stage - 1, sample)
                report_done(counters)
        if stage > work.rules.max_depth or not await_stage(counters, work.patience):
            return


@kernel
def finish(tree: Nodes, rows: Rows, l2: float, leaves: Rows) -> Nodes:
    """A copy of the tree with each node's weight. Also writes the leaf of each row that it grew on."""
    for k, node in enumerate(tree):
        node.value = leaf_weight(node.G, node.H, l2)
        if node.is_leaf:
            for i in rows[node.start : node.stop]:
                leaves[i] = k
    return tree.copy()


@kernel
def route(tree: Nodes, codes: Codes, rows: Rows, spare: Rows, leaves: Rows) -> None:
    """Write the leaf of each training row that the tree did not see. Reorders `rows`."""
    spans = np.empty((len(tree), 2), np.int64)
    spans[0, 0], spans[0, 1] = 0, len(rows)
    for k, node in enumerate(tree):
        start, stop = spans[k, 0], spans[k, 1]
        if node.is_leaf:
            for i in rows[start:stop]:
                leaves[i] = k
        else:
            middle = start + partition(node, codes[node.feature], rows[start:stop], spare)
            spans[node.left, 0], spans[node.left, 1] = start, middle
            spans[node.left + 1, 0], spans[node.left + 1, 1] = middle, stop


class Grower:
    """Grows the trees of one fit, each of which may use `width` features."""

    def __init__(self, bins: Bins, width: int, rules: Rules) -> None:
        n = bins.codes.shape[1]
        parts = len(shards(width, -(-CELLS_PER_THREAD // n)))
        share = -(-width // parts)
        most_leaves = min(2**rules.max_depth, n)
        slots = 2 + min(most_leaves // 2, n // ROWS_TO_KEEP_HISTOGRAM)
        paired = bins.counts.max() < HALF_BYTE and n >= ROWS_PER_LEAF_TO_PAIR * most_leaves
        blocks = Block(
            features=np.empty((parts, share), np.uint32),
            table=np.empty((parts, n, -(-share // 2) if paired else share), np.uint8),
            nodes=np.zeros((parts, 2 * most_leaves), NODE),
            rows=np.empty((parts, n), np.uint32),
            spare=np.empty((parts, n), np.uint32),
            histograms=np.empty((parts, slots, share, STRIDE, 2)),
            scan=np.empty((parts, 3, STRIDE)),
        )
        self.parts = range(parts)
        self.work = Workspace(
            bins,
            rules,
            blocks,
            pairs=np.empty((n, 2)),
            offers=np.zeros(blocks.nodes.shape, NODE),
            spans=np.empty((parts, 2), np.int64),
            counters=np.empty((rules.max_depth + 2, parts + 1), np.int64),
            patience=LEAST_PATIENCE + n * share,
        )

    def use_features(self, features: Rows) -> None:
        codes, blocks = self.work.bins.codes, self.work.blocks
        # The last block is filled up with repeats, which only ever tie with their originals.
        blocks.features[:] = np.resize(features, blocks.features.shape)
        spread(lambda b: gather_rows(codes, blocks.features[b], blocks.table[b]), self.parts)

    def grow(self, g: Vector, h: Vector, sample: Rows, unseen: Rows) -> tuple[Nodes, Rows, Rows]:
        """A tree for the rows in `sample`, those rows in the tree's order, and every row's leaf."""
        work, c_g, c_h = self.work, rounding_offset(g, 0.0), rounding_offset(h, LEAST_HESSIAN)
        work.counters.fill(0)
        spread(lambda b: take_part(work, g, h, c_g, c_h, sample, b), self.parts)
        nodes, order = work.blocks.nodes[0, : work.spans[0, 1]], work.blocks.rows[0, : len(sample)]
        leaves = np.empty(len(g), np.uint32)
        tree = finish(nodes, order, work.rules.l2, leaves)
        if len(unseen):
            route(tree, work.bins.codes, unseen, work.blocks.spare[0], leaves)
        return tree, order, leaves
