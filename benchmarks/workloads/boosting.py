"""Gradient boosting beside XGBoost, LightGBM and scikit-learn: a fit, then predictions."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import xgboost
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from benchmarks.sizes import sized
from benchmarks.workload import Race, Workload
from engine.arrays import Matrix, Vector
from engine.data.points import cloud, wave_truth
from engine.ensembles.boosting import Booster, fit_boosting
from engine.pool import THREADS

RATE, L2 = 0.1, 1.0
HELD_OUT = 20_000


class Task(NamedTuple):
    X: Matrix
    y: Vector
    # Predicted inside the timed call.
    queries: Matrix
    # Predicted outside it, to check agreement.
    X_test: Matrix
    y_test: Vector


def plane(loss: str) -> Task:
    """1,000 points in the plane, and a 200×200 grid to predict."""
    X, y = cloud("moons", 1000 + HELD_OUT, 0.3)
    noise = np.random.default_rng(1).normal(0, 0.5, len(y))
    target = y.astype(np.float64) if loss == "logistic" else wave_truth(X[:, 0]) + X[:, 1] + noise
    axis = np.linspace(-3, 3, 200)
    grid = np.column_stack([coordinate.ravel() for coordinate in np.meshgrid(axis, axis)])
    return Task(X[:1000], target[:1000], grid, X[1000:], target[1000:])


def table(loss: str, n: int = 100_000, d: int = 20, kind: str = "normal") -> Task:
    """A noisy target with linear parts, a product and a wave, and 1,000 rows to predict."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n + HELD_OUT, d))
    if kind == "duplicates":
        X = np.round(X)
    linear = X[:, :10] @ np.linspace(0.8, 0.2, min(d, 10))
    signal = linear + X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + rng.normal(size=len(X))
    y = (signal > 0).astype(np.float64) if loss == "logistic" else signal
    if kind == "missing":
        X[rng.random(X.shape) < 0.1] = np.nan
    order = np.argsort(X[:n, 0]) if kind == "sorted" else np.arange(n)
    return Task(X[order], y[order], X[n : n + 1000], X[n:], y[n:])


def peer_models(loss: str, rounds: int, depth: int, share: float) -> dict[str, Callable[[], Any]]:
    """Each library set to grow the same trees: full depth, 255 bins, and no minimum leaf size."""
    classify, absolute = loss == "logistic", loss == "absolute"
    common = {"learning_rate": RATE, "max_depth": depth}
    sampling = {"subsample": share, "colsample_bytree": share}
    libraries: dict[str, Any] = {
        "n_estimators": rounds,
        "reg_lambda": L2,
        "n_jobs": THREADS,
        **common,
        **sampling,
    }
    models: dict[str, Callable[[], Any]] = {
        "XGBoost": partial(
            xgboost.XGBClassifier if classify else xgboost.XGBRegressor,
            objective="binary:logistic" if classify else f"reg:{loss}error",
            min_child_weight=0,
            **libraries,
        ),
        "LightGBM": partial(
            lightgbm.LGBMClassifier if classify else lightgbm.LGBMRegressor,
            objective="binary" if classify else "l1" if absolute else "l2",
            num_leaves=2**depth,
            min_child_samples=1,
            subsample_freq=int(share < 1),
            verbose=-1,
            **libraries,
        ),
    }
    if share == 1:  # scikit-learn's histogram booster cannot sample rows.
        models["scikit-learn"] = partial(
            HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor,
            loss="log_loss" if classify else f"{loss}_error",
            max_iter=rounds,
            max_leaf_nodes=None,
            min_samples_leaf=1,
            l2_regularization=L2,
            early_stopping=False,
            **common,
        )
    return models


def race(make: Callable[[str], Task], loss: str, depth: int, rounds: int = 100, share: float = 1.0) -> Race:
    task = make(loss)
    options = {"row_share": share, "feature_share": share, "allow_missing": np.isnan(task.X).any()}

    def used(model: Any) -> Any:
        model.predict(task.queries)
        return model

    def quality(model: Any) -> float:
        """Held-out accuracy, or R²."""
        predicted = model.predict(task.X_test)
        if loss == "logistic":
            return float(np.mean(predicted == task.y_test))
        return float(1 - np.mean((predicted - task.y_test) ** 2) / np.var(task.y_test))

    def run_peer(new_model: Callable[[], Any]) -> Any:
        return used(new_model().fit(task.X, task.y))

    return Race(
        ours=lambda: used(fit_boosting(task.X, task.y, loss, rounds, RATE, depth, L2, **options)),
        peers={name: partial(run_peer, new) for name, new in peer_models(loss, rounds, depth, share).items()},
        agree=lambda ours, theirs: abs(quality(ours) - quality(theirs)) <= 0.01,
    )


