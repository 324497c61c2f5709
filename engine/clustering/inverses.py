"""Exact and rough ways to apply A⁻¹ to a block (n, m), for a symmetric A with eigenvalues in [0, 2]."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from engine.arrays import Matrix
from engine.clustering.cholesky import factor, solve
from engine.clustering.lanes import LANES, compressed, empty_lanes, multiply, multiply_dense, recur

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
    if not sparse.issparse(A):
        # The offset is far below rounding error, but keeps products out of the slow subnormal range.
        return _dense_inverse(A - 1e-30, SHIFT)
    return _by_lanes(partial(solve, factor(compressed(A), SHIFT)))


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
