"""Neighbor search and the KNN models, beside pykdtree, faiss, SciPy and scikit-learn."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.neighbors import KDTree as SklearnTree
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.utils.extmath import weighted_mode

from benchmarks.workload import Race, Workload
from engine.arrays import Indices, Matrix
from engine.data.points import cloud
from engine.neighbors import fit_knn, fit_knn_regressor, nearest, vote
from engine.neighbors.kd_tree import NONE, SearchStep, build_kd_tree, points_visited, search_steps
from engine.pool import THREADS

Draw = Callable[[np.random.Generator, int, int], Matrix]


def normal(rng: np.random.Generator, n: int, d: int) -> Matrix:
    return rng.normal(size=(n, d))


def clusters(rng: np.random.Generator, n: int, d: int) -> Matrix:
    """Twenty blobs, one after another down the table."""
    centers = np.random.default_rng(1).uniform(-10, 10, (20, d))
    return centers[np.arange(n) * 20 // n] + rng.normal(size=(n, d))


def duplicates(rng: np.random.Generator, n: int, d: int) -> Matrix:
    return rng.integers(0, 6, (n, d)).astype(float)


def grid(X: Matrix) -> Matrix:
    axes = np.linspace(X.min(axis=0), X.max(axis=0), 200).T
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)


def by_faiss(X: Matrix, queries: Matrix, k: int, p: float) -> Indices:
    metric = faiss.METRIC_L2 if p == 2 else faiss.METRIC_L1
    return faiss.knn(queries.astype(np.float32), X.astype(np.float32), k, metric)[1]


SEARCHES: dict[str, Callable[[Matrix, Matrix, int, float], Any]] = {
    "pykdtree": lambda X, queries, k, p: KDTree(X).query(queries, k)[1],
    "SciPy": lambda X, queries, k, p: cKDTree(X).query(queries, k, p=p, workers=THREADS)[1],
    "faiss": by_faiss,
    "scikit-learn": lambda X, queries, k, p: (
        NearestNeighbors(n_neighbors=k, p=p).fit(X).kneighbors(queries)[1]
    ),
}


def search_race(X: Matrix, queries: Matrix, k: int, peers: list[str], p: float = 2) -> Race:
    def same_neighbors(ours: Indices, theirs: Indices) -> bool:
        """Peers order ties as they like and faiss rounds to float32, so compare how far the rows are."""
        a, b = (np.linalg.norm(X[rows] - queries[:, None], p, axis=2) for rows in (ours, theirs))
        return np.allclose(a, b, rtol=1e-4, atol=0)

    calls: dict[str, Callable[[], Any]] = {name: partial(SEARCHES[name], X, queries, k, p) for name in peers}
    return Race(lambda: nearest(X, queries, k, p)[1], calls, same_neighbors)


def drawn(draw: Draw, n: int, d: int, m: int | None, k: int, peers: list[str], p: float = 2) -> Race:
    """With no number of queries `m`, the table is searched against itself."""
    rng = np.random.default_rng(0)
    X = draw(rng, n, d)
    return search_race(X, X if m is None else draw(rng, m, d), k, peers, p)


def demo_search(p: float, peers: list[str]) -> Race:
    X, _ = cloud("moons", 1000)
    return search_race(X, grid(X), 15, peers, p)


def mostly_equal(ours: Any, theirs: Any) -> bool:
    """Tied votes go by another convention."""
    return bool(np.mean(ours == theirs) > 0.99)


def demo_classifier(shape: str) -> Race:
    """pykdtree has no classifier, so it is timed on the search alone, and its vote is taken afterwards."""
    X, y = cloud(shape, 1000)
    queries = grid(X)

    def agree(ours: Indices, theirs: Indices) -> bool:
        if theirs.ndim == 2:
            theirs = np.eye(y.max() + 1)[y[theirs]].sum(axis=1).argmax(axis=1)
        return mostly_equal(ours, theirs)

    peers = {
        "pykdtree": lambda: SEARCHES["pykdtree"](X, queries, 15, 2),
        "scikit-learn": lambda: KNeighborsClassifier(15).fit(X, y).predict(queries),
    }
    return Race(lambda: fit_knn(X, y, 15).predict(queries), peers, agree)


def weighted_model(n: int, d: int, m: int, n_classes: int | None) -> Race:
    rng = np.random.default_rng(0)
    X, queries = normal(rng, n, d), normal(rng, m, d)
    y = rng.integers(0, n_classes, n) if n_classes else rng.normal(size=n)
    fit, peer = (fit_knn, KNeighborsClassifier) if n_classes else (fit_knn_regressor, KNeighborsRegressor)
    return Race(
        lambda: fit(X, y, 15, weighted=True).predict(queries),
        {"scikit-learn": lambda: peer(15, weights="distance").fit(X, y).predict(queries)},
        np.allclose,
    )


def mahalanobis(n: int, d: int, m: int) -> Race:
    """The peers search a table that is whitened first, which is far faster than their own Mahalanobis."""
    rng = np.random.default_rng(0)
    mixing = np.eye(d) + 0.5
    X, queries, S = normal(rng, n, d) @ mixing, normal(rng, m, d) @ mixing, mixing @ mixing

    def whitened(peer: str) -> Indices:
        W = np.linalg.inv(np.linalg.cholesky(S)).T
        return SEARCHES[peer](X @ W, queries @ W, 15, 2)

    peer = "pykdtree" if d < 8 else "faiss"
    return Race(
        lambda: nearest(X, queries, 15, covariance=S)[1], {peer: lambda: whitened(peer)}, mostly_equal
    )


def leave_one_out(n: int, d: int) -> Race:
    rng = np.random.default_rng(0)
    X, y = normal(rng, n, d), rng.normal(size=n)

    def peer() -> Matrix:
        rows = NearestNeighbors(n_neighbors=30).fit(X).kneighbors()[1]
        return ((y[rows].cumsum(axis=1) / np.arange(1, 31) - y[:, None]) ** 2).mean(axis=0)

    return Race(lambda: fit_knn_regressor(X, y, 30).leave_one_out(), {"scikit-learn": peer}, np.allclose)


TREES, BRUTE = ["pykdtree", "SciPy"], ["faiss", "scikit-learn"]


def textbook_tree(n: int, d: int) -> Race:
    """Build a k-d tree down to single points, and find the nearest to one query."""
    points = normal(np.random.default_rng(0), n + 1, d)
    X, query = points[1:], points[0]
    peers = {
        "SciPy": lambda: cKDTree(X, leafsize=1).query(query)[1],
        "scikit-learn": lambda: SklearnTree(X, leaf_size=1).query([query])[1].item(),
    }
    return Race(lambda: [*search_steps(build_kd_tree(X), query)][-1].best, peers, np.array_equal)


def textbook_search(n: int, d: int, m: int) -> Race:
    """On trees that are ready: the whole search for each query, with no record of its moves."""
    points = normal(np.random.default_rng(0), n + m, d)
    X, queries = points[:n], points[n:]
    tree, scipy, scikit_learn = build_kd_tree(X), cKDTree(X, leafsize=1), SklearnTree(X, leaf_size=1)
    peers = {
        "SciPy": lambda: scipy.query(queries, workers=THREADS if m > 1000 else 1)[1],
        "scikit-learn": lambda: scikit_learn.query(queries)[1][:, 0],
    }

    def agree(counts: Indices, rows: Indices) -> bool:
        ends = [[*search_steps(tree, query)][-1] for query in queries[:100]]
        return [(end.measured, end.best) for end in ends] == list(zip(counts, rows, strict=True))[:100]

    return Race(lambda: points_visited(tree, queries), peers, agree)


def recorded_search(n: int, d: int) -> Race:
    """No library reports the moves of a search, so the peer is the textbook's recursion on the same tree."""
    points = normal(np.random.default_rng(0), n + 1, d)
    tree, query = build_kd_tree(points[:n]), points[n].tolist()
    X, left, right, axis = (array.tolist() for array in (tree.X, tree.left, tree.right, tree.axis))

    def recursion() -> list[SearchStep]:
        steps, best, radius, measured = [], NONE, math.inf, 0

        def search(node: int) -> None:
            nonlocal best, radius, measured
            gap, distance = query[axis[node]] - X[node][axis[node]], math.dist(query, X[node])
            near, far = (left[node], right[node]) if gap < 0 else (right[node], left[node])
            place = node, far, distance, abs(gap)
            steps.append(SearchStep("descend", *place, best, radius, measured))
            if near != NONE:
                search(near)
            measured += 1
            if distance < radius:
                best, radius = node, distance
            steps.append(SearchStep("visit" if near == NONE else "backtrack", *place, best, radius, measured))
            if far != NONE:
                crosses = abs(gap) <= radius
                steps.append(SearchStep("cross" if crosses else "prune", *place, best, radius, measured))
                if crosses:
                    search(far)

        search(tree.root)
        return steps

    def same_moves(ours: list[SearchStep], theirs: list[SearchStep]) -> bool:
        same_actions = [step.action for step in ours] == [step.action for step in theirs]
        return same_actions and np.allclose([step[1:] for step in ours], [step[1:] for step in theirs])

    return Race(lambda: list(search_steps(tree, points[n])), {"Python": recursion}, same_moves)


