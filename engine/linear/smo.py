"""Sequential minimal optimization (Platt, 1998) of the dual of a support vector machine.

In the signed coefficients β = αy, the dual is: maximize yᵀβ − ½ βᵀKβ, with Σ β = 0 and each β between
0 and Cy. Its gradient is r = y − Kβ. At the optimum, no β that can still rise has a larger r than
one that can still fall. The gap between those two is what training closes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.compiling import kernel
from engine.linear.similarity import Kernel, Settings, kernel_row

CACHE_BYTES = 128 * 2**20
# By default, training gives up after about this many arithmetic operations, which take some seconds.
MAX_WORK = 2e10
OVERHEAD = 2e5
# Pairs are taken in rounds of at most this many.
ROUND = 1_000
# On many rows, a round chooses its pairs among a few, but at least this many.
WORKING_SET = 512
# Such a round is longer, since all the other rows must catch up after it.
SHRUNK_ROUND = 4 * ROUND
# The curvature between two identical points, along which a step goes all the way to a bound.
FLAT = 1e-100
# A closed gap proves nothing if rounding can move f by more than this.
WORST_ROUNDING = 1e-2


class Dual(NamedTuple):
    beta: Vector
    r: Vector
    low: Vector
    high: Vector


class RowCache(NamedTuple):
    """Rows of the kernel matrix, computed when first needed. The oldest gives way when it is full."""

    settings: Settings
    X: Matrix
    columns: Matrix
    diagonal: Vector
    rows: Matrix
    slot_of: Indices
    owner: Indices
    computed: Indices


class SmoState(NamedTuple):
    beta: Vector
    intercept: float
    steps: int
    gap: float
    converged: bool


@kernel
def _row(cache: RowCache, i: int) -> Vector:
    if cache.slot_of[i] < 0:
        slot = cache.computed[0] % len(cache.rows)
        if cache.owner[slot] >= 0:
            cache.slot_of[cache.owner[slot]] = -1
        cache.slot_of[i], cache.owner[slot] = slot, i
        cache.computed[0] += 1
        kernel_row(cache.settings, cache.columns, cache.X[i], cache.rows[slot])
    return cache.rows[cache.slot_of[i]]


@kernel
def _argmax(values: Vector) -> int:
    """Where the largest value is. It scrambles them into integers, which are searched several at once."""
    keys = values.view(np.int64)
    largest, first = -(2**63), len(keys)
    for t in range(len(keys)):
        # Flipping all but the sign of a negative float makes the integers sort as the floats do.
        keys[t] ^= (keys[t] >> 63) & (2**63 - 1)
        largest = max(largest, keys[t])
    for t in range(len(keys)):
        first = min(first, t if keys[t] == largest else len(keys))
    return first


@kernel
def smo_step(dual: Dual, cache: RowCache, scores: Vector, tolerance: float) -> bool:
    """Raise β_i and lower β_j by (r_i − r_j) / (K_ii + K_jj − 2 K_ij), or as far as their bounds allow.

    i has the largest r, and j promises the largest gain (Fan, Chen and Lin, 2005). False if no pair helps.
    """
    beta, r, low, high = dual
    for t in range(len(r)):
        r_t = r[t]
        scores[t] = r_t if beta[t] < high[t] else -np.inf
    i = _argmax(scores)
    K_i, diagonal = _row(cache, i), cache.diagonal
    r_i, K_ii = r[i], diagonal[i]
    for t in range(len(r)):
        slope = r_i - r[t]
        gain = slope * slope / max(K_ii + diagonal[t] - 2 * K_i[t], FLAT)
        scores[t] = gain if (beta[t] > low[t]) & (slope > tolerance) else -1.0
    j = _argmax(scores)
    if beta[j] <= low[j] or r_i - r[j] <= tolerance:
        return False
    move = min((r_i - r[j]) / max(K_ii + diagonal[j] - 2 * K_i[j], FLAT), high[i] - beta[i], beta[j] - low[j])
    # A coefficient that reaches its bound is set to it exactly, so that rounding leaves none nearly there.
    beta[i] = high[i] if move == high[i] - beta[i] else beta[i] + move
    beta[j] = low[j] if move == beta[j] - low[j] else beta[j] - move
    # One row at a time, since fetching the second may overwrite the first.
    for t in range(len(r)):
        r[t] -= move * K_i[t]
    K_j = _row(cache, j)
    for t in range(len(r)):
        r[t] += move * K_j[t]
    return True


@kernel
def _take_steps(dual: Dual, cache: RowCache, tolerance: float, limit: int, row_limit: int) -> int:
    steps, scores = 0, np.empty(len(dual.r))
    while steps < limit and cache.computed[0] < row_limit and smo_step(dual, cache, scores, tolerance):
        steps += 1
    return steps


@kernel
def _subtract_rows(r: Vector, cache: RowCache, moved: Indices, moves: Vector) -> None:
    for k in range(len(moved)):
        row, move = _row(cache, moved[k]), moves[k]
        for t in range(len(r)):
            r[t] -= move * row[t]


def _empty_cache(X: Matrix, similarity: Kernel) -> RowCache:
    n = len(X)
    slots = min(n, max(CACHE_BYTES // (8 * n), 1))
    slot_of, owner = np.full(n, -1, np.int64), np.full(slots, -1, np.int64)
    rows, computed = np.empty((slots, n)), np.zeros(1, np.int64)
    return RowCache(
        similarity.settings, X, X.T.copy(), similarity.diagonal(X), rows, slot_of, owner, computed
    )


def _working_set(dual: Dual) -> Indices | None:
    """The rows that belong to some pair that could still help, and the nearest others. None while many do."""
    beta, r, low, high = dual
    rising, falling = np.where(beta < high, r, -np.inf), np.where(beta > low, r, np.inf)
    settled = np.minimum(falling.min() - rising, falling - rising.max())
    size = max(int(np.count_nonzero(settled <= 0)), WORKING_SET)
    return np.argpartition(settled, size)[:size] if 2 * size < len(r) else None


def _most_promising(dual: Dual) -> Indices:
    """The rows that most want to rise, and those that most want to fall."""
    urges = np.where([dual.beta < dual.high, dual.beta > dual.low], [-dual.r, dual.r], np.inf)
    return np.unique(np.argpartition(urges, WORKING_SET)[:, :WORKING_SET])


def _step_among(chosen: Indices, dual: Dual, cache: RowCache, similarity: Kernel, tolerance: float) -> int:
    """A round of pairs among the chosen rows alone, known as shrinking (Joachims, 1999).

    Those rows are a small dual of their own, so the r of all the others is brought up to date only once.
    """
    beta, r, _, _ = dual
    part = Dual(*(values[chosen] for values in dual))
    taken = _take_steps(
        part, _empty_cache(cache.X[chosen], similarity), tolerance, SHRUNK_ROUND, 2 * ROUND + 2
    )
    moves = part.beta - beta[chosen]
    moved, moves = chosen[moves != 0], moves[moves != 0]
    if similarity.name == "linear":
        r -= similarity.expand(cache.X[moved], moves, cache.X)
    else:
        _subtract_rows(r, cache, moved, moves)
    beta[chosen] = part.beta
    return taken


def warm_up_shrinking() -> None:
    """No tiny problem is ever shrunk, so its kernel is called directly."""
    _subtract_rows(np.zeros(1), _empty_cache(np.zeros((1, 1)), Kernel()), np.zeros(1, np.int64), np.zeros(1))


def _measure(dual: Dual, sizes: Vector, steps: int, tolerance: float) -> SmoState:
    """`sizes` holds √K(x, x), which bounds the terms of Kβ and so their rounding error."""
    beta, r, low, high = dual
    top, bottom = float(r[beta < high].max()), float(r[beta > low].min())
    rounding = float(np.finfo(float).eps * (abs(beta) @ sizes) * sizes.max())
    converged = top - bottom <= tolerance and rounding <= max(tolerance, WORST_ROUNDING)
    # Every free point lies on the margin, where y = Kβ + b, so its r is the intercept.
    return SmoState(beta.copy(), (top + bottom) / 2, steps, top - bottom, converged)


def _solving_cost(free: int) -> float:
    """About one linear system for every two free coefficients, each with Python's overhead."""
    return free / 2 * (free**3 / 10 + OVERHEAD)


