"""Fisher's linear discriminant analysis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Labels, Matrix, Vector
from engine.checks import as_matrix, as_vector, encode_labels, real_number, same_length
from engine.errors import InputError
from engine.groups import Groups
from engine.reduction.pca import project
from engine.reduction.scatter import spread_along, unit_directions, whitener


def _classes(X: ArrayLike, y: ArrayLike) -> tuple[Labels, Groups]:
    X, (classes, codes) = as_matrix(X), encode_labels(y)
    same_length(X=X, y=codes)
    return classes, Groups(X, codes, len(classes))


def class_means(X: ArrayLike, y: ArrayLike) -> Matrix:
    """μₖ for each class, in the sorted order of the labels."""
    return _classes(X, y)[1].means


def within_scatter(X: ArrayLike, y: ArrayLike) -> Matrix:
    """Sw = Σₖ Σ (x − μₖ)(x − μₖ)ᵀ, each row measured from its own class's mean. It is a plain sum."""
    return _classes(X, y)[1].scatter()


def fisher_criterion(w: ArrayLike, gap: ArrayLike, within: ArrayLike) -> Vector:
    """J(w) = (wᵀ(μ₁ − μ₂))² / wᵀSw w, for one direction or each row of w. `gap` is μ₁ − μ₂.

    It is infinite where each class projects onto a single point, and 0 if that is the same point.
    """
    gap = np.asarray(gap, float)
    between = spread_along(np.outer(gap, gap), w)
    with np.errstate(divide="ignore"):
        return between / np.where(between > 0, spread_along(within, w), 1)


def fisher_direction(gap: ArrayLike, within: ArrayLike) -> Vector:
    """w ∝ Sw⁻¹(μ₁ − μ₂), at unit length: the direction with the largest J."""
    gap = as_vector(gap, "gap")
    within = as_matrix(within, "within", len(gap))
    same_length(gap=gap, within=within)
    T = whitener(within, "reduction.singular_scatter")
    if not gap.any():
        raise InputError("reduction.same_means")
    return unit_directions(T @ (gap @ T))


@dataclass(frozen=True, eq=False)
class Lda:
    """The min(K − 1, d) leading solutions of Sb w = λ Sw w, with Sb = Σₖ nₖ(μₖ − μ)(μₖ − μ)ᵀ."""

    classes: Labels
    eigenvalues: Vector
    # One unit direction per row. They need not be orthogonal.
    directions: Matrix
    mean: Vector

    def transform(self, X: ArrayLike) -> Matrix:
        return project(as_matrix(X, columns=len(self.mean)), self.mean, self.directions)


def fit_lda(X: ArrayLike, y: ArrayLike, ridge: float = 0.0) -> Lda:
    """The discriminant directions of any number of classes. `ridge` adds that multiple of I to Sw."""
    classes, groups = _classes(X, y)
    if len(classes) < 2:
        raise InputError("reduction.one_class")
    within = groups.scatter()
    within += real_number(ridge, "ridge", 0) * np.eye(len(within))
    T = whitener(within, "reduction.singular_scatter")
    # Sb = BᵀB. Where Sw has become the identity, its eigenvectors are the right singular vectors of B.
    B = np.sqrt(groups.sizes)[:, None] * groups.centered_means()
    if not B.any():
        raise InputError("reduction.same_means")
    _, singular, V = np.linalg.svd(B @ T, full_matrices=False)
    count, mean = len(classes) - 1, groups.sizes @ groups.means / groups.sizes.sum()
    return Lda(classes, singular[:count] ** 2, unit_directions(V[:count] @ T.T), mean)
