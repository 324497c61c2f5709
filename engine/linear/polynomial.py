"""Polynomial features, and the polynomial in one variable that fits best."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial, chebyshev, polyutils
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_matrix, as_vector, real_number, whole_number
from engine.errors import InputError
from engine.linear.least_squares import fit_least_squares
from engine.linear.model import LinearModel
from engine.linear.ridge import fit_ridge
from engine.monomials import with_products

MAX_DEGREE = 50
MAX_TERMS = 5_000
MAX_CELLS = 20_000_000


def polynomial_terms(features: int, degree: int) -> int:
    """C(d + p, p): the number of monomials of degree at most p in d features, the constant included."""
    return math.comb(whole_number(features, "features") + whole_number(degree, "degree", 0), degree)


def _monomials(features: int, degree: int, rows: int = 1) -> list[tuple[int, ...]]:
    """The factors of each term but the constant: (0, 0, 1) is x₁²x₂."""
    terms = polynomial_terms(features, whole_number(degree, "degree", 1, MAX_DEGREE)) - 1
    if terms > MAX_TERMS or terms * rows > MAX_CELLS:
        raise InputError("linear.many_terms", terms=terms)
    return [term for p in range(1, degree + 1) for term in combinations_with_replacement(range(features), p)]


def polynomial_powers(features: int, degree: int) -> Indices:
    """The exponent of each feature (column) in each term (row) of `polynomial_features`."""
    return np.array([np.bincount(term, minlength=features) for term in _monomials(features, degree)])


def polynomial_features(X: ArrayLike, degree: int) -> Matrix:
    """x₁, x₂, x₁², x₁x₂, x₂², … up to `degree`. The constant is left to the model's intercept."""
    table = as_matrix(X)
    terms = _monomials(table.shape[1], degree, len(table))
    # No term is larger than the highest power of the largest value.
    with np.errstate(over="ignore"):
        if np.isinf(max(table.max(), -table.min()) ** degree):
            raise InputError("linear.overflow")
    return with_products(table, terms[table.shape[1] :])


@dataclass(frozen=True, eq=False)
class PolynomialFit:
    series: Chebyshev
    # Whether the points are too few to fix every coefficient.
    singular: bool

    @property
    def coefficients(self) -> Vector:
        """c₀, c₁, … of c₀ + c₁x + c₂x² + …, for reading. `predict` does not lose digits as they do."""
        found = self.series.convert(kind=Polynomial).coef
        return np.pad(np.asarray(found, np.float64), (0, len(self.series.coef) - len(found)))

    def predict(self, x: ArrayLike) -> Vector:
        return self.series(as_vector(x, "x"))


def fit_polynomial(x: ArrayLike, y: ArrayLike, degree: int, penalty: float = 0.0) -> PolynomialFit:
    """Least squares in Chebyshev polynomials over the range of x. Powers of x would be nearly collinear.

    `penalty` is ridge's λ on the Chebyshev coefficients, so its effect does not depend on the units of x.
    """
    values, degree = as_vector(x, "x"), whole_number(degree, "degree", 0, MAX_DEGREE)
    low, high = values.min(), values.max()
    domain = (low, high) if low < high else (low - 1 - abs(low), low + 1 + abs(low))
    terms = chebyshev.chebvander(polyutils.mapdomain(values, domain, (-1, 1)), degree)
    # Degree 0 keeps the constant column only because a table needs one. Its weight comes out as 0.
    table = terms[:, 1:] if degree else terms
    fit: LinearModel
    if real_number(penalty, "λ", 0):
        fit, singular = fit_ridge(table, y, penalty), False
    else:
        fit = fit_least_squares(table, y)
        singular = fit.rank < degree
    return PolynomialFit(Chebyshev([fit.intercept, *fit.weights[:degree]], domain), singular)