def _solve_free(dual: Dual, free: Indices, X: Matrix, similarity: Kernel) -> None:
    """Optimize all the coefficients between their bounds at once.

    With a large C or unevenly scaled columns, pairs zigzag for millions of steps. With the others held
    fixed, the optimum is one linear system away. A coefficient that meets a bound on the way stays there.
    """
    K = similarity.matrix(X[free], X[free])
    beta, r, low, high = (values[free] for values in dual)
    moving = np.arange(len(free))
    while (m := len(moving)) > 1:
        block = K[np.ix_(moving, moving)] + (1e-15 * K.trace() + FLAT) * np.eye(m)
        toward, level = np.linalg.solve(block, np.column_stack([r[moving] - r[moving].mean(), np.ones(m)])).T
        move = toward - level * toward.sum() / level.sum()
        move -= move.mean()
        bound = np.where(move > 0, high[moving], low[moving])
        overshoot = abs(move) / np.maximum(abs(bound - beta[moving]), 1e-200)
        first = overshoot.argmax()
        move /= max(overshoot[first], 1)
        beta[moving] += move
        r -= K[:, moving] @ move
        if overshoot[first] < 1:
            break
        beta[moving[first]] = bound[first]
        moving = np.delete(moving, first)
    beta = beta.clip(low, high)
    dual.r[:] -= similarity.expand(X[free], beta - dual.beta[free], X)
    dual.beta[free] = beta


