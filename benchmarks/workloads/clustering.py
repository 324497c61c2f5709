"""K-means, its variants, the silhouette, graphs and spectral clustering beside their peers."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import faiss
import numpy as np
from scipy.cluster.vq import vq
from scipy.sparse import csc_array, csgraph
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import cdist
from sklearn import cluster, metrics, neighbors

from benchmarks.workload import Race, Workload
from engine import clustering
from engine.arrays import Indices, Matrix
from engine.data.points import cloud

Points = Callable[[], Matrix]
MAX_UPDATES = 300


def blobs(n: int, d: int, k: int, spread: float) -> Points:
    """Unit Gaussians whose centers have the standard deviation `spread`; 0 gives unclustered data."""

    def draw() -> Matrix:
        rng = np.random.default_rng(0)
        return rng.normal(0, spread, (k, d))[rng.integers(k, size=n)] + rng.normal(size=(n, d))

    return draw


def plane(shape: str, n: int, noise: float) -> Points:
    return lambda: cloud(shape, n, noise)[0]


def same_clusters(ours: Indices, theirs: Indices) -> bool:
    return metrics.adjusted_rand_score(ours, theirs) > 0.99


def kmeans(points: Points, k: int, with_faiss: bool = True) -> Race:
    """The same start and the same number of rounds for everybody."""
    X = points()
    start = X[:k].copy()
    rounds = clustering.fit_kmeans(X, start, MAX_UPDATES + 1).rounds

    def by_faiss() -> Indices:
        model = faiss.Kmeans(X.shape[1], k, niter=rounds - 1, max_points_per_centroid=len(X))
        single = X.astype(np.float32)
        model.train(single, init_centroids=start.astype(np.float32))
        return model.assign(single)[1]

    def agree(ours: Indices, theirs: Indices) -> bool:
        # faiss works in float32, which can lead it to a neighboring optimum: ours must be as good.
        means = [np.array([X[labels == c].mean(axis=0) for c in range(k)]) for labels in (ours, theirs)]
        ratio = clustering.kmeans_loss(X, means[0], ours) / clustering.kmeans_loss(X, means[1], theirs)
        return np.array_equal(ours, theirs) or (theirs.dtype == np.int64 and ratio < 1.001)

    model = cluster.KMeans(k, init=start, n_init=1, max_iter=MAX_UPDATES, tol=0)
    peers = {"scikit-learn": lambda: model.fit(X).labels_} | ({"faiss": by_faiss} if with_faiss else {})
    return Race(lambda: clustering.fit_kmeans(X, start, MAX_UPDATES + 1).labels, peers, agree)


def spectral(points: Points, k: int, solvers: tuple[str, ...], **graph: Any) -> Race:
    """Both sides build the same graph, and run K-means from ten starts."""
    X = points()

    def peer(solver: str) -> Indices:
        model = cluster.SpectralClustering(k, eigen_solver=solver, random_state=0)
        with warnings.catch_warnings(action="ignore"):
            if "sigma" in graph:
                return model.set_params(gamma=0.5 / graph["sigma"] ** 2).fit_predict(X)
            A = neighbors.kneighbors_graph(X, graph["n_neighbors"], n_jobs=2)
            return model.set_params(affinity="precomputed").fit_predict(A.maximum(A.T))

    def agree(ours: clustering.Spectral, theirs: Indices) -> bool:
        # Unclustered data has many partitions of the same quality, so there the cuts are compared.
        cuts = [clustering.normalized_cut(ours.graph, labels) for labels in (ours.labels, theirs)]
        return same_clusters(ours.labels, theirs) or cuts[0] <= 1.02 * cuts[1]

    peers: dict[str, Callable[[], Any]] = {f"scikit-learn ({name})": partial(peer, name) for name in solvers}
    return Race(lambda: clustering.fit_spectral(X, k, **graph), peers, agree)


def restarts(points: Points, k: int) -> Race:
    X = points()
    peer = cluster.KMeans(k, n_init=10, tol=0, random_state=0)
    return Race(
        lambda: clustering.best_kmeans(X, k).loss,
        {"scikit-learn": lambda: peer.fit(X).inertia_},
        lambda ours, theirs: ours <= 1.02 * theirs,
    )


def seeding(points: Points, k: int) -> Race:
    X = points()

    def agree(*starts: Matrix) -> bool:
        # The draws differ, so only their quality can agree.
        ours, theirs = (clustering.fit_kmeans(X, start, 1).loss for start in starts)
        return ours <= 1.5 * theirs

    return Race(
        lambda: clustering.starting_centers(X, k, seeding="greedy")[0],
        {"scikit-learn": lambda: cluster.kmeans_plusplus(X, k, random_state=0)[0]},
        agree,
    )


def gap_statistic(points: Points, max_k: int, n_references: int) -> Race:
    X = points()

    def peer() -> Matrix:
        rng = np.random.default_rng(1)
        sets = [X, *(rng.uniform(X.min(0), X.max(0), X.shape) for _ in range(n_references))]
        models = [cluster.KMeans(k, n_init=3, tol=0, random_state=0) for k in range(1, max_k + 1)]
        logs = np.log([[model.fit(Z).inertia_ for model in models] for Z in sets])
        return logs[1:].mean(axis=0) - logs[0]

    return Race(
        lambda: clustering.gap_statistic(X, max_k, n_references).gaps,
        {"scikit-learn": peer},
        partial(np.allclose, atol=0.1),
    )


def silhouette(points: Points, k: int) -> Race:
    X = points()
    labels = clustering.fit_kmeans(X, X[:k]).labels
    peers = {"scikit-learn": lambda: metrics.silhouette_samples(X, labels)}
    return Race(lambda: clustering.silhouette(X, labels).values, peers, partial(np.allclose, atol=1e-7))


def kernel_kmeans(points: Points, sigma: float) -> Race:
    """The peer factors the Gram matrix into explicit features and runs K-means on those."""
    X = points()
    start = clustering.fit_kernel_kmeans(X, 2, sigma, n_starts=1).start

    def peer() -> Indices:
        features = np.linalg.cholesky(
            metrics.pairwise.rbf_kernel(X, gamma=0.5 / sigma**2) + 1e-9 * np.eye(len(X))
        )
        centers = np.array([features[start == c].mean(axis=0) for c in range(2)])
        return cluster.KMeans(2, init=centers, n_init=1, tol=0).fit_predict(features)

    return Race(
        lambda: clustering.fit_kernel_kmeans(X, 2, sigma, n_starts=1).labels,
        {"scikit-learn": peer},
        same_clusters,
    )


def isodata(points: Points, rules: clustering.IsodataRules) -> Race:
    """No peer has ISODATA, so the peer runs only the K-means fits, from the same centers."""
    X = points()
    starts = [state.start for state in clustering.isodata(X, X[:1], rules)]

    def peer() -> Indices:
        return [cluster.KMeans(len(start), init=start, n_init=1, tol=0).fit_predict(X) for start in starts][
            -1
        ]

    return Race(lambda: clustering.fit_isodata(X, X[:1], rules).labels, {"scikit-learn": peer}, same_clusters)


def epsilon_laplacian(points: Points, epsilon: float) -> Race:
    X = points()
    return Race(
        lambda: clustering.laplacian(clustering.epsilon_graph(X, epsilon), "symmetric"),
        {
            "scikit-learn": lambda: csgraph.laplacian(
                neighbors.radius_neighbors_graph(X, epsilon), normed=True
            )
        },
        lambda ours, theirs: abs(ours - theirs).max() < 1e-12,
    )


def nearest_center(points: Points, k: int) -> Race:
    X = points()
    ours = clustering.fit_kmeans(X, X[:k], 1)
    peer = cluster.KMeans(k, init=X[:k], n_init=1).fit(X[:k])
    return Race(lambda: ours.predict(X), {"scikit-learn": lambda: peer.predict(X)}, np.array_equal)


def spectrum(points: Points, count: int) -> Race:
    W = clustering.knn_graph(points(), 10)

    def peer() -> Matrix:
        return np.sort(eigsh(csgraph.laplacian(W).tocsc(), count, sigma=-1e-6)[0])

    return Race(lambda: clustering.spectrum(W, "plain", count).values, {"SciPy": peer}, np.allclose)


def every_round(points: Points, k: int) -> Race:
    """The labels and the loss after each of up to 20 rounds."""
    X = points()
    rounds = clustering.fit_kmeans(X, X[:k], 20).rounds

    def peer() -> list[tuple[Indices, float]]:
        centers, states = X[:k], []
        for _ in range(rounds):
            labels, distances = vq(X, centers, check_finite=False)
            states.append((labels, distances @ distances))
            members = csc_array((np.ones(len(X)), labels, np.arange(len(X) + 1)), (k, len(X)))
            centers = members @ X / np.bincount(labels)[:, None]
        return states

    return Race(
        lambda: list(clustering.lloyd(X, X[:k], rounds)),
        {"SciPy": peer},
        lambda ours, theirs: np.allclose([state.loss for state in ours], [loss for _, loss in theirs]),
    )


def distances(points: Points, k: int) -> Race:
    X = points()
    peers: dict[str, Callable[[], Any]] = {
        "SciPy": lambda: cdist(X, X[:k], "sqeuclidean"),
        "scikit-learn": lambda: metrics.euclidean_distances(X, X[:k], squared=True),
    }
    return Race(lambda: clustering.squared_distances(X, X[:k]), peers, np.allclose)


def loss(points: Points, k: int) -> Race:
    X = points()
    fit = clustering.fit_kmeans(X, X[:k], 2)
    peers = {"NumPy": lambda: np.vdot(gaps := X - fit.centers.take(fit.labels, axis=0), gaps)}
    return Race(lambda: clustering.kmeans_loss(X, fit.centers, fit.labels), peers, np.allclose)


DEMO = plane("blobs", 1_000, 0.4)
FLAT = ("arpack", "amg")
RULES = clustering.IsodataRules(max_spread=1.2, min_distance=1.0)
# Name, target, race.
HEADLINES = [
    ("K-means, demo", 2, partial(kmeans, DEMO, 5)),
    ("K-means, demo, unclustered", 2, partial(kmeans, plane("xor", 1_000, 0), 8)),
    ("K-means, 100,000×16, k = 64", 2.5, partial(kmeans, blobs(100_000, 16, 64, 1), 64)),
    ("K-means, 100,000×16, k = 64, unclustered", 2.5, partial(kmeans, blobs(100_000, 16, 1, 0), 64)),
    (
        "Spectral, Gaussian, n = 2,000",
        3,
        partial(spectral, plane("blobs", 2_000, 0.3), 3, ("arpack", "lobpcg"), sigma=0.7),
    ),
    (
        "Spectral, Gaussian, n = 2,000, moons",
        3,
        partial(spectral, plane("moons", 2_000, 0.12), 2, ("arpack", "lobpcg"), sigma=0.15),
    ),
    (
        "Spectral, k-NN graph, 20,000×16",
        3,
        partial(spectral, blobs(20_000, 16, 8, 1.2), 8, ("lobpcg",), n_neighbors=10),
    ),
    (
        "Spectral, k-NN graph, 20,000×16, unclustered",
        3,
        partial(spectral, blobs(20_000, 16, 1, 0), 8, ("lobpcg",), n_neighbors=10),
    ),
]
OTHERS = [
    ("K-means, 200,000×2, k = 16", 2, partial(kmeans, blobs(200_000, 2, 16, 4), 16)),
    ("K-means, 10,000×200, k = 20", 2, partial(kmeans, blobs(10_000, 200, 20, 0.2), 20)),
    (
        "Spectral, k-NN graph, demo",
        2,
        partial(spectral, plane("moons", 1_000, 0.25), 2, FLAT, n_neighbors=10),
    ),
    (
        # The AMG solver is left out here: it ends at a different partition from the exact solvers.
        "Spectral, k-NN graph, 20,000×2, moons",
        3,
        partial(spectral, plane("moons", 20_000, 0.16), 2, ("arpack",), n_neighbors=10),
    ),
    (
        "Spectral, k-NN graph, 20,000×2, unclustered",
        3,
        partial(spectral, plane("xor", 20_000, 0), 4, FLAT, n_neighbors=10),
    ),
    ("K-means++ seeding, demo", 2, partial(seeding, DEMO, 8)),
    ("K-means++ seeding, 100,000×16, k = 64", 2, partial(seeding, blobs(100_000, 16, 64, 1), 64)),
    ("Nearest center, demo", 2, partial(nearest_center, DEMO, 5)),
    ("Nearest center, 100,000×16, k = 64", 2, partial(nearest_center, blobs(100_000, 16, 64, 1), 64)),
    ("Every round of K-means, demo", 2, partial(every_round, DEMO, 5)),
    ("Every round of K-means, 100,000×16, k = 64", 2, partial(every_round, blobs(100_000, 16, 64, 1), 64)),
    ("Distances to centers, demo", 2, partial(distances, DEMO, 5)),
    ("Distances to centers, 100,000×16, k = 64", 2, partial(distances, blobs(100_000, 16, 64, 1), 64)),
    ("Loss of K-means, demo", 2, partial(loss, DEMO, 5)),
    ("Loss of K-means, 100,000×16, k = 64", 2, partial(loss, blobs(100_000, 16, 64, 1), 64)),
    ("Best of 10 K-means, demo", 2, partial(restarts, DEMO, 5)),
    ("Best of 10 K-means, 50,000×16", 2, partial(restarts, blobs(50_000, 16, 10, 1), 10)),
    ("Gap statistic, demo", 2, partial(gap_statistic, DEMO, 8, 10)),
    ("Gap statistic, 10,000×8", 2, partial(gap_statistic, blobs(10_000, 8, 4, 3), 5, 2)),
    ("Silhouette, demo", 2, partial(silhouette, DEMO, 3)),
    ("Silhouette, 6,000×16, 100 clusters", 2, partial(silhouette, blobs(6_000, 16, 8, 1), 100)),
    ("Kernel K-means, demo", 2, partial(kernel_kmeans, plane("rings", 1_000, 0.1), 0.8)),
    ("Kernel K-means, n = 3,000", 2, partial(kernel_kmeans, plane("rings", 3_000, 0.1), 0.8)),
    ("ISODATA, demo", 2, partial(isodata, DEMO, RULES)),
    ("ISODATA, 100,000×8", 2, partial(isodata, blobs(100_000, 8, 8, 3), RULES)),
    ("Spectrum of a k-NN graph, demo", 2, partial(spectrum, DEMO, 6)),
    ("Spectrum of a k-NN graph, 20,000×2", 2, partial(spectrum, plane("xor", 20_000, 0), 6)),
    ("Laplacian of an ε graph, demo", 2, partial(epsilon_laplacian, DEMO, 0.3)),
    ("Laplacian of an ε graph, 50,000×2", 2, partial(epsilon_laplacian, plane("xor", 50_000, 0), 0.05)),
]
WORKLOADS = [Workload(*row, headline=True) for row in HEADLINES] + [Workload(*row) for row in OTHERS]
