"""Trees, forests and AdaBoost. Most calls fit a model and predict rows that it has not seen."""

from collections import deque
from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple
from warnings import catch_warnings

import numpy as np
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.sizes import sized
from benchmarks.workload import Race, Workload
from engine.arrays import Labels, Matrix
from engine.data.points import cloud
from engine.ensembles.adaboost import fit_adaboost
from engine.ensembles.forest import fit_forest
from engine.pool import THREADS
from engine.trees import fit_cart, fit_multiway

HELD_OUT = 10_000


class Task(NamedTuple):
    X: Labels
    y: Labels
    queries: Labels  # what the timed call predicts
    held_out: Labels  # what the two models are compared on
    truth: Labels


def demo(shape: str) -> Task:
    axis = np.linspace(-3, 3, 200)
    grid = np.column_stack([coordinate.ravel() for coordinate in np.meshgrid(axis, axis)])
    return Task(*cloud(shape, 1000, 0.4), grid, *cloud(shape, HELD_OUT, 0.4, seed=1))


def hold_out(X: Matrix, y: Labels) -> Task:
    return Task(X[HELD_OUT:], y[HELD_OUT:], X[:HELD_OUT], X[:HELD_OUT], y[:HELD_OUT])


def table(n: int, d: int = 20, classes: int = 2) -> Task:
    return hold_out(
        *make_classification(n + HELD_OUT, d, n_informative=10, n_classes=classes, random_state=0)
    )


def numbers(n: int) -> Task:
    return hold_out(*make_friedman1(n + HELD_OUT, 20, noise=1.0, random_state=0))


def duplicates(n: int) -> Task:
    """Each feature has five values, and the rows are sorted by the first."""
    X, y, queries, _, truth = table(n)
    X, queries = (part.round().clip(-2, 2) for part in (X, queries))
    order = X[:, 0].argsort()
    return Task(X[order], y[order], queries, queries, truth)


def models(ours: Callable[..., Any], peer: Any, task: Callable[[], Task]) -> Callable[[], Race]:
    """The two agree if their held-out accuracy, or R², is within a point."""

    def prepare() -> Race:
        X, y, queries, held_out, truth = task()

        def run(fit: Callable[..., Any]) -> Any:
            model = fit(X, y)
            model.predict(queries)
            return model

        def score(model: Any) -> float:
            predicted = model.predict(held_out)
            return r2_score(truth, predicted) if y.dtype.kind == "f" else np.mean(predicted == truth)

        peers = {"scikit-learn": lambda: run(peer.fit)}
        return Race(lambda: run(ours), peers, lambda a, b: abs(score(a) - score(b)) <= 0.01)

    return prepare


def cart(task: Callable[[], Task], criterion: str = "gini") -> Callable[[], Race]:
    peer = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return models(partial(fit_cart, criterion=criterion), peer(criterion=criterion, random_state=0), task)


def forest(task: Callable[[], Task], n_trees: int = 100, criterion: str = "gini") -> Callable[[], Race]:
    peer = RandomForestRegressor if criterion == "squared_error" else RandomForestClassifier
    return models(
        partial(fit_forest, n_trees=n_trees, criterion=criterion),
        peer(n_trees, max_features="sqrt", n_jobs=THREADS, random_state=0),
        task,
    )


def adaboost(task: Callable[[], Task], n_rounds: int = 100) -> Callable[[], Race]:
    peer = AdaBoostClassifier(n_estimators=n_rounds, random_state=0)
    return models(partial(fit_adaboost, n_rounds=n_rounds), peer, task)


