"""Support vector machines: minimize ½‖w‖² + C Σ max(0, 1 − y f(x)), with f = wᵀx + b and y = ±1.

A large C, such as 10⁶, gives the hard margin. The positive class is the larger label, unless it is named.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_matrix, as_vector, real_number, whole_number
from engine.errors import InputError
from engine.linear.factoring import center
from engine.linear.model import classification_table
from engine.linear.similarity import Kernel
from engine.linear.smo import MAX_WORK, ROUND, smo

MAX_C = 1e12


def hinge_loss(y: ArrayLike, decision: ArrayLike) -> Any:
    """max(0, 1 − y f(x)) for y = ±1. This is also the point's slack ξ."""
    return np.maximum(0, 1 - np.multiply(y, decision))


def margin_width(weights: ArrayLike) -> float:
    """2 / ‖w‖: the distance between the planes f = −1 and f = +1."""
    norm = math.hypot(*np.ravel(weights))
    return 2 / norm if norm else math.inf


def svm_objective(weights: ArrayLike, slacks: ArrayLike, C: float) -> float:
    """½‖w‖² + C Σ ξ."""
    return float(np.square(weights).sum() / 2 + C * np.sum(slacks))


def kernel_decision(alphas: ArrayLike, y: ArrayLike, similarities: ArrayLike, intercept: float) -> Any:
    """f(x) = Σ α_i y_i K(x_i, x) + b, given K(x_i, x) for each support vector."""
    return np.dot(np.multiply(alphas, y), similarities) + intercept


def widest_street(positive: ArrayLike, negative: ArrayLike) -> tuple[Vector, float]:
    """w = 2 (x₊ − x₋) / ‖x₊ − x₋‖² and b = 1 − wᵀx₊, when these two are the only support vectors."""
    plus = as_vector(positive, "positive")
    gap = plus - as_matrix(np.atleast_2d(negative), "negative", columns=len(plus))[0]
    if gap @ gap == 0:
        raise InputError("linear.same_point")
    weights = 2 * gap / (gap @ gap)
    return weights, float(1 - weights @ plus)


@dataclass(frozen=True, eq=False)
class SvmFit:
    kernel: Kernel
    C: float
    # The negative label, then the positive one.
    classes: Labels
    # The training points less `origin`, their classes as ±1, and their dual coefficients from 0 to C.
    points: Matrix
    signs: Vector
    alphas: Vector
    # A linear kernel is trained on centered points, which changes only the intercept: `offset` is theirs.
    origin: Vector
    offset: float
    steps: int
    # How far the optimality conditions are from holding, in units of f.
    gap: float
    converged: bool

    @cached_property
    def support(self) -> Indices:
        """The rows with α > 0. Removing any other row would change nothing."""
        return np.flatnonzero(self.alphas)

    @property
    def support_vectors(self) -> Matrix:
        return self.points[self.support] + self.origin

    @property
    def dual_coefficients(self) -> Vector:
        """αy for each support vector."""
        return (self.alphas * self.signs)[self.support]

    @property
    def weights(self) -> Vector:
        """w = Σ α y x."""
        if self.kernel.name != "linear":
            raise InputError("linear.no_weights")
        return self.dual_coefficients @ self.points[self.support]

    @property
    def intercept(self) -> float:
        return self.offset - float(self.weights @ self.origin) if self.origin.any() else self.offset

    @property
    def margin(self) -> float:
        """The width 2/‖w‖, with ‖w‖² = Σ Σ α_i α_j y_i y_j K(x_i, x_j) in the kernel's feature space."""
        if self.kernel.name == "linear":
            return margin_width(self.weights)
        squared_norm = float(self.dual_coefficients @ self._expand(self.points[self.support]))
        return margin_width(math.sqrt(max(squared_norm, 0)))

    @property
    def slacks(self) -> Vector:
        """Each training point's hinge loss: above 0 inside the margin, above 1 on the wrong side."""
        return hinge_loss(self.signs, self._expand(self.points) + self.offset)

    def _expand(self, points: Matrix) -> Vector:
        return self.kernel.expand(self.points[self.support], self.dual_coefficients, points)

    def decision(self, X: ArrayLike) -> Vector:
        """f(x) = Σ α_i y_i K(x_i, x) + b."""
        return self._expand(as_matrix(X, columns=len(self.origin)) - self.origin) + self.offset

    def predict(self, X: ArrayLike) -> Labels:
        """The positive label where f(x) ≥ 0."""
        return self.classes[(self.decision(X) >= 0).astype(np.intp)]

    def decision_grid(self, across: ArrayLike, up: ArrayLike) -> Matrix:
        """f on a grid in the plane, shape (len(up), len(across))."""
        u, v = as_vector(across, "across"), as_vector(up, "up")
        as_matrix(self.points, columns=2)
        if self.kernel.name != "rbf" or not self.support.size:
            return self.decision(np.stack(np.meshgrid(u, v), axis=-1).reshape(-1, 2)).reshape(len(v), len(u))
        # exp(−γ‖x − z‖²) is a product of one factor per axis, so the grid is one matrix product.
        first, second = self.points[self.support].T
        rows = self.kernel.matrix(v, second) * self.dual_coefficients
        return rows @ self.kernel.matrix(first, u) + self.offset


def svm_steps(
    X: ArrayLike,
    y: ArrayLike,
    C: float = 1.0,
    kernel: Kernel | str = "linear",
    positive: Any = None,
    tolerance: float = 1e-6,
    stride: int = 1,
    max_work: float = MAX_WORK,
) -> Iterator[SvmFit]:
    """The machine at the start of SMO and after every `stride` pairs (at most 1,000).

    At that longest stride, a large table takes up to 4,000 pairs at a time.
    Time and memory are bounded: after about `max_work` operations, the last state has `converged` false.
    """
    table, signs, classes = classification_table(X, y, positive)
    C = real_number(C, "C", 0, MAX_C, above_low=True)
    tolerance = real_number(tolerance, "tolerance", 0, 1, above_low=True)
    similarity = kernel if isinstance(kernel, Kernel) else Kernel(kernel)
    points, origin = (
        center(table) if similarity.name == "linear" else (table.copy(), np.zeros(table.shape[1]))
    )
    return (
        SvmFit(similarity, C, classes, points, signs, abs(beta), origin, offset, steps, gap, converged)
        for beta, offset, steps, gap, converged in smo(
            points,
            signs,
            C,
            similarity,
            tolerance,
            whole_number(stride, "stride", 1, ROUND),
            real_number(max_work, "max_work", 0, MAX_WORK),
        )
    )


def fit_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: float = 1.0,
    kernel: Kernel | str = "linear",
    positive: Any = None,
    tolerance: float = 1e-6,
    max_work: float = MAX_WORK,
) -> SvmFit:
    """`kernel` is a name, or a `Kernel` with its γ, degree and constant."""
    return deque(svm_steps(X, y, C, kernel, positive, tolerance, ROUND, max_work), maxlen=1)[0]
