"""Filter scores and forward selection, beside scikit-learn's and SciPy's."""

from functools import partial
from itertools import islice

import numpy as np
from scipy.stats import chi2_contingency, pearsonr
from sklearn.feature_selection import SequentialFeatureSelector, r_regression
from sklearn.linear_model import LinearRegression

from benchmarks.workload import Race, Workload
from engine.arrays import Vector
from engine.selection.experiments import filtered_scores, noise_table, planted_table
from engine.selection.filters import chi_squared, correlations, filter_ranking, pearson
from engine.selection.wrappers import forward_steps
from engine.validation import k_fold


def correlating(n: int, d: int) -> Race:
    X, y = noise_table(n, d)
    return Race(lambda: correlations(X, y), {"scikit-learn": lambda: r_regression(X, y)}, np.allclose)


def one_correlation(n: int, _: int) -> Race:
    X, y = noise_table(n, 1)
    x = X[:, 0]
    peers = {"SciPy": lambda: pearsonr(x, y).statistic, "NumPy": lambda: np.corrcoef(x, y)[0, 1]}
    return Race(lambda: pearson(x, y), peers, np.allclose)


def ranking(n: int, d: int) -> Race:
    X, y = noise_table(n, d)
    peers = {"scikit-learn": lambda: np.argsort(-np.abs(r_regression(X, y)))}
    return Race(lambda: filter_ranking(X, y), peers, np.array_equal)


def filtering(n: int, d: int) -> Race:
    """The peer too ranks the features once in each fold, and then fits a model for each number of them."""
    (X, y), folds = planted_table(2, d - 5, n=n), k_fold(n, 5)

    def peer() -> Vector:
        errors = np.zeros(10)
        for train, test in folds:
            best = X[:, np.argsort(-np.abs(r_regression(X[train], y[train])))[:10]]
            for k in range(1, 11):
                model = LinearRegression().fit(best[train, :k], y[train])
                errors[k - 1] += np.mean((model.predict(best[test, :k]) - y[test]) ** 2) / len(folds)
        return 1 - errors / y.var()

    return Race(lambda: filtered_scores(X, y, folds, 10, leak=False), {"scikit-learn": peer}, np.allclose)


def counting(rows: int, columns: int) -> Race:
    counts = np.random.default_rng(0).integers(1, 50, (rows, columns))
    peers = {"SciPy": lambda: chi2_contingency(counts, correction=False).statistic}
    return Race(lambda: chi_squared(counts), peers, np.allclose)


def forward(n: int, d: int) -> Race:
    (X, y), folds = planted_table(2, d - 5, n=n), list(k_fold(n, 5))
    peer = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=3, cv=folds, scoring="neg_mean_squared_error"
    )
    return Race(
        lambda: sorted(next(islice(forward_steps(X, y, folds), 2, None)).chosen),
        {"scikit-learn": lambda: peer.fit(X, y).get_support(indices=True)},
        np.array_equal,
    )


WORKLOADS = [
    Workload(f"{title}, {n:,}×{d:,}", 2, partial(race, n, d))
    for title, race, sizes in [
        ("Correlation filter", correlating, [(300, 10), (100_000, 20), (50, 3_000)]),
        ("Pearson's r", one_correlation, [(300, 1), (1_000_000, 1)]),
        ("Filter ranking", ranking, [(300, 10), (100_000, 20)]),
        ("Cross-validated filter to 10", filtering, [(300, 10), (20_000, 20), (50, 3_000)]),
        ("Chi-squared", counting, [(2, 2), (1_000, 20)]),
        ("Forward selection of 3", forward, [(300, 10), (20_000, 20)]),
    ]
    for n, d in sizes
]