def id3(n: int) -> Race:
    """On yes-or-no features, ID3 and an entropy CART are the same algorithm."""

    def task() -> Task:
        X, y, queries, _, truth = table(n)
        return Task(X > 0, y, queries[: n // 10] > 0, queries > 0, truth)

    peer = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return models(fit_multiway, peer, task)()


def numeric_id3(n: int) -> Race:
    """On numbers, too, ID3 with thresholds grows the tree of an entropy CART."""
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=6, random_state=0)
    return models(partial(fit_multiway, max_depth=6), peer, partial(table, n))()


def c45(n: int, depth: int, missing: float = 0) -> Race:
    """No peer library has C4.5. The nearest is an entropy CART, which chooses alike in large nodes."""

    def task() -> Task:
        X, y, queries, _, truth = table(n)
        X, queries = X > 0, queries > 0
        if missing:
            X = np.where(np.random.default_rng(0).random(X.shape) < missing, np.nan, X)
        return Task(X, y, queries[: n // 10], queries, truth)

    peer = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0)
    return models(partial(fit_multiway, rule="c45", max_depth=depth, numeric=[]), peer, task)()


def same_accuracy(truth: Labels) -> Callable[[Labels, Labels], bool]:
    return lambda ours, theirs: abs(np.mean(ours == truth) - np.mean(theirs == truth)) <= 0.01


def out_of_bag(n: int) -> Race:
    """We give the error after each tree of a fitted forest, and the peer only that after the last."""
    X, y = table(n)[:2]
    peer = RandomForestClassifier(100, n_jobs=THREADS, random_state=0, warm_start=True).fit(X, y)
    model = fit_forest(X, y)

    def theirs() -> float:
        with catch_warnings(action="ignore"):  # that a warm start adds no tree
            return 1 - copy(peer).set_params(oob_score=True).fit(X, y).oob_score_

    return Race(
        lambda: model.out_of_bag_errors(X, y)[-1], {"scikit-learn": theirs}, lambda a, b: abs(a - b) <= 0.01
    )


def forest_stages(task: Callable[[], Task]) -> Race:
    X, y, queries, *_ = task()
    model, peer = fit_forest(X, y), RandomForestClassifier(100, n_jobs=THREADS, random_state=0).fit(X, y)

    def theirs() -> Matrix:
        rows = queries.astype(np.float32)
        totals = accumulate(tree.predict_proba(rows, check_input=False) for tree in peer.estimators_)
        return last(total / n_trees for n_trees, total in enumerate(totals, 1))

    return Race(
        lambda: last(model.staged_votes(queries)),
        {"scikit-learn": theirs},
        lambda a, b: np.abs(a - b).mean() < 0.05,  # The two sides draw different samples.
    )


def adaboost_stages(task: Callable[[], Task]) -> Race:
    X, y, _, held_out, truth = task()
    model, peer = fit_adaboost(X, y, 100), AdaBoostClassifier(n_estimators=100, random_state=0).fit(X, y)
    return Race(
        lambda: last(model.staged_votes(held_out)).argmax(axis=1),
        {"scikit-learn": lambda: last(peer.staged_decision_function(held_out)) > 0},
        same_accuracy(truth),
    )


def last(stages: Iterable[Matrix]) -> Matrix:
    return deque(stages, maxlen=1)[0]


WORKLOADS = [
    Workload("CART, demo", 3, cart(partial(demo, "moons")), headline=True),
    Workload("CART, large, full depth", 15, cart(partial(table, 100_000)), headline=True),
    Workload("Forest of 100, demo", 3, forest(partial(demo, "moons")), headline=True),
    Workload("Forest of 100, large", 6, forest(partial(table, 100_000)), headline=True),
    Workload("AdaBoost of 100, demo", 15, adaboost(partial(demo, "moons")), headline=True),
    Workload("CART, demo, three blobs", 3, cart(partial(demo, "blobs"))),
    Workload("CART, demo, rings, entropy", 3, cart(partial(demo, "rings"), "entropy")),
    Workload("CART, 30,000×20, entropy", 2, cart(partial(table, 30_000), "entropy")),
    Workload("CART, 30,000×20, 10 classes", 2, cart(partial(table, 30_000, classes=10))),
    Workload("CART, 30,000×20, regression", 2, cart(partial(numbers, 30_000), "squared_error")),
    Workload("CART, 100,000×20, duplicates, sorted", 2, cart(partial(duplicates, 100_000))),
    Workload("CART, 3,000×300", 2, cart(partial(table, 3000, 300))),
    Workload("Forest of 100, demo, three blobs", 3, forest(partial(demo, "blobs"))),
    Workload("Forest of 100, demo, XOR", 3, forest(partial(demo, "xor"))),
    Workload("Forest of 100, 5,000×20, 10 classes", 2, forest(partial(table, 5000, classes=10))),
    Workload("Forest of 100, 5,000×20, regression", 2, forest(partial(numbers, 5000), 100, "squared_error")),
    Workload("Forest of 100, 20,000×20, duplicates, sorted", 2, forest(partial(duplicates, 20_000))),
    Workload("Forest of 100, 2,000×200", 2, forest(partial(table, 2000, 200))),
    Workload("AdaBoost of 100, demo, rings", 15, adaboost(partial(demo, "rings"))),
    Workload("AdaBoost of 100, demo, three blobs", 15, adaboost(partial(demo, "blobs"))),
    Workload("AdaBoost of 100, 4,000×20", 2, adaboost(partial(table, 4000))),
    Workload("ID3, 1,000×20", 2, partial(id3, 1000)),
    Workload("ID3, 100,000×20", 2, partial(id3, 100_000)),
    Workload("ID3 on numbers, depth 6, 1,000×20", 2, partial(numeric_id3, 1000)),
    Workload("ID3 on numbers, depth 6, 20,000×20", 2, partial(numeric_id3, 20_000)),
    Workload("C4.5, depth 4, 1,000×20", 2, partial(c45, 1000, 4)),
    Workload("C4.5, depth 8, 100,000×20", 2, partial(c45, 100_000, 8)),
    Workload("C4.5, depth 8, 100,000×20, a tenth missing", 2, partial(c45, 100_000, 8, 0.1)),
    *sized("Out-of-bag errors of 100 trees, {:,}×20", out_of_bag, 1000, 10_000),
    Workload("Votes after each of 100 trees, demo", 2, partial(forest_stages, partial(demo, "moons"))),
    Workload("Votes after each of 100 trees, 10,000×20", 2, partial(forest_stages, partial(table, 5000))),
    Workload("Votes after each of 100 stumps, 10,000×2", 2, partial(adaboost_stages, partial(demo, "moons"))),
    Workload("Votes after each of 100 stumps, 10,000×20", 2, partial(adaboost_stages, partial(table, 4000))),
]
