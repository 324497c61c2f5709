"""Categories that come as one array of small whole numbers are read in a pass, not column by column."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Matrix
from engine.compiling import kernel

Codes: TypeAlias = NDArray[np.uint8]


def as_codes(columns: object) -> Codes | None:
    """The (d, n) array as bytes, if it is one and they hold it exactly."""
    if not (isinstance(columns, np.ndarray) and columns.ndim == 2 and columns.dtype.kind in "biu"):
        return None
    codes = columns.astype(np.uint8, order="C")
    return codes if (codes == columns).all() else None


@kernel
def number_branches(codes: Codes) -> Matrix:
    """branches[f, code]: the code's place among those that feature f has, or NaN if it is not one of them."""
    branches = np.full((len(codes), 256), np.nan)
    for f in range(len(codes)):
        for code in codes[f]:
            branches[f, code] = 0
        place = 0
        for code in range(256):
            if branches[f, code] == 0:
                branches[f, code], place = place, place + 1
    return branches


@kernel
def to_branches(codes: Codes, branches: Matrix) -> Matrix:
    cells = np.empty(codes.shape)
    for f in range(len(codes)):
        for i in range(codes.shape[1]):
            cells[f, i] = branches[f, codes[f, i]]
    return cells