def smo(
    X: Matrix, y: Vector, C: float, similarity: Kernel, tolerance: float, stride: int, max_work: float
) -> Iterator[SmoState]:
    """Yield the start, then the state after every `stride` pairs, until the gap closes or work runs out."""
    n, d = X.shape
    dual = Dual(np.zeros(n), y.copy(), np.minimum(C * y, 0), np.maximum(C * y, 0))
    cache = _empty_cache(X, similarity)
    row_cost, sizes = n * similarity.cost(d), np.sqrt(cache.diagonal)
    steps, work, work_since_solving, stuck = 0, 0.0, 0.0, False
    while True:
        yield (state := _measure(dual, sizes, steps, tolerance))
        if state.gap <= tolerance or stuck or work + cache.computed[0] * row_cost >= max_work:
            return
        free = np.flatnonzero((dual.low < dual.beta) & (dual.beta < dual.high))
        # Solving waits until pairs have cost as much as it would, so it can at most double the time.
        if steps >= ROUND and len(free) > 2 and work_since_solving >= _solving_cost(len(free)):
            _solve_free(dual, free, X, similarity)
            work, work_since_solving = work + _solving_cost(len(free)) + len(free) * row_cost, 0
        chosen = None
        if stride == ROUND and n > 2 * WORKING_SET:
            # Under a linear kernel the other rows catch up cheaply, so a few will do before any has settled.
            early = similarity.name == "linear" and steps < 2 * n
            chosen = _most_promising(dual) if early else _working_set(dual)
        if chosen is not None:
            taken = _step_among(chosen, dual, cache, similarity, tolerance)
            spent = taken * (2 * len(chosen) + 500) + min(taken, len(chosen)) * n / 2 + 2 * OVERHEAD
        else:
            taken = _take_steps(dual, cache, tolerance, stride, int((max_work - work) / row_cost) + 1)
            spent = taken * (2 * n + 500) + OVERHEAD
        steps, stuck = steps + taken, taken == 0
        work, work_since_solving = work + spent, work_since_solving + spent
