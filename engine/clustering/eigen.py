"""The smallest eigenpairs of a positive semidefinite matrix, repeated eigenvalues included.

Lanczos follows one vector, so it sees one eigenvector of a repeated eigenvalue and misses the rest.
A graph with well-separated clusters has exactly such eigenvalues. Here a whole block of vectors,
wider than the number asked for, is improved together.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial, reduce
from itertools import repeat
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from scipy.sparse.csgraph import reverse_cuthill_mckee

from engine.arrays import Matrix, Vector
from engine.clustering.inverses import (
    ROUGH_SHIFT,
    SHIFT,
    Operator,
    factored_inverse,
    polynomial_inverse,
    product,
    rough_inverse,
)
from engine.clustering.lanes import LANES
from engine.errors import InputError

# Up to this many rows, LAPACK's direct method is the fastest.
DIRECT_ROWS = 250
# ‖Av − λv‖, which bounds the error of λ, as a share of the first eigenvalue not asked for.
TOLERANCE = 1e-7
# The shifted inverse cannot tell apart eigenvalues that are closer to zero than this.
RESOLUTION = 20 * SHIFT
# About as many plain steps as cost one dense factorization.
PLAIN_STEPS = 14
MAX_STEPS = 150
# The side of the largest dense matrix that a last resort may work on.
LARGEST_SQUARE = 5_000

Eigenpairs = tuple[Vector, Matrix]


def smallest_eigenpairs(A: Any, count: int, known: Matrix) -> Eigenpairs:
    """The `count` smallest eigenvalues, ascending, with unit eigenvectors (n, count).

    A is symmetric, dense or CSR, and scaled so that its eigenvalues lie in [0, 2]. The orthonormal
    eigenvectors in `known` (n, c), such as a null space, are left out of the search.
    """
    if A.shape[0] > max(DIRECT_ROWS, 12 * (count + known.shape[1] + LANES)):
        if found := _davidson(A, count, known):
            return found
        if A.shape[0] > LARGEST_SQUARE:
            raise InputError("clustering.no_spectrum")
    lifted = (A.toarray() if sparse.issparse(A) else A) + 4 * known @ known.T
    # Beyond a few eigenvectors, it is quicker to find them all.
    if 6 * count > len(lifted):
        values, vectors = np.linalg.eigh(lifted)
    else:
        values, vectors = eigh(lifted, subset_by_index=(0, count - 1), driver="evx", check_finite=False)
    return np.maximum(values[:count], 0), vectors[:, :count]


def _steering(A: Any, known: Matrix) -> Iterator[Callable[[Vector], Operator]]:
    """For each step of the search, what stands in for A⁻¹, given the eigenvalues found so far.

    A is factored only if cheaper steps fail. Points along a curve or a surface give a narrow band, which
    factors cheaply, and tiny eigenvalues, which a polynomial separates slowly. In many dimensions it is
    the other way round.
    """
    factored = cache(partial(factored_inverse, A))
    if not sparse.issparse(A):
        rough = cache(partial(rough_inverse, A))

        def cheapest(values: Vector) -> Operator:
            # Plain steps have no chance once a whole block of eigenvalues is known to be small.
            if values[-1] > 0.3:
                return np.asarray
            return rough() if values[-1] > 30 * ROUGH_SHIFT else factored()

        yield from repeat(cheapest, PLAIN_STEPS)
    elif (band := _bandwidth(A)) ** 2 > 4 * A.nnz:
        # The factors would fill in about a dense square of the bandwidth.
        affordable = band <= LARGEST_SQUARE
        steps = MAX_STEPS // 4 if affordable else MAX_STEPS
        yield from repeat(lambda values: polynomial_inverse(A, min(values[0], 1.0)), steps)
        if not affordable:
            return
    else:
        yield lambda _: partial(_head_start, factored(), known)
    yield from repeat(lambda _: factored(), MAX_STEPS)


def _head_start(inverse: Operator, known: Matrix, block: Matrix) -> Matrix:
    """Plain inverse iteration. Early on it gains nearly as much as full steps do, at half their cost."""
    for _ in range(4):
        block = _orthonormal(inverse(block), known.T)
    return inverse(block)


def _bandwidth(A: Any) -> int:
    """How far entries lie from the diagonal once the rows are in breadth-first order."""
    place = np.empty(A.shape[0], np.int32)
    place[reverse_cuthill_mckee(A, symmetric_mode=True)] = np.arange(len(place))
    offsets = place[A.indices]
    offsets -= place.repeat(np.diff(A.indptr))
    return int(offsets.max(initial=0))


def _davidson(A: Any, count: int, known: Matrix) -> Eigenpairs | None:
    """Block Davidson: take the best vectors within a basis, then widen it by A⁻¹ times their residuals."""
    (n, first), times_A = known.shape, product(A)
    width = LANES * math.ceil((count + 1) / LANES)
    # Vectors are rows here: the known ones, then the basis Q, on which H = QAQᵀ.
    rows, H = np.empty((first + 3 * width, n)), np.empty((3 * width, 3 * width))
    rows[:first] = known.T
    Q, size, values, best = rows[first:], 0, np.linspace(0, 1, width), np.eye(width)
    # A dense product is dear, so its results are kept. A sparse one is cheaper than their memory.
    QA = None if sparse.issparse(A) else np.empty_like(Q)
    # A fixed start makes the result repeatable, and any start leads to the same eigenvalues.
    block = np.random.default_rng(0).random((n, width)) - 0.5
    _subtract(known.T, _inner(known.T, block), block)
    for inverse in _steering(A, known):
        added, size = slice(size, size + width), size + width
        block = _orthonormal(inverse(values[:width])(block), rows[: first + added.start])
        Q[added] = block.T
        block = times_A(block)
        H[:size, added] = _inner(Q[:size], block)
        values, rotation = np.linalg.eigh(H[:size, :size], UPLO="U")
        previous, best = best, rotation[:, :width]
        if QA is None:
            block = times_A(_mix(Q[:size], best, block))
        else:
            QA[added] = block.T
            _mix(QA[:size], best, block)
        _subtract(Q[:size], best * values[:width], block)
        if _inner(block.T, block).diagonal()[:count].max() ** 0.5 <= TOLERANCE * values[count] + RESOLUTION:
            return np.maximum(values[:count], 0), _mix(Q[:size], best, block)[:, :count]
        if size == len(Q):
            # The basis is full. Keeping the best vectors of this step and the last keeps the momentum.
            both = np.zeros((size, 2 * width))
            both[:, :width], both[: len(previous), width:] = best, previous
            kept = np.linalg.qr(both)[0]
            size, best = 2 * width, kept.T @ best
            H[:size, :size] = kept.T @ (rotation * values) @ rotation.T @ kept
            for vectors in (Q,) if QA is None else (Q, QA):
                _mix(vectors, kept, vectors[:size].T)
    return None


@lru_cache(16)
def _stretches(n: int) -> list[slice]:
    """Pieces of a long axis that fit in cache, and that BLAS multiplies on the calling thread.

    On products this thin its own threads gain nothing, and on a busy machine they cost tenfold.
    """
    return [slice(start, start + 768) for start in range(0, n, 768)]


def _inner(rows: Matrix, block: Matrix) -> Matrix:
    """rows @ block, for shapes (m, n) and (n, b)."""
    return reduce(np.add, [rows[:, part] @ block[part] for part in _stretches(len(block))])


def _mix(rows: Matrix, weights: Matrix, out: Matrix) -> Matrix:
    """out ← rowsᵀ @ weights, for shapes (m, n) and (m, b). `out` may share memory with `rows`."""
    for part in _stretches(len(out)):
        out[part] = rows[:, part].T @ weights
    return out


def _subtract(rows: Matrix, weights: Matrix, out: Matrix) -> None:
    """out ← out − rowsᵀ @ weights."""
    for part in _stretches(len(out)):
        out[part] -= rows[:, part].T @ weights


def _orthonormal(block: Matrix, basis: Matrix) -> Matrix:
    """Orthonormal columns that span what `block` adds to the rows of `basis`.

    Each pass whitens by the Gram matrix, which is far quicker than a QR factorization. A pass that
    cancelled many digits is repeated, and where the block adds too little, rounding noise fills in.
    """
    for _ in range(8):
        overlap = _inner(basis, block)
        _subtract(basis, overlap, block)
        gram = _inner(block.T, block)
        lengths = np.sqrt(gram.diagonal() + (overlap**2).sum(axis=0))
        if not lengths.all():
            block[:, lengths == 0] = np.random.default_rng(len(basis)).random(
                (len(block), (lengths == 0).sum())
            )
            continue
        spreads, axes = np.linalg.eigh(gram / np.outer(lengths, lengths))
        _mix(block.T, axes / lengths[:, None] / np.sqrt(np.maximum(spreads, 1e-16)), block)
        if spreads[0] > 1e-2:
            break
    return block
