"""How far apart two vectors are."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from engine.arrays import Matrix, Vector
from engine.checks import LARGEST_VALUE, as_matrix, as_vector, real_number, same_length
from engine.compiling import kernel
from engine.errors import InputError

# Correlation matrices with an eigenvalue below this leave too few digits in their inverse.
SINGULAR = 1e-12
# A sum of powers above TINY has lost nothing to underflow. A sum of squares below MODEST vouches for
# every value in it: none is NaN, infinite or too large.
TINY, MODEST = 1e-290, LARGEST_VALUE**2 / 2
# Below this, 1 − cos θ has lost two digits or more to the subtraction.
SMALL_ANGLE = 0.01
# Up to this many entries, taking powers one at a time is quicker than calling NumPy.
SHORT = 300
# Sums may be reordered, which lets the processor add many numbers at once.
ANY_ORDER = {"reassoc"}
FLOAT = np.dtype(np.float64)


def _pair(x: ArrayLike, z: ArrayLike) -> tuple[Vector, Vector]:
    x, z = as_vector(x, "x"), as_vector(z, "z")
    if len(x) != len(z):
        same_length(x=x, z=z)
    return x, z


def _unread_pair(x: Any, z: Any) -> tuple[Vector, Vector]:
    """Two vectors for a kernel whose own sums vouch for the values, so that they are read only once."""
    ready = (
        type(x) is type(z) is np.ndarray
        and x.dtype is z.dtype is FLOAT
        and x.ndim == z.ndim == 1
        and 0 < len(x) == len(z)
        and x.flags.carray
        and z.flags.carray
    )
    return (x, z) if ready else _pair(x, z)


def minkowski_order(p: object) -> float:
    """A valid p: from 1 to infinity, both included."""
    if not (isinstance(p, (float, int, Real)) and float(p) >= 1):
        raise InputError("distances.order", value=p)
    return float(p)


@kernel(fastmath=False)
def _gap(a: float, b: float) -> float:
    """Kept apart so that the compiler, free to reorder a sum, still subtracts first."""
    return abs(a - b)


@kernel(fastmath=ANY_ORDER, _nrt=False)
def _in_one_pass(x: Vector, z: Vector, p: float) -> float:
    """The Minkowski distance, or NaN for extreme values and for powers that NumPy takes faster."""
    # Whole powers below 8 are a few multiplications.
    order = int(p) if p < 8 else 0
    needs_powers = order != p < math.inf
    if needs_powers and len(x) > SHORT:
        return math.nan
    total, squares, largest = 0.0, 0.0, 0
    for j in range(len(x)):
        gap = _gap(x[j], z[j])
        total += (gap if order & 1 else 1) * (gap**2 if order & 2 else 1) * (gap**4 if order & 4 else 1)
        squares += x[j] ** 2 + z[j] ** 2
        # The bits of floats from 0 up are in the same order, and many of them can be compared at once.
        largest = max(largest, int(np.float64(gap).view(np.int64)))
    if needs_powers:
        total = 0.0
        for j in range(len(x)):
            total += _gap(x[j], z[j]) ** p
    unit = np.int64(largest).view(np.float64)
    if squares < MODEST and (p == math.inf or unit == 0):
        return unit
    if not (squares < MODEST and TINY < total < math.inf):
        return math.nan
    # 1/p is rounded, so a root is taken in units of the largest gap: ∛64 would come out below 4.
    return total if p == 1 else math.sqrt(total) if p == 2 else unit * (total / unit**p) ** (1 / p)


@kernel(_nrt=False)
def _fill_gaps(x: Vector, z: Vector, gaps: Vector) -> None:
    for j in range(len(x)):
        gaps[j] = _gap(x[j], z[j])


def minkowski(x: ArrayLike, z: ArrayLike, p: float) -> float:
    """(Σ |x_j − z_j|^p)^(1/p): Manhattan for p = 1, Euclidean for 2, the largest gap for infinity."""
    x, z = _unread_pair(x, z)
    p = minkowski_order(p)
    if (distance := _in_one_pass(x, z, p)) >= 0:
        return distance
    gaps = np.empty(len(x))
    _fill_gaps(*_pair(x, z), gaps)
    largest = float(gaps[gaps.argmax()])
    if p == math.inf or largest == 0:
        return largest
    # In units of the largest gap, no power overflows or vanishes.
    unit = largest if p * abs(math.log10(largest)) > 100 else 1.0
    if unit != 1:
        gaps /= unit
    gaps **= p
    return largest * (float(gaps.sum()) / (largest / unit) ** p) ** (1 / p)


def euclidean(x: ArrayLike, z: ArrayLike) -> float:
    """‖x − z‖ = √Σ (x_j − z_j)²."""
    x, z = _unread_pair(x, z)
    distance = _in_one_pass(x, z, 2.0)
    return distance if distance >= 0 else minkowski(x, z, 2)


@kernel(_nrt=False)
def _correlate(S: Matrix, sigma: Vector, R: Matrix) -> int:
    """Fill in σ and R_ij = S_ij / (σ_i σ_j). Count the cells that differ from their mirror image."""
    for i in range(len(S)):
        sigma[i] = math.sqrt(S[i, i])
    unequal = 0
    for i in range(len(S)):
        for j in range(len(S)):
            R[i, j] = S[i, j] / (sigma[i] * sigma[j])
        for j in range(i + 1):
            unequal += not abs(R[i, j] - R[j, i]) <= 1e-9
    return unequal


@kernel(fastmath=ANY_ORDER, _nrt=False)
def _divide_columns(W: Matrix, sigma: Vector) -> float:
    """W_ij ← W_ij / σ_j. Gives Σ W_ij² as it was before."""
    squares = 0.0
    for i in range(len(W)):
        for j in range(len(W)):
            squares += W[i, j] ** 2
            W[i, j] /= sigma[j]
    return squares


def whitening(covariance: ArrayLike, columns: int) -> Matrix:
    """W with WᵀW = S⁻¹, which turns Mahalanobis distance into Euclidean. A flat list is S's diagonal."""
    S = as_matrix(covariance, "covariance")
    if S.shape == (columns, 1):
        S = np.diag(S[:, 0])
    if S.shape != (columns, columns):
        raise InputError("distances.covariance_shape", columns=columns, shape=np.shape(covariance))
    # Judging the correlations keeps the columns' units out of it.
    sigma, R = np.empty(columns), np.empty(S.shape)
    # A variance of 0 or less leaves NaN on the diagonal, which counts as unequal.
    if _correlate(S, sigma, R):
        raise InputError("distances.asymmetric" if (sigma > 0).all() else "distances.variance")
    factor, failed = lapack.dpotrf(R.T)
    W = lapack.dtrtri(factor, overwrite_c=True)[0].T
    # Σ W_ij² is the sum of 1/λ over R's eigenvalues, so they are needed only when it is large.
    if failed or (_divide_columns(W, sigma) > 1 / SINGULAR and np.linalg.eigvalsh(R)[0] < SINGULAR):
        raise InputError("distances.singular")
    return W