def rounded(n: int) -> Task:
    """With one decimal, every value has a bin of its own, and all libraries grow much the same trees."""
    task = table("squared", n)
    return task._replace(X=task.X.round(1))


def fitted(task: Task, depth: int = 3) -> tuple[Booster, dict[str, Any]]:
    peers = {name: new().fit(task.X, task.y) for name, new in peer_models("squared", 100, depth, 1).items()}
    return fit_boosting(task.X, task.y, "squared", 100, RATE, depth, L2), peers


def same_fit(y: Vector) -> Callable[[Matrix, Matrix], bool]:
    """The two agree if their R² is within a point, at every stage."""

    def agree(ours: Matrix, theirs: Matrix) -> bool:
        a, b = (np.mean((F - y) ** 2, axis=-1) for F in (ours, theirs))
        return np.allclose(a, b, rtol=0, atol=0.01 * np.var(y))

    return agree


def predictions(n: int, depth: int = 3) -> Race:
    (model, peers), (X, y, *_) = fitted(rounded(10_000), depth), rounded(n)
    calls: dict[str, Callable[[], Any]] = {name: partial(peer.predict, X) for name, peer in peers.items()}
    return Race(partial(model.predict, X), calls, same_fit(y))


def stages(n: int) -> Race:
    """Only scikit-learn goes through the stages in one pass."""
    (model, peers), (X, y, *_) = fitted(rounded(10_000)), rounded(n)
    staged = {"scikit-learn": lambda: np.array(list(peers["scikit-learn"].staged_predict(X)))}
    return Race(lambda: model.staged_scores(X)[1:], staged, same_fit(y))


def learning_curve(n: int) -> Race:
    (model, peers), (X, y, *_) = fitted(rounded(10_000)), rounded(n)

    def staged() -> list[float]:
        return [np.mean((y - F) ** 2) / 2 for F in peers["scikit-learn"].staged_predict(X)]

    return Race(
        lambda: model.staged_loss(X, y)[1:],
        {"scikit-learn": staged},
        partial(np.allclose, rtol=0, atol=0.01 * np.var(y) / 2),
    )


def pictures(side: int) -> Race:
    (model, peers), axis = fitted(plane("squared")), np.linspace(-2, 2, side)
    grid = np.column_stack([coordinate.ravel() for coordinate in np.meshgrid(axis, axis)])
    return Race(
        lambda: [picture.ravel() for picture in model.staged_grid(axis, axis)][1:],
        {"scikit-learn": lambda: list(peers["scikit-learn"].staged_predict(grid))},
        same_fit(wave_truth(grid[:, 0]) + grid[:, 1]),
    )


def large(name: str, loss: str = "logistic", rounds: int = 100, share: float = 1.0, **shape: Any) -> Workload:
    prepare = partial(race, partial(table, **shape), loss, 6, rounds, share)
    return Workload(f"Boosting of {rounds}, {name}, depth 6", 2, prepare, headline=name == "large")


WORKLOADS = [
    Workload("Boosting of 100, demo, depth 3", 3, partial(race, plane, "logistic", 3), headline=True),
    Workload("Boosting of 100, demo, squared loss", 3, partial(race, plane, "squared", 3)),
    Workload("Boosting of 100, demo, absolute loss", 3, partial(race, plane, "absolute", 3)),
    large("large"),
    large("large, squared loss", "squared"),
    large("60,000×20, absolute loss", "absolute", n=60_000),
    large("large, 80% of rows and features", share=0.8),
    large("large, a tenth missing", kind="missing"),
    large("large, few distinct values", kind="duplicates"),
    large("large, sorted rows", kind="sorted"),
    large("10,000×20", n=10_000),
    large("300,000×4", n=300_000, d=4, rounds=50),
    large("5,000×200", n=5000, d=200, rounds=30),
    *sized("Scores of 100 boosted trees, {:,}×20", predictions, 1000, 100_000),
    *sized("Scores of 100 boosted trees, {:,}×20, depth 6", partial(predictions, depth=6), 100_000),
    *sized("Scores after each of 100 boosted trees, {:,}×20", stages, 1000, 100_000),
    *sized("Loss after each of 100 boosted trees, {:,}×20", learning_curve, 1000, 100_000),
    *sized("Picture after each of 100 boosted trees, {0}×{0}", pictures, 30, 200),
]
