"""Linear models beside scikit-learn's and SciPy's."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import lstsq
from scipy.special import expit
from sklearn import linear_model as peer
from sklearn import metrics
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from benchmarks.workload import Race, Workload
from engine import linear
from engine.data.points import cloud

SMALL, LARGE, WIDE = (1_000, 2), (100_000, 20), (100, 200)
# By default scikit-learn's lasso stops at a few correct digits. This gives the seven that are compared.
CONVERGED: dict[str, Any] = {"tol": 1e-9, "max_iter": 100_000}
STEPS, RATE, PENALTY = 100, 0.01, 0.05
AXIS = np.linspace(-3, 3, 200)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)


def table(n: int, d: int, shared: float = 0.3) -> tuple[np.ndarray, np.ndarray]:
    """Correlated columns, of which at most ten matter, and a noisy target."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d)) + shared * rng.normal(size=(n, 1))
    return X, X[:, :10] @ np.resize([1.0, -0.7, 0.4], min(d, 10)) + rng.normal(size=n)


def close(tolerance: float) -> Callable[[Any, Any], bool]:
    return lambda ours, theirs: np.allclose(ours, theirs, rtol=tolerance, atol=tolerance)


def least_squares(n: int, d: int, shared: float = 0.3) -> Race:
    X, y = table(n, d, shared)
    peers = {
        "scikit-learn": lambda: peer.LinearRegression().fit(X, y).coef_,
        "SciPy": lambda: lstsq(X - X.mean(axis=0), y - y.mean(), 1e-10, lapack_driver="gelsy")[0],
    }
    return Race(lambda: linear.fit_least_squares(X, y).weights, peers, close(1e-7))


def ridge(n: int, d: int) -> Race:
    X, y = table(n, d)
    peers = {"scikit-learn": lambda: peer.Ridge(1.0).fit(X, y).coef_}
    return Race(lambda: linear.fit_ridge(X, y, 1.0).weights, peers, close(1e-8))


def ridge_path(n: int, d: int) -> Race:
    (X, y), penalties = table(n, d), np.geomspace(0.01, 1e5, 50)
    # One copy of the target for each penalty lets scikit-learn share its factorization too.
    targets = np.tile(y[:, None], len(penalties))
    peers = {"scikit-learn": lambda: peer.Ridge(penalties).fit(X, targets).coef_}
    return Race(lambda: linear.ridge_path(X, y, penalties).weights, peers, close(1e-8))


def lasso(n: int, d: int) -> Race:
    X, y = table(n, d)
    peers = {
        "scikit-learn": lambda: peer.Lasso(0.05, **CONVERGED).fit(X, y).coef_,
        "scikit-learn (Gram)": lambda: peer.Lasso(0.05, precompute=True, **CONVERGED).fit(X, y).coef_,
    }
    return Race(lambda: linear.fit_lasso(X, y, 0.05).weights, peers, close(1e-7))


def lasso_path(n: int, d: int) -> Race:
    (X, y), penalties = table(n, d), np.geomspace(1, 0.02, 50)

    def theirs() -> np.ndarray:
        return peer.lasso_path(X - X.mean(axis=0), y - y.mean(), alphas=penalties, **CONVERGED)[1].T

    peers = {"scikit-learn": theirs}
    return Race(lambda: linear.lasso_path(X, y, penalties).weights, peers, close(1e-7))


def polynomial_features(n: int, d: int) -> Race:
    X, _ = table(n, d)
    peers = {"scikit-learn": lambda: PolynomialFeatures(3, include_bias=False, order="F").fit_transform(X)}
    return Race(lambda: linear.polynomial_features(X, 3), peers, close(1e-12))


def polynomial_fit(n: int, d: int) -> Race:
    X, y = table(n, d)
    terms = PolynomialFeatures(9, include_bias=False)

    def theirs() -> np.ndarray:
        model = peer.LinearRegression(tol=1e-14).fit(terms.fit_transform(X), y)
        return model.predict(terms.transform(AXIS[:, None]))

    return Race(lambda: linear.fit_polynomial(X, y, 9).predict(AXIS), {"scikit-learn": theirs}, close(1e-6))


def logistic(n: int, d: int) -> Race:
    X, target = table(n, d)
    y = (target > 0).astype(np.int64)

    def theirs(solver: str) -> np.ndarray:
        return peer.LogisticRegression(solver=solver).fit(X, y).coef_[0]

    peers = {f"scikit-learn ({name})": partial(theirs, name) for name in ("lbfgs", "newton-cholesky")}
    return Race(lambda: linear.fit_logistic(X, y, 1.0).weights, dict(peers), close(1e-2))


def svm(name: str, n: int, d: int) -> Race:
    """A fit, then predictions on a 200×200 grid or on 1,000 held-out rows, at equal tolerance."""
    if d == 2:
        (X, y), queries = cloud("moons", n, 0.5), GRID
    else:
        rows, target = table(n + 1_000, d)
        X, y, queries = rows[:n], (target[:n] > 0).astype(np.int64), rows[n:]
    kernel = linear.Kernel(name, gamma=1 / d)
    theirs = SVC(kernel=name.replace("polynomial", "poly"), gamma=1 / d, coef0=1)
    return Race(
        lambda: linear.fit_svm(X, y, 1.0, kernel, tolerance=theirs.tol).predict(queries),
        {"scikit-learn": lambda: theirs.fit(X, y).predict(queries)},
        lambda a, b: np.mean(a == b) > 0.995,
    )