def vote_shares(n: int, d: int, m: int) -> Race:
    rng = np.random.default_rng(0)
    X, queries, y = normal(rng, n, d), normal(rng, m, d), rng.integers(0, 5, n)
    peers = {"scikit-learn": lambda: KNeighborsClassifier(15).fit(X, y).predict_proba(queries)}
    return Race(lambda: fit_knn(X, y, 15).vote_shares(queries), peers, np.allclose)


def each_k(n: int, d: int, m: int) -> Race:
    """The peer too searches once, and takes running means."""
    rng = np.random.default_rng(0)
    X, queries, y, name = (
        normal(rng, n, d),
        normal(rng, m, d),
        rng.normal(size=n),
        "pykdtree" if d < 8 else "faiss",
    )
    return Race(
        lambda: fit_knn_regressor(X, y, 15).predict_each_k(queries).T,
        {name: lambda: y[SEARCHES[name](X, queries, 15, 2)].cumsum(axis=1) / np.arange(1, 16)},
        lambda ours, theirs: np.isclose(ours, theirs).mean() > 0.999,
    )


def one_vote(k: int) -> Race:
    rng = np.random.default_rng(0)
    labels, distances = rng.integers(0, 5, k), rng.uniform(1, 2, k)
    peers = {"scikit-learn": lambda: weighted_mode(labels, 1 / distances)[0].item()}
    return Race(lambda: vote(labels, distances, weighted=True), peers, np.array_equal)


