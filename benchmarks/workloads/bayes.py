"""Naive Bayes, fitted and then asked for predictions, beside scikit-learn."""

import numpy as np
from scipy.stats import norm
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import OrdinalEncoder

from benchmarks.workload import Race, Workload
from engine.bayes import fit_naive_bayes, gaussian_density

PEERS = {"gaussian": GaussianNB, "categorical": CategoricalNB, "multinomial": MultinomialNB}


def labeled_table(kind: str, n: int, d: int, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    labels = rng.integers(0, n_classes, n)
    centers = rng.uniform(0.2, 0.8, (n_classes, d))[labels]
    table = rng.normal(centers, 0.3) if kind == "gaussian" else rng.binomial(4, centers)
    return table.astype(float) if kind == "multinomial" else table, labels


def same_classes(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return bool(np.mean(ours == theirs) > 0.9999)


def race(kind: str, n: int, d: int, m: int, n_classes: int) -> Race:
    table, labels = labeled_table(kind, n + m, d, n_classes)
    X, y, queries = table[:n], labels[:n], table[n:]
    return Race(
        lambda: fit_naive_bayes(X, y, kind, ddof=0).predict(queries),
        {"scikit-learn": lambda: PEERS[kind]().fit(X, y).predict(queries)},
        same_classes,
    )


def posteriors(n: int, d: int) -> Race:
    X, y = labeled_table("gaussian", n, d, 3)
    ours, peer = fit_naive_bayes(X, y, ddof=0), GaussianNB(var_smoothing=0).fit(X, y)
    return Race(lambda: ours.posterior(X), {"scikit-learn": lambda: peer.predict_proba(X)}, np.allclose)


def mixed(n: int, d: int) -> Race:
    """Half text and half numbers. The peer adds up two models, and counts their prior once."""
    (codes, y), numbers = (
        labeled_table("categorical", n, d // 2, 3),
        labeled_table("gaussian", n, d // 2, 3)[0],
    )
    X = np.hstack([np.array([f"level {i}" for i in range(5)], object)[codes], numbers.astype(object)])

    def peer() -> np.ndarray:
        encoder, model = OrdinalEncoder().fit(X[:, : d // 2]), GaussianNB().fit(X[:, d // 2 :], y)
        by_text = CategoricalNB(fit_prior=False).fit(encoder.transform(X[:, : d // 2]), y)
        scores = by_text.predict_joint_log_proba(encoder.transform(X[:, : d // 2]))
        return (scores + model.predict_joint_log_proba(X[:, d // 2 :])).argmax(axis=1)

    return Race(lambda: fit_naive_bayes(X, y, ddof=0).predict(X), {"scikit-learn": peer}, same_classes)


def densities(n: int) -> Race:
    x = np.random.default_rng(0).normal(size=n)
    return Race(lambda: gaussian_density(x, 1, 4), {"SciPy": lambda: norm.pdf(x, 1, 2)}, np.allclose)


WORKLOADS = [
    Workload("Gaussian naive Bayes, demo", 2, lambda: race("gaussian", 1000, 2, 40_000, 3)),
    Workload("Gaussian naive Bayes, large", 2, lambda: race("gaussian", 100_000, 20, 100_000, 3)),
    Workload("Gaussian naive Bayes, large, 50 classes", 2, lambda: race("gaussian", 100_000, 20, 20_000, 50)),
    Workload("Categorical naive Bayes, small", 2, lambda: race("categorical", 1000, 6, 1000, 2)),
    Workload("Categorical naive Bayes, large", 2, lambda: race("categorical", 100_000, 20, 100_000, 3)),
    Workload("Multinomial naive Bayes, small", 2, lambda: race("multinomial", 1000, 20, 1000, 2)),
    Workload("Multinomial naive Bayes, large", 2, lambda: race("multinomial", 100_000, 20, 100_000, 3)),
    Workload("Multinomial naive Bayes, 2,000×2,000", 2, lambda: race("multinomial", 2000, 2000, 2000, 20)),
    Workload("Naive Bayes on text and numbers, 1,000×6", 2, lambda: mixed(1000, 6)),
    Workload("Naive Bayes on text and numbers, 50,000×20", 2, lambda: mixed(50_000, 20)),
    Workload("Naive Bayes posteriors, 1,000×2", 2, lambda: posteriors(1000, 2)),
    Workload("Naive Bayes posteriors, large", 2, lambda: posteriors(100_000, 20)),
    Workload("Gaussian density, 1,000", 2, lambda: densities(1000)),
    Workload("Gaussian density, 1,000,000", 2, lambda: densities(1_000_000)),
]