def mahalanobis(x: ArrayLike, z: ArrayLike, covariance: ArrayLike) -> float:
    """√((x − z)ᵀ S⁻¹ (x − z)). For a list of variances, that is √Σ (x_j − z_j)² / σ_j²."""
    x, z = _pair(x, z)
    return math.hypot(*whitening(covariance, len(x)).dot(x - z).tolist())


@kernel(fastmath=ANY_ORDER, _nrt=False)
def _products(x: Vector, z: Vector) -> tuple[float, float, float]:
    """x·z, x·x and z·z."""
    xz = xx = zz = 0.0
    for j in range(len(x)):
        xz, xx, zz = xz + x[j] * z[j], xx + x[j] ** 2, zz + z[j] ** 2
    return xz, xx, zz


def _unit(x: Vector) -> Vector:
    """x̂ = x / ‖x‖, at any scale."""
    length = math.hypot(*x.tolist())
    if length == 0:
        raise InputError("distances.zero_vector")
    return x / length


def _measured(x: ArrayLike, z: ArrayLike) -> tuple[Vector, Vector, float, float, float]:
    """x, z, x·z, ‖x‖ and ‖z‖. Vectors of an extreme length are first scaled, which changes no angle."""
    x, z = _unread_pair(x, z)
    xz, xx, zz = _products(x, z)
    if TINY < xx < MODEST and TINY < zz < MODEST:
        return x, z, xz, math.sqrt(xx), math.sqrt(zz)
    return _measured(*map(_unit, _pair(x, z)))


@kernel(fastmath=ANY_ORDER, _nrt=False)
def _squared_gap(a: float, x: Vector, b: float, z: Vector) -> float:
    """‖a x − b z‖²."""
    total = 0.0
    for j in range(len(x)):
        total += _gap(a * x[j], b * z[j]) ** 2
    return total


def cosine_similarity(x: ArrayLike, z: ArrayLike) -> float:
    """cos θ = x·z / (‖x‖ ‖z‖), from −1 to 1."""
    x, z, dot, length_x, length_z = _measured(x, z)
    return min(1.0, max(-1.0, dot / (length_x * length_z)))


def cosine_distance(x: ArrayLike, z: ArrayLike) -> float:
    """1 − cos θ, from 0 to 2. At length 1 it is ‖x̂ − ẑ‖² / 2, which keeps its digits at small angles."""
    x, z, dot, length_x, length_z = _measured(x, z)
    distance = 1 - dot / (length_x * length_z)
    if distance < SMALL_ANGLE:
        return _squared_gap(1 / length_x, x, 1 / length_z, z) / 2
    return min(2.0, distance)


def euclidean_from_cosine(cosine: float) -> float:
    """‖x − z‖ = √(2 (1 − cos θ)), for vectors of length 1."""
    return math.sqrt(2 * (1 - real_number(cosine, "cos θ", -1, 1)))


def warm_up() -> None:
    minkowski([0], [0.5], 1e6)
    cosine_distance([1], [1])
    whitening([1], 1)