WORKLOADS = [
    Workload("KNN, demo, k = 15", 2, lambda: demo_classifier("moons"), headline=True),
    Workload(
        "KNN, 100,000×32, 5,000 queries",
        3,
        lambda: drawn(normal, 100_000, 32, 5000, 10, BRUTE),
        headline=True,
    ),
    Workload("KNN, demo, k = 15, blobs", 2, lambda: demo_classifier("blobs")),
    Workload("KNN, demo, k = 15, rings", 2, lambda: demo_classifier("rings")),
    Workload(
        "KNN, 100,000×32 in sorted clusters, 5,000 queries",
        3,
        lambda: drawn(clusters, 100_000, 32, 5000, 10, BRUTE),
    ),
    Workload("Nearest, demo", 2, lambda: demo_search(2, TREES)),
    Workload("Nearest, demo, p = 1", 2, lambda: demo_search(1, ["SciPy"])),
    Workload("Nearest, demo, p = 3", 2, lambda: demo_search(3, ["SciPy"])),
    Workload("Nearest, demo, p = ∞", 2, lambda: demo_search(np.inf, ["SciPy"])),
    Workload("Nearest, 20,000×16 against itself", 2, lambda: drawn(normal, 20_000, 16, None, 10, BRUTE)),
    Workload(
        "Nearest, 20,000×16 in clusters, against itself",
        2,
        lambda: drawn(clusters, 20_000, 16, None, 10, BRUTE + TREES),
    ),
    Workload("Nearest, 100,000×3 against itself", 2, lambda: drawn(normal, 100_000, 3, None, 10, TREES)),
    Workload("Nearest, 100,000×3, duplicates", 2, lambda: drawn(duplicates, 100_000, 3, 20_000, 10, TREES)),
    Workload("Nearest, 100,000×8, 5,000 queries", 2, lambda: drawn(normal, 100_000, 8, 5000, 10, TREES)),
    Workload("Nearest, 10,000×500, 1,000 queries", 2, lambda: drawn(normal, 10_000, 500, 1000, 10, BRUTE)),
    Workload(
        "Nearest, 20,000×20, 1,000 queries, p = 1", 2, lambda: drawn(normal, 20_000, 20, 1000, 10, BRUTE, 1)
    ),
    Workload("Mahalanobis neighbors, small", 2, lambda: mahalanobis(1000, 2, 40_000)),
    Workload("Mahalanobis neighbors, large", 2, lambda: mahalanobis(100_000, 20, 2000)),
    Workload("Weighted KNN regression, small", 2, lambda: weighted_model(1000, 2, 40_000, None)),
    Workload("Weighted KNN regression, large", 2, lambda: weighted_model(100_000, 20, 2000, None)),
    Workload("Weighted KNN, large, 100 classes", 2, lambda: weighted_model(100_000, 20, 2000, 100)),
    Workload("KNN vote shares, small", 2, lambda: vote_shares(1000, 2, 40_000)),
    Workload("KNN vote shares, large", 2, lambda: vote_shares(100_000, 20, 2000)),
    Workload("KNN for each k to 15, small", 2, lambda: each_k(1000, 2, 40_000)),
    Workload("KNN for each k to 15, large", 2, lambda: each_k(100_000, 20, 2000)),
    *(Workload(f"Weighted vote of {k:,} neighbors", 2, partial(one_vote, k)) for k in (15, 10_000)),
    Workload("KNN leave-one-out to k = 30, small", 2, lambda: leave_one_out(1000, 2)),
    Workload("KNN leave-one-out to k = 30, 20,000×20", 2, lambda: leave_one_out(20_000, 20)),
    Workload("Textbook k-d tree, 1,000×2", 2, lambda: textbook_tree(1000, 2)),
    Workload("Textbook k-d tree, 100,000×3", 2, lambda: textbook_tree(100_000, 3)),
    Workload("Textbook k-d search, 1,000×2, move by move", 2, lambda: recorded_search(1000, 2)),
    Workload("Textbook k-d search, 100,000×3, move by move", 2, lambda: recorded_search(100_000, 3)),
    Workload("Textbook k-d search, 1,000×2, one query", 2, lambda: textbook_search(1000, 2, 1)),
    Workload("Textbook k-d search, 100,000×3, one query", 2, lambda: textbook_search(100_000, 3, 1)),
    Workload("Textbook k-d search, 1,000×2, 100 queries", 2, lambda: textbook_search(1000, 2, 100)),
    Workload(
        "Textbook k-d search, 100,000×3, 20,000 queries", 2, lambda: textbook_search(100_000, 3, 20_000)
    ),
    Workload("Textbook k-d search, 1,000×20, 100 queries", 2, lambda: textbook_search(1000, 20, 100)),
]
