"""Building graphs, walking them and cutting them, beside scikit-learn, SciPy and NumPy.

The peers that are a line of SciPy or NumPy take the graph on trust, while ours check it first.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csgraph
from scipy.sparse.linalg import eigsh
from sklearn import metrics, neighbors, preprocessing

from benchmarks.workload import Race, Workload
from engine import clustering
from engine.arrays import Indices, Matrix
from engine.data.points import cloud

SIGMA, NEIGHBORS = 0.5, 10


def points(n: int) -> Matrix:
    return cloud("xor", n, 0)[0]


def sparse_graph(n: int) -> Any:
    return clustering.knn_graph(points(n), NEIGHBORS, SIGMA)


def dense_graph(n: int) -> Matrix:
    return clustering.gaussian_graph(points(n), SIGMA)


def same_entries(ours: Any, theirs: Any) -> bool:
    return bool(abs(ours - theirs).max() < 1e-12)


def gaussian(n: int) -> Race:
    X = points(n)
    peers = {"scikit-learn": lambda: metrics.pairwise.rbf_kernel(X, gamma=0.5 / SIGMA**2)}
    return Race(lambda: clustering.gaussian_kernel(X, SIGMA), peers, same_entries)


def nearest_neighbors(n: int) -> Race:
    X = points(n)

    def peer() -> Any:
        directed = neighbors.kneighbors_graph(X, NEIGHBORS, n_jobs=2 if n > 10_000 else 1)
        return directed.maximum(directed.T)

    return Race(lambda: clustering.knn_graph(X, NEIGHBORS), {"scikit-learn": peer}, same_entries)


def components(n: int) -> Race:
    W = clustering.knn_graph(points(n), 4)
    peers: dict[str, Callable[[], Any]] = {
        "SciPy": lambda: csgraph.connected_components(W, directed=False)[1],
        "SciPy (strong)": lambda: csgraph.connected_components(W, connection="strong")[1],
    }
    return Race(lambda: clustering.components(W), peers, lambda a, b: metrics.rand_score(a, b) == 1)


def degrees(n: int) -> Race:
    W = sparse_graph(n)
    return Race(lambda: clustering.degrees(W), {"SciPy": lambda: W.sum(axis=1)}, np.allclose)


def laplacian(graph: Callable[[int], Any], n: int) -> Race:
    W = graph(n)
    peers = {"SciPy": lambda: csgraph.laplacian(W, normed=True)}
    return Race(lambda: clustering.laplacian(W, "symmetric"), peers, same_entries)


def quadratic_form(n: int) -> Race:
    W, f = sparse_graph(n), points(n)[:, 0].copy()
    peers = {"SciPy": lambda: f @ (W.sum(axis=1) * f - W @ f)}
    return Race(lambda: clustering.quadratic_form(W, f), peers, np.allclose)


def normalized_cut(n: int) -> Race:
    X, W = points(n), sparse_graph(n)
    labels = clustering.fit_kmeans(X, X[:8]).labels

    def peer() -> float:
        edges = W.tocoo()
        inside, outside = labels[edges.row], labels[edges.col]
        return np.sum(np.bincount(inside, edges.data * (inside != outside)) / np.bincount(inside, edges.data))

    return Race(lambda: clustering.normalized_cut(W, labels), {"SciPy": peer}, np.allclose)


def exact_split(n: int) -> Race:
    W = dense_graph(n)

    def peer() -> float:
        sides, d = (np.arange(2, 2**n, 2) >> np.arange(n)[:, None] & 1).astype(float), W.sum(axis=1)
        volumes = d @ sides
        cuts = volumes - np.einsum("is,is->s", sides, W @ sides)
        return (cuts / volumes + cuts / (d.sum() - volumes)).min()

    return Race(lambda: clustering.exact_split(W, "normalized_cut").value, {"NumPy": peer}, np.allclose)


def relaxed_split(n: int) -> Race:
    W = sparse_graph(n)

    def peer() -> Indices:
        values, vectors = eigsh(csgraph.laplacian(W, normed=True).tocsc(), 2, sigma=-1e-6, rng=0)
        return vectors[:, values.argmax()] > 0

    return Race(
        lambda: clustering.relaxed_split(W, "normalized_cut").split.labels,
        {"SciPy": peer},
        lambda a, b: metrics.rand_score(a, b) == 1,
    )


def whole_spectrum(n: int) -> Race:
    W = dense_graph(n)
    peers = {"SciPy": lambda: eigh(csgraph.laplacian(W), driver="evd")[0]}
    return Race(lambda: clustering.spectrum(W).values, peers, np.allclose)


def unit_rows(n: int) -> Race:
    U = np.random.default_rng(0).normal(size=(n, 8))
    peers = {"scikit-learn": lambda: preprocessing.normalize(U)}
    return Race(lambda: clustering.normalize_rows(U), peers, np.allclose)


SPARSE, DENSE = (1_000, 50_000), (300, 3_000)
ROWS: list[tuple[str, float, Callable[[int], Race], tuple[int, int]]] = [
    ("Gaussian affinities", 2, gaussian, DENSE),
    ("k-NN graph", 2, nearest_neighbors, SPARSE),
    ("Connected components", 2, components, SPARSE),
    ("Degrees", 2, degrees, SPARSE),
    ("Sparse Laplacian", 2, partial(laplacian, sparse_graph), SPARSE),
    ("Dense Laplacian", 2, partial(laplacian, dense_graph), DENSE),
    ("Quadratic form", 2, quadratic_form, SPARSE),
    ("Normalized cut", 2, normalized_cut, SPARSE),
    ("Exact split", 2, exact_split, (8, clustering.MAX_EXACT_NODES)),
    ("Relaxed split", 2, relaxed_split, (1_000, 20_000)),
    # Both sides sit in the same LAPACK call.
    ("Whole spectrum", 1, whole_spectrum, (12, 500)),
    ("Unit rows", 2, unit_rows, (1_000, 100_000)),
]
WORKLOADS = [
    Workload(f"{name}, n = {n:,}", target, partial(race, n))
    for name, target, race, sizes in ROWS
    for n in sizes
]
