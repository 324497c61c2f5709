"""How far one distribution is from another."""

import math

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.checks import as_vector, real_number, same_length
from engine.errors import InputError


def _weights(values: ArrayLike, name: str) -> Vector:
    weights = as_vector(values, name)
    if weights.min() < 0 or weights.max() == 0:
        raise InputError("distances.distribution", name=name)
    return weights


def _shares(*weights: Vector) -> Matrix:
    # The allocator reuses one block from call to call, where it would hand several back to the system.
    shares = np.array(weights)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def distribution(weights: ArrayLike, name: str = "P") -> Vector:
    """Probabilities or counts, scaled to add up to 1."""
    return _shares(_weights(weights, name))[0]


def kl_terms(P: ArrayLike, Q: ArrayLike, base: float = 2) -> Vector:
    """p_i log(p_i / q_i) for each outcome: 0 where p_i = 0, and infinite where only q_i = 0."""
    P, Q = _weights(P, "P"), _weights(Q, "Q")
    same_length(P=P, Q=Q)
    p, q = _shares(P, Q)
    base = real_number(base, "base", 1, above_low=True)
    # Where p_i = 0, both are taken as 1, which makes the logarithm 0.
    terms, q = np.maximum(p, p == 0), np.maximum(q, p == 0, out=q)
    with np.errstate(divide="ignore"):
        np.log2(terms, out=terms)
        terms -= np.log2(q, out=q)
    terms *= p
    terms /= math.log2(base)
    return terms


def kl_divergence(P: ArrayLike, Q: ArrayLike, base: float = 2) -> float:
    """KL(P ‖ Q) = Σ p_i log(p_i / q_i) ≥ 0, in bits unless `base` says otherwise."""
    return max(0.0, float(kl_terms(P, Q, base).sum()))
