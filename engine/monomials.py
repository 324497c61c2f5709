"""Products of a table's columns, for feature crosses and polynomial features."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Matrix
from engine.compiling import kernel
from engine.pool import shards, spread

SHARD_CELLS = 200_000


@kernel
def _multiply(X: Matrix, factors: NDArray[np.uint32], result: Matrix) -> None:
    """Copy each row, then append the product of each pair of its places in `factors` (terms, 2)."""
    d = X.shape[1]
    for i in range(len(X)):
        for j in range(d):
            result[i, j] = X[i, j]
        for t in range(len(factors)):
            result[i, np.uint64(d + t)] = result[i, factors[t, 0]] * X[i, factors[t, 1]]


def with_products(X: Matrix, terms: Sequence[tuple[int, ...]]) -> Matrix:
    """The checked X, then a column for each term: (0, 0, 1) is x₁²x₂, and must come after (0, 0)."""
    n, d = X.shape
    place = {term: index for index, term in enumerate([*((j,) for j in range(d)), *terms])}
    factors = np.array([(place[term[:-1]], term[-1]) for term in terms], np.uint32).reshape(-1, 2)
    result = np.empty((n, len(place)))
    parts = [slice(*part) for part in shards(n, SHARD_CELLS // len(place))]
    spread(lambda rows: _multiply(X[rows], factors, result[rows]), parts)
    return result


def warm_up() -> None:
    with_products(np.ones((1, 1)), [(0, 0)])
