"""A learner's decimals as they are on paper, where 0.3 − 0.2 ties with 0.2 − 0.1. In floats it does not."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix


def as_typed(values: ArrayLike) -> Any:
    """Each number as the fraction that its shortest decimal stands for: 1/10 for 0.1."""
    return np.frompyfunc(lambda value: Fraction(str(value)), 1, 1)(np.asarray(values, float))


def in_whole_units(values: ArrayLike) -> tuple[Matrix, float]:
    """Whole numbers, on which floats keep ties, and their unit. Too many digits are left as they are."""
    typed = as_typed(values)
    unit = Fraction(
        math.gcd(*(x.numerator for x in typed.flat)) or 1, math.lcm(*(x.denominator for x in typed.flat))
    )
    if np.abs(typed).max() > 2**53 * unit:
        unit = Fraction(1)
    return (typed / unit).astype(float), float(unit)


def difference(a: ArrayLike, b: ArrayLike) -> Any:
    """a − b without the error of storing a and b, which far from the origin is large beside the result."""
    plain, size = np.subtract(a, b), np.maximum(np.abs(a), np.abs(b)).clip(1e-290)
    # A float holds any decimal of 15 figures.
    scale = 10.0 ** (14 - np.floor(np.log10(size)))
    rounded = np.rint(plain * scale) / scale
    return np.where(np.abs(rounded - plain) <= np.spacing(size), rounded, plain)
