"""Pairwise products, low-rank factors and leaf encodings, beside scikit-learn and SciPy."""

from functools import partial

import numpy as np
from scipy import linalg
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures

from benchmarks.workload import Race, Workload
from engine.crosses import factorize, leaf_encoding, with_crosses
from engine.ensembles.boosting import fit_boosting

TREES, RANK = 20, 3


def table(n: int, d: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(n, d))


def products(n: int, d: int) -> Race:
    X = table(n, d)
    peer = PolynomialFeatures(interaction_only=True, include_bias=False, order="F")
    return Race(lambda: with_crosses(X), {"scikit-learn": lambda: peer.fit_transform(X)}, np.array_equal)


def factors(n: int, d: int) -> Race:
    W = table(n, d)

    def peer() -> tuple[np.ndarray, np.ndarray]:
        left, strengths, right = linalg.svd(W, full_matrices=False)
        return left[:, :RANK] * strengths[:RANK], right[:RANK].T

    return Race(
        lambda: factorize(W, RANK), {"SciPy": peer}, lambda a, b: np.allclose(a[0] @ a[1].T, b[0] @ b[1].T)
    )


def leaves(n: int, d: int) -> Race:
    """Each side encodes with its own trees, of the same number and depth, fitted beforehand."""
    X = table(n, d)
    few, y = X[:1000], X[:1000, 0] * X[:1000, 1]
    model = fit_boosting(few, y, n_rounds=TREES, max_depth=3)
    trees = [model.as_tree(m) for m in range(TREES)]
    peer = GradientBoostingRegressor(n_estimators=TREES, max_depth=3).fit(few, y)
    encoder = OneHotEncoder().fit(peer.apply(few))
    return Race(
        lambda: leaf_encoding(trees, X),
        {"scikit-learn": lambda: encoder.transform(peer.apply(X))},
        lambda a, b: a.nnz == b.nnz,
    )


SMALL, LARGE = (1_000, 5), (100_000, 20)
WORKLOADS = [
    Workload(f"{name}, {n:,}×{d}", target, partial(race, n, d))
    for name, race, target, sizes in (
        ("Pairwise crosses", products, 2, [SMALL, LARGE]),
        # On a small table both sides spend their time in LAPACK's SVD.
        ("Low-rank factors", factors, 1, [SMALL]),
        ("Low-rank factors", factors, 2, [LARGE]),
        ("Leaf encoding", leaves, 2, [SMALL, LARGE]),
    )
    for n, d in sizes
]
