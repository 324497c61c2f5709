"""The bias-variance simulation, bagging, voting and stacking, beside scikit-learn, SciPy and NumPy."""

from functools import partial
from typing import Any

import numpy as np
from scipy.stats import betabinom, mode
from sklearn.ensemble import BaggingRegressor, GradientBoostingRegressor, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.extmath import weighted_mode

from benchmarks.sizes import sized
from benchmarks.workload import Race, Workload
from engine.data.points import cloud, wave, wave_truth
from engine.ensembles.bagging import fit_local_regression
from engine.ensembles.decomposition import refit
from engine.ensembles.forest import hard_vote
from engine.ensembles.stacking import (
    best_weight,
    fit_stack,
    linear_learner,
    neighbor_learner,
    stacking_folds,
    tree_learner,
)
from engine.ensembles.voting import majority_error, plurality, tally

DEPTHS, TREES, RATE = 3, 20, 0.2


def refits(method: str, sets: int, n: int) -> Race:
    rng, queries = np.random.default_rng(0), np.linspace(-3, 3, 100)
    x = rng.uniform(-3, 3, (sets, n))
    y = wave_truth(x) + rng.normal(0, 0.4, x.shape)

    def model(depth: int) -> Any:
        if method == "boosting":
            return GradientBoostingRegressor(n_estimators=TREES, learning_rate=RATE, max_depth=depth)
        tree = DecisionTreeRegressor(max_depth=depth)
        return tree if method == "tree" else BaggingRegressor(tree, TREES, random_state=0)

    def peer() -> np.ndarray:
        pairs = [(depth, i) for depth in range(1, DEPTHS + 1) for i in range(sets)]
        return np.array(
            [model(depth).fit(x[i, :, None], y[i]).predict(queries[:, None]) for depth, i in pairs]
        )

    def agree(ours: np.ndarray, theirs: np.ndarray) -> bool:
        # The two sides draw different bootstrap samples.
        return bool(np.abs(ours.ravel() - theirs.ravel()).mean() < (0.1 if method == "bagging" else 1e-3))

    return Race(partial(refit, x, y, queries, method, DEPTHS, TREES, RATE), {"scikit-learn": peer}, agree)


def bagged_lines(n: int, out_of_bag: bool = False) -> Race:
    """No peer library has this, so the other side is the same sums as matrix products."""
    (x, y), queries, bandwidth = wave(n), np.linspace(-3, 3, 200), 0.3

    def ours() -> Any:
        bag = fit_local_regression(x, y, bandwidth, 100)
        return bag.out_of_bag_error() if out_of_bag else bag.curves(queries)

    def by_products() -> Any:
        rng, u = np.random.default_rng(0), x[:, None] - (x if out_of_bag else queries)
        counts = np.array([np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(100)], np.float64)
        w = np.exp(-0.5 * (u / bandwidth) ** 2)
        W, S_x, S_xx, S_y, S_xy = (counts @ (w * term) for term in (1, u, u * u, y[:, None], u * y[:, None]))
        curves = (S_xx * S_y - S_x * S_xy) / (W * S_xx - S_x**2)
        return np.mean((curves.mean(axis=0, where=counts == 0) - y) ** 2) if out_of_bag else curves

    return Race(ours, {"NumPy": by_products}, np.allclose)


def weighted_vote(n: int) -> Race:
    rng = np.random.default_rng(0)
    ballots, weights = rng.integers(10, size=n), rng.random(n)
    return Race(
        lambda: plurality(tally(ballots, 10, weights)),
        {"scikit-learn": lambda: weighted_mode(ballots, weights)[0][0]},
        np.array_equal,
    )


def forest_vote(n: int) -> Race:
    probabilities = np.random.default_rng(0).dirichlet([1, 2, 3], n)
    peers = {"SciPy": lambda: mode(probabilities.argmax(axis=1)).count / n}
    return Race(lambda: hard_vote(probabilities).max(), peers, np.allclose)


def blend(n: int) -> Race:
    y, a, b = np.random.default_rng(0).normal(size=(3, n))
    peers = {"NumPy": lambda: (gaps := a - b) @ (y - b) / (gaps @ gaps)}
    return Race(partial(best_weight, y, a, b), peers, np.allclose)


def vote(n: int) -> Race:
    """An error of 0.3 and a correlation of 0.2."""
    peer = partial(betabinom.sf, n // 2, n, 1.2, 2.8)
    return Race(partial(majority_error, n, 0.3, 0.2), {"SciPy": peer}, lambda a, b: bool(np.isclose(a, b)))


def stack(n: int, d: int) -> Race:
    plane, y = cloud("moons", n + 2000, 0.6)
    table = np.column_stack([plane, np.random.default_rng(1).normal(size=(len(y), d - 2))])
    (X, queries), y = np.split(table, [n]), y[:n]
    learners = [linear_learner, neighbor_learner(15), tree_learner(4)]
    bases = [
        ("linear", make_pipeline(StandardScaler(), LogisticRegression())),
        ("neighbors", make_pipeline(StandardScaler(), KNeighborsClassifier(15))),
        ("tree", DecisionTreeClassifier(max_depth=4)),
    ]
    peer = StackingClassifier(bases, cv=list(stacking_folds(y, 5)))
    return Race(
        lambda: fit_stack(X, y, learners).predict(queries),
        {"scikit-learn": lambda: peer.fit(X, y).predict(queries)},
        lambda ours, theirs: bool(np.mean(ours == theirs) > 0.99),
    )


WORKLOADS = [
    *(
        Workload(f"Refits of {method}, {sets} × {n:,} rows", 2, partial(refits, method, sets, n))
        for method in ("tree", "bagging", "boosting")
        for sets, n in ((10, 50), (1, 10_000))
    ),
    *sized("Bagged local regression, {:,} rows", bagged_lines, 200, 20_000),
    *sized(
        "Bagged local regression, out of bag, {:,} rows", partial(bagged_lines, out_of_bag=True), 200, 2000
    ),
    *sized("Weighted vote of {:,}", weighted_vote, 25, 100_000),
    *sized("Hard vote of {:,} trees", forest_vote, 100, 100_000),
    *sized("Best weight of two models, {:,} rows", blend, 100, 100_000),
    Workload("Majority error, 51 correlated voters", 2, partial(vote, 51)),
    Workload("Majority error, 100,001 correlated voters", 2, partial(vote, 100_001)),
    Workload("Stacking of three, 300×2", 2, partial(stack, 300, 2)),
    Workload("Stacking of three, 5,000×20", 2, partial(stack, 5000, 20)),
]
