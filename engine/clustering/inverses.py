"""Exact and rough ways to apply A⁻¹ to a block (n, m), for a symmetric A with eigenvalues in [0, 2]."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from engine.arrays import Matrix
from engine.clustering.lanes import (
    LANES,
    compressed,
    empty_lanes,
    multiply,
    multiply_dense,
    recur,
    substitute,
    take_diagonal,
)

# It may overwrite the block that it is given.
Operator = Callable[[Matrix], Matrix]

# A + SHIFT·I is positive definite in spite of rounding, and has the same eigenvectors.
SHIFT = 1e-12
# The same for float32, whose rounding error is far larger.
ROUGH_SHIFT = 1e-4
POLYNOMIAL_DEGREE = 16


def _by_lanes(operator: Operator) -> Operator:
    """Extend an operator on (n, 8) blocks to any multiple of 8 columns."""

    def apply(block: Matrix) -> Matrix:
        if block.shape[1] == LANES:
            return operator(np.ascontiguousarray(block))
        for start in range(0, block.shape[1], LANES):
            lanes = empty_lanes(len(block))
            lanes[:] = block[:, start : start + LANES]
            block[:, start : start + LANES] = operator(lanes)
        return block

    return apply


def product(A: Any) -> Operator:
    """V ↦ AV."""
    step = partial(multiply, compressed(A)) if sparse.issparse(A) else partial(multiply_dense, A)

    def times(V: Matrix) -> Matrix:
        result = empty_lanes(len(V))
        step(V, result)
        return result

    return _by_lanes(times)


def _dense_inverse(shifted: Any, shift: float) -> Operator:
    """The inverse of `shifted` + shift·I, factored in place and in its own precision."""
    shifted.flat[:: len(shifted) + 1] += shift
    halves = cho_factor(shifted.T, lower=True, overwrite_a=True, check_finite=False)
    return lambda V: np.asarray(cho_solve(halves, np.asarray(V, shifted.dtype), check_finite=False), float)


def rough_inverse(A: Matrix) -> Operator:
    """`factored_inverse` of a dense A in float32: half the cost, but blind below `ROUGH_SHIFT`."""
    return _dense_inverse(np.subtract(A, 1e-12, dtype=np.float32), ROUGH_SHIFT)


def factored_inverse(A: Any) -> Operator:
    """The inverse of A, shifted a little, by a dense or a sparse Cholesky factorization."""
    n = A.shape[0]
    if not sparse.issparse(A):
        # The offset is far below rounding error, but keeps products out of the slow subnormal range.
        return _dense_inverse(A - 1e-30, SHIFT)
    # Neighbors close together in memory make the factorization quicker.
    nearby = reverse_cuthill_mckee(A, symmetric_mode=True)
    # Without pivoting, rows and columns share one order, chosen to keep the factors sparse.
    lu = splu(
        (A + SHIFT * sparse.eye_array(n, format="csr"))[nearby][:, nearby].tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        panel_size=1,
        relax=1,
        options={"SymmetricMode": True, "Equil": False},
    )
    U, L, place = compressed(lu.U), compressed(lu.L), lu.perm_c[nearby.argsort()]
    pivots, _ = take_diagonal(U), take_diagonal(L)
    order = place.argsort()

    def solve(V: Matrix) -> Matrix:
        Y = V.take(order, axis=0, out=empty_lanes(n), mode="clip")
        substitute(U, L, pivots, Y)
        return Y.take(place, axis=0, out=V, mode="clip")

    return _by_lanes(solve)


def polynomial_inverse(A: Any, shift: float) -> Operator:
    """A polynomial in a sparse A that is near 1/(λ − shift) for λ well above `shift`, and larger below.

    It is a fixed number of steps of Chebyshev's iteration for (A − shift·I)Y = B.
    """
    rows, low = compressed(A), shift + 4 / POLYNOMIAL_DEGREE**2
    middle, radius = 1 + low / 2 - shift, 1 - low / 2

    def iterate(B: Matrix) -> Matrix:
        previous, Y = empty_lanes(len(B)), np.divide(B, middle, out=empty_lanes(len(B)))
        previous[:], omega = 0, 2.0
        for _ in range(POLYNOMIAL_DEGREE):
            omega = 1 / (1 - omega * (radius / middle) ** 2 / 4)
            step = omega / middle
            recur(previous, 1 - omega, -step, rows, Y, omega + step * shift, B, step)
            previous, Y = Y, previous
        return Y

    return _by_lanes(iterate)
