"""Sorting that keeps equal values in their order.

NumPy sorts plain integers several times faster than it finds an order, let alone a stable one. So each
value becomes an integer that sorts the same way, and gives up its last bits to its place in the row.
"""

import numpy as np

from engine.arrays import Indices, Matrix
from engine.compiling import kernel


@kernel
def _tag(values: Matrix, mask: int, keys: Indices) -> None:
    for row in range(len(values)):
        for place in range(values.shape[1]):
            value = values[row, place]
            size = np.float64(abs(value)).view(np.int64)
            keys[row, place] = (-size if value < 0 else size) & ~mask | place


@kernel
def _untag(values: Matrix, mask: int, keys: Indices) -> bool:
    """Keep the places, and put right the values that differ in their last bits alone, unless many do."""
    spare_moves = keys.size
    for row in range(len(values)):
        order = keys[row]
        for i in range(len(order)):
            place, j = np.uint64(order[i] & mask), i
            while j and values[row, np.uint64(order[j - 1])] > values[row, place]:
                order[j], j, spare_moves = order[j - 1], j - 1, spare_moves - 1
            order[j] = place
            if spare_moves < 0:
                return False
    return True


def stable_order(values: Matrix) -> Indices:
    """The places of each row's values, from the lowest up, and of equal values from the first on."""
    keys, mask = np.empty(values.shape, np.int64), 2 ** values.shape[1].bit_length() - 1
    _tag(values, mask, keys)
    keys.sort()
    return keys if _untag(values, mask, keys) else values.argsort(kind="stable")