def descent(model: str, n: int, d: int) -> Race:
    """The weights and the loss at every step. No library offers those, so the peer is a loop of NumPy."""
    X, y = table(n, d)
    labels = (y > 0).astype(np.int64)
    ours = {
        "squared": partial(linear.least_squares_steps, X, y, RATE, STEPS),
        "logistic": partial(linear.logistic_steps, X, labels, RATE, 0.0, STEPS),
        "lasso": partial(linear.lasso_steps, X, y, PENALTY, RATE, STEPS),
    }[model]

    def theirs() -> list[tuple[np.ndarray, float]]:
        A, target = (X - X.mean(axis=0), y - y.mean()) if model == "lasso" else (linear.with_ones(X), y)
        w, states = np.zeros(A.shape[1]), []
        for _ in range(STEPS + 1):
            score = A @ w
            if model == "logistic":
                error, loss = expit(score) - labels, (np.log1p(np.exp(score)).sum() - labels @ score) / n
            else:
                error = score - target
                loss = error @ error / (2 * n) + (PENALTY * abs(w).sum() if model == "lasso" else 0)
            states.append((w, loss))
            w = w - RATE / n * (error @ A)
            if model == "lasso":
                w = w - w.clip(-RATE * PENALTY, RATE * PENALTY)
        return states

    return Race(
        lambda: list(ours()),
        {"NumPy": theirs},
        lambda a, b: np.allclose([[*s.weights, s.loss] for s in a], [[*w[:d], loss] for w, loss in b]),
    )


def probabilities(n: int, d: int) -> Race:
    X, target = table(n, d)
    ours, theirs = linear.fit_logistic(X, target > 0, 1.0), peer.LogisticRegression().fit(X, target > 0)
    return Race(
        lambda: ours.probability(X), {"scikit-learn": lambda: theirs.predict_proba(X)[:, 1]}, close(1e-2)
    )


def log_loss(n: int, d: int) -> Race:
    X, target = table(n, d)
    y, p = (target > 0).astype(np.int64), expit(X[:, 0])
    return Race(lambda: linear.log_loss(y, p), {"scikit-learn": lambda: metrics.log_loss(y, p)}, close(1e-9))


def rss_surface(n: int, d: int) -> Race:
    X, y = table(n, d)

    def theirs() -> np.ndarray:
        moments, (u, v) = np.cov(X.T, y, ddof=0) * n, GRID.T
        corners = np.stack([u, v, -np.ones(len(u))])
        return np.einsum("ig,ig->g", corners, moments @ corners).reshape(len(AXIS), -1)

    return Race(lambda: linear.rss_surface(X, y, AXIS, AXIS), {"NumPy": theirs}, close(1e-9))


def stable_rate(n: int, d: int) -> Race:
    X, _ = table(n, d)
    peers = {"NumPy": lambda: 2 * n / np.linalg.eigvalsh(X.T @ X)[-1]}
    return Race(lambda: linear.largest_stable_rate(X), peers, close(1e-9))


def kernel_matrix(name: str, n: int, d: int) -> Race:
    X, _ = table(n, d)
    peers = {"scikit-learn": lambda: metrics.pairwise_kernels(X, metric=name, gamma=1 / d)}
    return Race(lambda: linear.Kernel(name, 1 / d).matrix(X, X), peers, close(1e-9))


def decision_grid(n: int, d: int) -> Race:
    X, y = cloud("moons", n, 0.5)
    ours, theirs = linear.fit_svm(X, y, 1.0, "rbf"), SVC(gamma=1, tol=1e-6).fit(X, y)
    peers = {"scikit-learn": lambda: theirs.decision_function(GRID)}
    return Race(lambda: ours.decision_grid(AXIS, AXIS).ravel(), peers, close(1e-3))


# A target of 1 marks the rows where both sides spend their time in the same BLAS or LAPACK call.
ROWS: list[tuple[str, float, Callable[..., Race], list[tuple[int, int]]]] = [
    ("Least squares", 1, least_squares, [SMALL]),
    ("Least squares", 2, least_squares, [LARGE, WIDE]),
    ("Least squares, nearly collinear", 1, partial(least_squares, shared=1e4), [LARGE]),
    ("Ridge", 2, ridge, [SMALL, LARGE, WIDE]),
    ("Ridge path of 50", 2, ridge_path, [SMALL, LARGE]),
    ("Lasso", 2, lasso, [SMALL, LARGE, WIDE]),
    ("Lasso path of 50", 2, lasso_path, [SMALL, LARGE, WIDE]),
    ("Cubic features", 2, polynomial_features, [SMALL, (100_000, 5)]),
    ("Polynomial of degree 9", 2, polynomial_fit, [(1_000, 1), (100_000, 1)]),
    ("Logistic regression", 2, logistic, [SMALL, LARGE]),
    ("Logistic probabilities", 2, probabilities, [SMALL]),
    ("Logistic probabilities", 1, probabilities, [LARGE]),
    ("Log loss", 2, log_loss, [(1_000, 1), (1_000_000, 1)]),
    *(
        (f"Descent of {STEPS} steps, {model}", 2, partial(descent, model), [SMALL, LARGE])
        for model in ("squared", "logistic", "lasso")
    ),
    ("RSS on a 200×200 grid", 2, rss_surface, [SMALL, (100_000, 2)]),
    ("Largest stable rate", 1, stable_rate, [SMALL, LARGE]),
    *(
        (f"Kernel matrix, {name}", 2, partial(kernel_matrix, name), [(300, 2), (3_000, 20)])
        for name in ("polynomial", "rbf")
    ),
    ("SVM, rbf, on a 200×200 grid", 2, decision_grid, [(100, 2), (3_000, 2)]),
    *(
        (f"SVM, {name}", 2, partial(svm, name), [SMALL, (5_000, 20)])
        for name in ("linear", "polynomial", "rbf")
    ),
]

WORKLOADS = [
    Workload(f"{name}, {n:,}×{d}", target, partial(prepare, n, d))
    for name, target, prepare, sizes in ROWS
    for n, d in sizes
]
