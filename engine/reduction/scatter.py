"""Directions, the scatter along them, and the whitening that eigenproblems are built on."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.errors import InputError

# An entry this small beside its vector's largest counts as zero when the sign is chosen.
NEGLIGIBLE = 1e-10
# A correlation matrix with an eigenvalue below this is singular, as far as float64 can tell.
SINGULAR = 1e-12


def unit_directions(vectors: ArrayLike) -> Matrix:
    """A vector, or each row, scaled to unit length with its first nonzero entry positive."""
    V = np.asarray(vectors, float)
    V = V / np.abs(V).max(axis=-1, keepdims=True)
    first = (np.abs(V) > NEGLIGIBLE).argmax(axis=-1, keepdims=True)
    return V / (np.sign(np.take_along_axis(V, first, -1)) * np.sqrt((V * V).sum(axis=-1, keepdims=True))) + 0


def directions_at(degrees: ArrayLike) -> Matrix:
    """Unit vectors of the plane, at these angles from the first axis."""
    angles = np.radians(degrees)
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def angle_of(w: ArrayLike) -> float:
    """The angle of the line along w, in degrees from 0 up to 180."""
    x, y = np.asarray(w, float)
    return round(float(np.degrees(np.arctan2(y, x))), 9) % 180


def spread_along(S: ArrayLike, w: ArrayLike) -> Vector:
    """wᵀSw, for one direction or for each row of w: the variance or scatter of the projections."""
    S, w = np.asarray(S, float), np.asarray(w, float)
    spread, terms = ((w @ S) * w).sum(axis=-1), ((abs(w) @ abs(S)) * abs(w)).sum(axis=-1)
    # Where the terms cancel, what is left is rounding error.
    return spread * (spread > SINGULAR / 10 * terms)


def whitener(S: Matrix, cause: str) -> Matrix:
    """T with TᵀST = I, so that S⁻¹ = TTᵀ. A singular S raises `InputError(cause)`.

    S is first scaled to a unit diagonal, so that the features' units play no part in that verdict.
    """
    scale = np.sqrt(np.maximum(S.diagonal(), 0))
    if not scale.all():
        raise InputError(cause)
    values, vectors = np.linalg.eigh(S / scale / scale[:, None])
    if values[0] < SINGULAR * values[-1]:
        raise InputError(cause)
    return vectors / np.sqrt(values) / scale[:, None]
