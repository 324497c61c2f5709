"""Fitting a scaler and transforming with it, beside scikit-learn's."""

from functools import partial

import numpy as np
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from benchmarks.workload import Race, Workload
from engine.scaling import SCALERS

PEERS = {"z_score": ("Z-score", StandardScaler), "min_max": ("Min-max scaling", MinMaxScaler)}


def scaling(method: str, n: int, d: int) -> Race:
    X = np.random.default_rng(0).normal(50, 10, (n, d))
    peers = {"scikit-learn": lambda: PEERS[method][1]().fit_transform(X)}
    return Race(lambda: SCALERS[method](X).transform(X), peers, np.allclose)


WORKLOADS = [
    Workload(f"{title}, {n:,}×{d:,}", 2, partial(scaling, method, n, d))
    for method, (title, _) in PEERS.items()
    for n, d in [(1_000, 2), (100_000, 20), (1_000_000, 1), (200, 10_000)]
]
