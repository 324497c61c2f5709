"""The distance formulas on one pair of vectors, beside SciPy."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from scipy.spatial import distance

from benchmarks.workload import Race, Workload
from engine.arrays import Matrix
from engine.distances import cosine_distance, cosine_similarity, euclidean, mahalanobis, minkowski
from engine.divergence import kl_divergence

Formula = Callable[..., Any]


def uniform(length: int) -> Matrix:
    return np.random.default_rng(0).random((2, length))


def nearly_parallel(length: int) -> Matrix:
    return 100 + uniform(length)


def sparse(length: int) -> Matrix:
    """Half of the first vector is zeros, at random places."""
    x, z = uniform(length)
    return np.array([np.where(x < 0.5, 0, x), z])


def of_order(p: float) -> tuple[Formula, Formula]:
    return partial(minkowski, p=p), partial(distance.minkowski, p=p)


KL = kl_divergence, partial(stats.entropy, base=2)
FORMULAS: dict[str, tuple[Callable[[int], Matrix], Formula, Formula]] = {
    "Euclidean distance": (uniform, euclidean, distance.euclidean),
    "Manhattan distance": (uniform, lambda x, z: minkowski(x, z, 1), distance.cityblock),
    "Minkowski distance, p = 1.5": (uniform, *of_order(1.5)),
    "Minkowski distance, p = 3": (uniform, *of_order(3)),
    "Minkowski distance, p = ∞": (uniform, *of_order(np.inf)),
    "Cosine similarity": (uniform, cosine_similarity, lambda x, z: 1 - distance.cosine(x, z)),
    "Cosine distance": (uniform, cosine_distance, distance.cosine),
    "Cosine distance, small angle": (nearly_parallel, cosine_distance, distance.cosine),
    "KL divergence": (uniform, *KL),
    "KL divergence, many zeros": (sparse, *KL),
}


def beside(ours: Formula, peer: Formula, *arguments: Any) -> Race:
    peers: dict[str, Callable[[], Any]] = {"SciPy": partial(peer, *arguments)}
    return Race(partial(ours, *arguments), peers, lambda a, b: bool(np.isclose(a, b, atol=0)))


def race(name: str, length: int) -> Race:
    draw, ours, peer = FORMULAS[name]
    return beside(ours, peer, *draw(length))


def with_covariance(length: int) -> Race:
    """SciPy takes the inverse of the covariance, so inverting is part of its time."""
    S = np.cov(np.random.default_rng(1).normal(size=(length, 2 * length)))
    return beside(
        mahalanobis, lambda x, z, S: distance.mahalanobis(x, z, np.linalg.inv(S)), *uniform(length), S
    )


WORKLOADS = [
    *(
        Workload(f"{name}, {length:,} entries", 2, partial(race, name, length))
        for name in FORMULAS
        for length in (10, 100_000)
    ),
    *(Workload(f"Mahalanobis distance, {d} entries", 2, partial(with_covariance, d)) for d in (10, 500)),
]
