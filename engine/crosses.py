"""Features made of other features: products, their low-rank weights, and the leaves of trees."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, as_vector, same_length, whole_number
from engine.errors import InputError
from engine.linear.factoring import cholesky_if_safe, invert_triangle
from engine.monomials import with_products
from engine.trees.tree import Tree
from engine.trees.walking import LEAF, in_blocks, walk

MOST_CELLS = 50_000_000
# Rows that stay in the cache while they go through all the trees.
BATCH = 4096


def with_crosses(X: ArrayLike) -> Matrix:
    """The columns of X, and then x_i x_j for each pair i < j."""
    table = as_matrix(X)
    n, d = table.shape
    width = d * (d + 1) // 2
    if n * width > MOST_CELLS:
        raise InputError("crosses.too_many", columns=width, rows=n)
    return with_products(table, list(combinations(range(d), 2)))


def cross_parameters(m: int, n: int) -> int:
    """m · n: one weight for each pair of a category from m and one from n."""
    return whole_number(m, "m") * whole_number(n, "n")


def factor_parameters(m: int, n: int, k: int) -> int:
    """(m + n) · k: one vector of length k for each category on either side."""
    return (whole_number(m, "m") + whole_number(n, "n")) * whole_number(k, "k")


def cross_weight(u: ArrayLike, v: ArrayLike) -> float:
    """w_ij = u_i · v_j."""
    u, v = as_vector(u, "u"), as_vector(v, "v")
    same_length(u=u, v=v)
    return float(u @ v)


def factorize(table: ArrayLike, k: int) -> tuple[Matrix, Matrix]:
    """U (m, k) and V (n, k) whose product U Vᵀ is nearest to a complete table in squared error.

    They come from the singular value decomposition, so their first columns solve each smaller k too.
    """
    W = as_matrix(table, "table")
    k = whole_number(k, "k", 1, min(W.shape))
    # The triangle of W = QR has the same singular values and right vectors, and far fewer rows if W is tall.
    R = cholesky_if_safe(W.T @ W) if len(W) > 2 * W.shape[1] else None
    left, strengths, right = np.linalg.svd(W if R is None else R, full_matrices=False)
    # Each pair of columns may change sign together. So chosen, the first is positive for ratings.
    scale = np.sqrt(strengths[:k]) * np.where(right[:k].sum(axis=1) < 0, -1, 1)
    U = left[:, :k] * scale
    return U if R is None else W @ (invert_triangle(R) @ U), right[:k].T * scale


def leaf_positions(trees: Sequence[Tree], X: ArrayLike) -> Indices:
    """(rows, trees): the leaf that each row reaches, with all trees' leaves counted from 0 in node order."""
    table = as_matrix(X)
    if not trees:
        raise InputError("checks.empty", name="trees")
    if (needed := 1 + max(int(tree.feature.max()) for tree in trees)) > table.shape[1]:
        raise InputError("checks.columns", name="X", found=table.shape[1], expected=needed)
    first_nodes = np.cumsum([0, *(tree.n_nodes for tree in trees[:-1])])
    place = np.cumsum(np.concatenate([tree.left for tree in trees]) == LEAF) - 1
    positions = np.empty((len(table), len(trees)), np.int64)
    for start in range(0, len(table), BATCH):
        blocks = in_blocks(table[start : start + BATCH])
        nodes = np.empty((len(trees), len(blocks.X)), np.int64)
        for tree, reached in zip(trees, nodes, strict=True):
            walk(tree.feature, tree.threshold, tree.left, blocks, reached)
        positions[start : start + BATCH] = place[nodes.T + first_nodes]
    return positions


def leaf_encoding(trees: Sequence[Tree], X: ArrayLike) -> csr_array:
    """One column per leaf, and in each row a 1 for the leaf that it reaches in each tree."""
    columns = leaf_positions(trees, X).ravel()
    starts = np.arange(0, len(columns) + 1, len(trees))
    shape = len(starts) - 1, sum(tree.n_leaves for tree in trees)
    return csr_array((np.ones(len(columns)), columns, starts), shape=shape)


def path_bounds(tree: Tree, node: int, n_features: int) -> tuple[Vector, Vector]:
    """The cross that a node stands for: low_j < x_j ≤ high_j for every feature j."""
    low, high = np.full(n_features, -np.inf), np.full(n_features, np.inf)
    parents = tree.parents
    while (parent := parents[node]) >= 0:
        j, threshold = tree.feature[parent], tree.threshold[parent]
        if node == tree.left[parent]:
            high[j] = min(high[j], threshold)
        else:
            low[j] = max(low[j], threshold)
        node = parent
    return low, high
