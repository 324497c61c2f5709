"""Splitters, cross-validation and searches beside scikit-learn's."""

import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from scipy.stats import loguniform
from sklearn import model_selection as peer
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import resample

from benchmarks.workload import Race, Workload
from engine import validation
from engine.data.points import cloud
from engine.metrics import accuracy
from engine.neighbors import fit_knn

NEIGHBORS = [1, 3, 5, 9, 15, 25]


def beside(ours: Callable[[], Any], theirs: Callable[[], Any], tolerance: float = 1e-9) -> Race:
    return Race(ours, {"scikit-learn": theirs}, lambda a, b: np.allclose(a, b, rtol=tolerance))


def sizes(splits: Iterable[Any]) -> list[int]:
    return [len(test) for _, test in splits]


def folds(n: int) -> Race:
    theirs, rows = peer.KFold(10, shuffle=True, random_state=0), np.zeros(n)
    return beside(lambda: sizes(validation.k_fold(n, 10, 0)), lambda: sizes(theirs.split(rows)))


def stratified(n: int) -> Race:
    theirs, y = peer.StratifiedKFold(10, shuffle=True, random_state=0), np.arange(n) % 50
    return beside(lambda: sizes(validation.stratified_k_fold(y, 10, 0)), lambda: sizes(theirs.split(y, y)))


def single_rows(n: int) -> Race:
    rows = np.zeros(n)
    return beside(lambda: sizes(validation.leave_one_out(n)), lambda: sizes(peer.LeaveOneOut().split(rows)))


def hold_out(n: int) -> Race:
    theirs, rows = peer.ShuffleSplit(1, test_size=0.25, random_state=0), np.zeros(n)
    return beside(lambda: sizes([validation.hold_out(n, 0.25)]), lambda: sizes(theirs.split(rows)))


def bootstrap(n: int) -> Race:
    rows = np.arange(n)
    return beside(
        lambda: len(validation.bootstrap(n).test),
        lambda: len(np.flatnonzero(np.bincount(resample(rows, random_state=0), minlength=n) == 0)),
        tolerance=0.1,
    )


def cross_validation(n: int) -> Race:
    X, y = cloud("moons", n, 0.6)
    return beside(
        lambda: validation.cross_validate(partial(fit_knn, k=5), X, y, validation.k_fold(n, 5), accuracy),
        lambda: peer.cross_val_score(KNeighborsClassifier(5), X, y, cv=peer.KFold(5)),
    )


def leave_one_out(n: int) -> Race:
    X, y = cloud("moons", n, 0.6)
    return beside(
        lambda: validation.NearestNeighborRule(X, y).on_folds(validation.leave_one_out(n)).error,
        lambda: 1 - peer.cross_val_score(KNeighborsClassifier(1), X, y, cv=peer.LeaveOneOut()).mean(),
    )


def grid_search(n: int) -> Race:
    X, y = cloud("moons", n, 0.6)
    theirs = peer.GridSearchCV(
        KNeighborsClassifier(), {"n_neighbors": NEIGHBORS}, cv=peer.KFold(5), refit=False
    )

    def loss(k: int) -> float:
        return (
            1
            - validation.cross_validate(partial(fit_knn, k=k), X, y, validation.k_fold(n, 5), accuracy).mean()
        )

    return beside(
        lambda: validation.search(loss, validation.grid_candidates({"k": NEIGHBORS})).best_loss,
        lambda: 1 - theirs.fit(X, y).best_score_,
    )


def grid_candidates(n: int) -> Race:
    values = {"C": range(n // 20), "degree": range(4), "gamma": range(5)}
    return Race(
        lambda: list(validation.grid_candidates(values)),
        {"scikit-learn": lambda: list(peer.ParameterGrid(values))},
        operator.eq,
    )


def five_estimates(n: int) -> Race:
    """The peer scores the same splits, which are made for it beforehand."""
    X, y = cloud("moons", n, 0.6)
    splits = [list(found.splits) for found in validation.NearestNeighborRule(X, y).estimates(5).values()]
    return beside(
        lambda: [found.error for found in validation.NearestNeighborRule(X, y).estimates(5).values()],
        lambda: [1 - peer.cross_val_score(KNeighborsClassifier(1), X, y, cv=cv).mean() for cv in splits],
    )


def random_candidates(n: int) -> Race:
    ours, theirs = {"C": validation.Range(1e-3, 1e3)}, {"C": loguniform(1e-3, 1e3)}
    return beside(
        lambda: np.mean([drawn["C"] < 10 for drawn in validation.random_candidates(ours, n)]),
        lambda: np.mean([drawn["C"] < 10 for drawn in peer.ParameterSampler(theirs, n, random_state=0)]),
        tolerance=0.25,
    )


def surface(n: int) -> Race:
    split, span = validation.hold_out(n, 0.5), validation.Range(0.01, 100)
    X = cloud("moons", n)[0]
    X /= X[split.train].std(axis=0)
    y = np.sin(3 * X[:, 0])
    y -= y[split.train].mean()

    def error(gamma: float, penalty: float) -> float:
        model = KernelRidge(penalty, kernel="rbf", gamma=gamma / 2).fit(X[split.train], y[split.train])
        return float(np.sqrt(np.mean((model.predict(X[split.test]) - y[split.test]) ** 2)))

    return beside(
        lambda: validation.validation_surface(X, y, split, span, span, 11).errors,
        lambda: [[error(gamma, penalty) for gamma in span.spaced(11)] for penalty in span.spaced(11)],
    )


def lookups(n: int) -> Race:
    rng, span, steps = np.random.default_rng(0), validation.Range(0.01, 100), np.linspace(-2, 2, 61)
    ours, points = validation.Surface(span, span, rng.random((61, 61))), span.at(rng.random((n, 2)))
    theirs = RegularGridInterpolator((steps, steps), ours.errors.T, "nearest")
    return Race(lambda: ours.error(*points.T), {"SciPy": lambda: theirs(np.log10(points))}, np.array_equal)


RACES = {
    "10 shuffled folds": (folds, 1_000, 1_000_000),
    "10 stratified folds, 50 classes": (stratified, 1_000, 1_000_000),
    "Leave-one-out splits": (single_rows, 100, 5_000),
    "Hold-out split": (hold_out, 1_000, 1_000_000),
    "Bootstrap split": (bootstrap, 1_000, 1_000_000),
    "5-fold KNN": (cross_validation, 1_000, 50_000),
    "Leave-one-out 1-NN": (leave_one_out, 40, 200),
    "Five estimates of 1-NN": (five_estimates, 40, 500),
    "Grid candidates": (grid_candidates, 100, 100_000),
    "Grid search of KNN": (grid_search, 1_000, 10_000),
    "Random candidates": (random_candidates, 100, 5_000),
    "Kernel ridge surface, 11×11": (surface, 60, 250),
    "Lookups on a surface": (lookups, 100, 100_000),
}

WORKLOADS = [
    Workload(f"{name}, {n:,}", 2, partial(race, n)) for name, (race, *rows) in RACES.items() for n in rows
]
