"""Stacking for two classes: a logistic meta-model on the base models' out-of-fold probabilities."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_matrix, as_vector, encode_labels, same_length, whole_number
from engine.compiling import kernel
from engine.errors import InputError
from engine.linear.logistic import LogisticFit, fit_logistic
from engine.neighbors.models import fit_knn
from engine.scaling import fit_z_score
from engine.trees.cart import fit_cart
from engine.validation.splitters import Folds, stratified_k_fold

# A fitted model gives each row's probability of class 1. A learner fits one to classes 0 and 1.
Predictor: TypeAlias = Callable[[Matrix], Vector]
Learner: TypeAlias = Callable[[Matrix, Indices], Predictor]
# Leaked predictions can separate the classes, where an unpenalized fit has no optimum.
L2 = 1.0


def linear_learner(X: Matrix, y: Indices) -> Predictor:
    """Logistic regression on standardized features."""
    scaler = fit_z_score(X)
    model = fit_logistic(scaler.transform(X), y, L2)
    return lambda rows: model.probability(scaler.transform(rows))


def neighbor_learner(k: int) -> Learner:
    """The share of class 1 among the k nearest rows, on standardized features."""

    def fit(X: Matrix, y: Indices) -> Predictor:
        scaler = fit_z_score(X)
        model = fit_knn(scaler.transform(X), y, min(k, len(X)))
        return lambda rows: model.vote_shares(scaler.transform(rows))[:, 1]

    return fit


def tree_learner(max_depth: int | None) -> Learner:
    """The share of class 1 in the row's leaf."""

    def fit(X: Matrix, y: Indices) -> Predictor:
        model = fit_cart(X, y, max_depth=max_depth)
        return lambda rows: (model.tree.value[:, 1] / model.tree.weight)[model.apply(rows)]

    return fit


def out_of_fold(learner: Learner, X: Matrix, y: Indices, folds: Folds) -> Vector:
    """Predict each row with the model that was fitted on all the other folds."""
    predictions = np.empty(len(X))
    for train, held in folds:
        predictions[held] = learner(X[train], y[train])(X[held])
    return predictions


def stacking_folds(y: Indices, k: int, seed: int = 0) -> Folds:
    """Stratified folds that leave both classes in every training part."""
    sizes = np.bincount(y, minlength=2)
    if len(sizes) != 2 or sizes.min() < 2:
        raise InputError("ensembles.stacking_classes")
    return stratified_k_fold(y, k, seed)


def fit_meta(columns: Sequence[Vector], y: Indices) -> LogisticFit:
    """p = σ(b + Σ wⱼ zⱼ), where column zⱼ holds base model j's predictions."""
    return fit_logistic(np.column_stack(columns), y, L2)


class Stack(NamedTuple):
    bases: list[Predictor]
    meta: LogisticFit
    classes: Labels

    def probability(self, X: ArrayLike) -> Vector:
        """The probability of `classes[1]`."""
        rows = as_matrix(X)
        return self.meta.probability(np.column_stack([base(rows) for base in self.bases]))

    def predict(self, X: ArrayLike) -> Labels:
        return self.classes.take(self.probability(X) >= 0.5)


def fit_stack(X: ArrayLike, y: ArrayLike, learners: Sequence[Learner], k: int = 5, seed: int = 0) -> Stack:
    """Fit the meta-model on out-of-fold predictions, and each base model once more on all rows."""
    table, (classes, codes) = as_matrix(X), encode_labels(y)
    same_length(X=table, y=codes)
    whole_number(len(learners), "len(learners)")
    folds = stacking_folds(codes, k, seed)
    meta = fit_meta([out_of_fold(learner, table, codes, folds) for learner in learners], codes)
    return Stack([learner(table, codes) for learner in learners], meta, classes)


def meta_shape(n_rows: int, n_models: int, outputs: int = 1) -> tuple[int, int]:
    """One row per training row, and one column per base model and output. The folds do not enter."""
    return n_rows, n_models * outputs


def base_fits(n_models: int, k: int, refit: bool = True) -> int:
    """M(k + 1): each base model once per fold, and once more on all rows."""
    return n_models * (k + refit)


def mix(a: ArrayLike, b: ArrayLike, w: float) -> Any:
    """w·a + (1 − w)·b."""
    return np.multiply(w, a) + np.multiply(1 - w, b)


@kernel(fastmath={"reassoc"}, _nrt=False)
def _sum_products(y: Vector, a: Vector, b: Vector) -> tuple[float, float]:
    cross = gap = 0.0
    for i in range(len(y)):
        cross, gap = cross + (y[i] - b[i]) * (a[i] - b[i]), gap + (a[i] - b[i]) ** 2
    return cross, gap


def weight_sums(y: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[float, float]:
    """Σ(y − b)(a − b) and Σ(a − b)²."""
    y, a, b = as_vector(y), as_vector(a, "a"), as_vector(b, "b")
    same_length(y=y, a=a, b=b)
    return _sum_products(y, a, b)


def best_weight(y: ArrayLike, a: ArrayLike, b: ArrayLike) -> float:
    """w = Σ(y − b)(a − b) / Σ(a − b)², which gives `mix` the least squared error, even outside [0, 1]."""
    cross, gap = weight_sums(y, a, b)
    if gap == 0:
        raise InputError("ensembles.same_models")
    return cross / gap


def warm_up() -> None:
    weight_sums([0], [0], [0])
