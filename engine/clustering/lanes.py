"""Products and triangular solves with eight vectors at once, stored side by side as (n, 8).

Reading a matrix costs more than the arithmetic, so eight vectors cost little more than one.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from engine.arrays import Matrix, Vector
from engine.compiling import kernel
from engine.neighbors.lanes import Lanes, filled, inlined, intrinsic, multiply_add
from engine.products import aligned

LANES = 8
EIGHT = Lanes(types.float64, LANES)


class Compressed(NamedTuple):
    """Line i (a row or a column) holds `values[starts[i]:starts[i + 1]]`, at those `places`."""

    starts: NDArray[np.uint32]
    places: NDArray[np.uint32]
    values: Vector


def compressed(A: Any) -> Compressed:
    """A CSR or CSC matrix as kernels take it. Unsigned indices spare them the test for negative ones."""
    starts, places = (_plain(part, np.int32).view(np.uint32) for part in (A.indptr, A.indices))
    return Compressed(starts, places, _plain(A.data, np.float64))


def _plain(values: NDArray[Any], dtype: type) -> NDArray[Any]:
    return values if values.dtype == dtype and values.flags.carray else values.astype(dtype)


def empty_lanes(n: int) -> Matrix:
    """Shape (n, 8), with each row on one 64-byte cache line."""
    return aligned(n * LANES).reshape(n, LANES)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, context.get_value_type(EIGHT).as_pointer()), [arguments[1]])


@intrinsic
def row(_: Any, Y: Any, i: Any) -> Any:
    """Y[i] in one vector register. Numba would leave a loop over eight values scalar."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return EIGHT(Y, types.int64), generate


@intrinsic
def set_row(_: Any, Y: Any, i: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)

    return types.void(Y, types.int64, EIGHT), generate


@inlined
def line_times(A: Compressed, i: int, Y: Matrix) -> Any:
    """Σⱼ Aᵢⱼ Y[j]."""
    total = filled(row(Y, i), 0.0)
    for entry in range(A.starts[i], A.starts[i + 1]):
        total = total + row(Y, A.places[entry]) * A.values[entry]
    return total


@kernel
def recur(Z: Matrix, z: float, a: float, A: Compressed, Y: Matrix, y: float, B: Matrix, b: float) -> None:
    """Z ← z·Z + a·AY + y·Y + b·B, for A by rows: one step of a three-term recurrence."""
    for i in range(len(Z)):
        set_row(Z, i, row(Z, i) * z + row(Y, i) * y + row(B, i) * b + line_times(A, i, Y) * a)


@kernel
def multiply(A: Compressed, Y: Matrix, Z: Matrix) -> None:
    """Z ← AY."""
    for i in range(len(Z)):
        set_row(Z, i, line_times(A, i, Y))


@kernel
def multiply_dense(A: Matrix, Y: Matrix, Z: Matrix) -> None:
    """Z ← AY for a dense, symmetric A. Each entry left of the diagonal serves for its mirror image too."""
    n, zeros = len(A), filled(row(Y, 0), 0.0)
    for i in range(n % 4):
        set_row(Z, i, zeros)
        for j in range(n % 4):
            set_row(Z, i, multiply_add(A[i, j], row(Y, j), row(Z, i)))
    for i in range(n % 4, n, 4):
        A0, A1, A2, A3 = A[i], A[i + 1], A[i + 2], A[i + 3]
        y0, y1, y2, y3 = row(Y, i), row(Y, i + 1), row(Y, i + 2), row(Y, i + 3)
        z0 = z1 = z2 = z3 = zeros
        for j in range(i + 4):
            a0, a1, a2, a3, y = A0[j], A1[j], A2[j], A3[j], row(Y, j)
            z0, z1 = multiply_add(a0, y, z0), multiply_add(a1, y, z1)
            z2, z3 = multiply_add(a2, y, z2), multiply_add(a3, y, z3)
            if j < i:
                half = multiply_add(a0, y0, multiply_add(a1, y1, row(Z, j)))
                set_row(Z, j, multiply_add(a2, y2, multiply_add(a3, y3, half)))
        for step, z in enumerate((z0, z1, z2, z3)):
            set_row(Z, i + step, z)


@kernel
def substitute(U: Compressed, L: Compressed, pivots: Vector, Y: Matrix) -> None:
    """Y ← (LU)⁻ᵀ Y, for triangles by columns with zeros stored on their diagonals.

    The true diagonals are `pivots` for U and ones for L.
    """
    for i in range(len(Y)):
        set_row(Y, i, (row(Y, i) - line_times(U, i, Y)) * (1 / pivots[i]))
    for i in range(len(Y) - 1, -1, -1):
        set_row(Y, i, row(Y, i) - line_times(L, i, Y))


@kernel
def take_diagonal(A: Compressed) -> Vector:
    """Return the diagonal, and leave zeros in its place."""
    starts, places, values = A
    diagonal = np.empty(len(starts) - 1)
    for i in range(len(diagonal)):
        for entry in range(starts[i], starts[i + 1]):
            if places[entry] == i:
                diagonal[i], values[entry] = values[entry], 0.0
    return diagonal
