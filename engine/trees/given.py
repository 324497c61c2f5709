"""Small trees that are given by their leaves' class counts, as exercises give them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Indices
from engine.trees.multiway import MultiwayTree
from engine.trees.table import Table
from engine.trees.walking import LEAF

Counts = Sequence[Sequence[int]]


class GivenTree(NamedTuple):
    """A tree, and training rows that produce its counts."""

    tree: MultiwayTree
    X: Indices
    y: Indices


def rows_of(counts: Counts) -> tuple[Indices, Indices]:
    """Each row's branch and class, for a table of counts by branch and class."""
    branch, y = np.indices(np.shape(counts)).reshape(2, -1).repeat(np.ravel(counts), axis=1)
    return branch, y


def _with_leaves(
    counts: Counts, widths: tuple[int, ...], parents: list[int], feature: list[int]
) -> GivenTree:
    """The last nodes are the leaves. The splits at depth j use feature j, which has `widths[j]` values."""
    (leaf, y), K = rows_of(counts), len(counts[0])
    columns = np.indices(widths).reshape(len(widths), -1).take(leaf, axis=1)
    table = Table(columns.astype(np.float64), tuple(map(np.arange, widths)), y, np.arange(K))
    n_k = np.vstack([np.zeros((len(feature), K)), counts])
    for t in range(len(parents) - 1, 0, -1):
        n_k[parents[t]] += n_k[t]
    features, thresholds = np.array(feature + [LEAF] * len(counts)), np.full(len(parents), np.nan)
    return GivenTree(MultiwayTree(table, 0, np.array(parents), features, thresholds, n_k), columns.T, y)


def one_level(counts: Counts) -> GivenTree:
    """One split, with a leaf for each row of `counts`."""
    return _with_leaves(counts, (len(counts),), [-1] + [0] * len(counts), [0])


def two_levels(counts: Counts) -> GivenTree:
    """The root 0 has children 1 and 2. Those have the four leaves 3 to 6, in the order of `counts`."""
    return _with_leaves(counts, (2, 2), [-1, 0, 0, 1, 1, 2, 2], [0, 1, 1])
