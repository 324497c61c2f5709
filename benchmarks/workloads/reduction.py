"""PCA, LDA and the manifold methods beside scikit-learn and SciPy."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import eigh, subspace_angles
from scipy.sparse import csgraph
from sklearn import decomposition, discriminant_analysis, manifold, neighbors, preprocessing

from benchmarks.workload import Race, Workload
from engine import reduction
from engine.arrays import Matrix
from engine.reduction.samples import roll

Points = Callable[[], Matrix]


def table(n: int, d: int) -> Points:
    return lambda: np.random.default_rng(0).normal(size=(n, d)) * np.linspace(3, 1, d)


def rolled(columns: int, rows: int) -> Points:
    return lambda: roll(columns, rows)[0]


def same_span(ours: Matrix, theirs: Matrix) -> bool:
    return bool(subspace_angles(ours, theirs).max() < 1e-3)


def pca(points: Points) -> Race:
    X = points()
    peers = {"scikit-learn": lambda: decomposition.PCA().fit(X).explained_variance_}
    return Race(lambda: reduction.fit_pca(X).eigenvalues, peers, np.allclose)


def lda(points: Points, classes: int) -> Race:
    X = points()
    y = np.arange(len(X)) % classes
    X += np.random.default_rng(1).normal(size=(classes, X.shape[1]))[y]

    def peer(solver: str) -> Matrix:
        return discriminant_analysis.LinearDiscriminantAnalysis(solver).fit(X, y).scalings_[:, :1]

    peers: dict = {f"scikit-learn ({solver})": partial(peer, solver) for solver in ("svd", "eigen")}
    return Race(lambda: reduction.fit_lda(X, y).directions[:1].T, peers, same_span)


def kernel_pca(points: Points, sigma: float) -> Race:
    X = points()
    model = decomposition.KernelPCA(2, kernel="rbf", gamma=0.5 / sigma**2, eigen_solver="arpack")
    peers = {"scikit-learn": lambda: model.fit_transform(X)}
    return Race(lambda: reduction.fit_kernel_pca(X, sigma).points, peers, same_span)


def isomap(points: Points, k: int) -> Race:
    X = points()
    peers = {"scikit-learn": lambda: manifold.Isomap(n_neighbors=k).fit_transform(X)}
    return Race(lambda: reduction.fit_isomap(X, k).points, peers, same_span)


def lle(points: Points, k: int) -> Race:
    X = points()
    model = manifold.LocallyLinearEmbedding(n_neighbors=k, random_state=0)
    peers = {"scikit-learn": lambda: model.fit_transform(X)}
    return Race(lambda: reduction.fit_lle(X, k).points, peers, same_span)


def peer_graph(X: Matrix, k: int) -> Matrix:
    directed = neighbors.kneighbors_graph(X, k)
    return directed.maximum(directed.T)


def eigenmaps(points: Points, k: int) -> Race:
    X = points()
    peers = {
        "scikit-learn": lambda: manifold.spectral_embedding(peer_graph(X, k), n_components=2, random_state=0)
    }
    return Race(lambda: reduction.fit_eigenmaps(X, k).points, peers, same_span)


def lpp(points: Points, k: int) -> Race:
    X = points()

    def by_scipy() -> Matrix:
        L, degree = csgraph.laplacian(peer_graph(X, k), return_diag=True)
        Z = X - np.average(X, axis=0, weights=degree)
        return Z @ eigh(Z.T @ (L @ Z), Z.T * degree @ Z)[1][:, :2]

    return Race(lambda: reduction.fit_lpp(X, k).points, {"scikit-learn and SciPy": by_scipy}, same_span)


def covariance(points: Points) -> Race:
    X = points()
    return Race(lambda: reduction.covariance(X), {"NumPy": lambda: np.cov(X.T)}, np.allclose)


def reconstruction(points: Points, k: int) -> Race:
    """Scores on k components, and the rows rebuilt from them."""
    X = points()
    ours, theirs = reduction.fit_pca(X), decomposition.PCA(k).fit(X)
    peers = {"scikit-learn": lambda: theirs.inverse_transform(theirs.transform(X))}
    return Race(lambda: ours.reconstruct(X, k), peers, np.allclose)


def centering(points: Points) -> Race:
    X = points()
    K = X @ X.T
    peers = {"scikit-learn": lambda: preprocessing.KernelCenterer().fit_transform(K)}
    return Race(lambda: reduction.center_kernel(K), peers, np.allclose)


def geodesics(points: Points, k: int) -> Race:
    X = points()

    def peer() -> Matrix:
        return csgraph.dijkstra(neighbors.kneighbors_graph(X, k, mode="distance"), directed=False)

    return Race(lambda: reduction.geodesic_distances(X, k), {"scikit-learn and SciPy": peer}, np.allclose)


def neighbors_kept(points: Points, k: int) -> Race:
    X = points()
    flat = X[:, :2] + np.random.default_rng(0).normal(0, 0.01, (len(X), 2))

    def peer() -> float:
        before, after = (neighbors.kneighbors_graph(Z, k) for Z in (X, flat))
        return before.multiply(after).sum() / before.nnz

    return Race(lambda: reduction.neighbors_kept(X, flat, k), {"scikit-learn": peer}, np.allclose)


SMALL = rolled(26, 15)
# A target of 1 marks the rows where both sides spend their time in the same BLAS or LAPACK call.
WORKLOADS = [
    Workload("PCA, demo", 2, partial(pca, table(1_000, 2))),
    Workload("PCA, 100,000×20", 2, partial(pca, table(100_000, 20))),
    Workload("PCA, wide, 200×2,000", 1, partial(pca, table(200, 2_000))),
    Workload("LDA, demo", 2, partial(lda, table(1_000, 2), 2)),
    Workload("LDA, 100,000×20", 2, partial(lda, table(100_000, 20), 2)),
    Workload("LDA, 20,000×50, 100 classes", 2, partial(lda, table(20_000, 50), 100)),
    Workload("Kernel PCA, demo", 2, partial(kernel_pca, SMALL, 1.0)),
    Workload("Kernel PCA, n = 3,000", 2, partial(kernel_pca, rolled(75, 40), 1.0)),
    Workload("Isomap, demo", 2, partial(isomap, SMALL, 8)),
    Workload("Isomap, n = 2,040", 2, partial(isomap, rolled(60, 34), 10)),
    Workload("Isomap, 1,000×20", 2, partial(isomap, table(1_000, 20), 10)),
    Workload("LLE, demo", 2, partial(lle, SMALL, 8)),
    Workload("LLE, n = 5,130", 2, partial(lle, rolled(95, 54), 10)),
    Workload("Laplacian eigenmaps, demo", 2, partial(eigenmaps, SMALL, 8)),
    Workload("Laplacian eigenmaps, n = 20,330", 2, partial(eigenmaps, rolled(190, 107), 10)),
    Workload("LPP, demo", 2, partial(lpp, SMALL, 8)),
    Workload("LPP, n = 50,150", 2, partial(lpp, rolled(295, 170), 10)),
    Workload("Covariance, demo", 2, partial(covariance, table(1_000, 2))),
    Workload("Covariance, 100,000×20", 2, partial(covariance, table(100_000, 20))),
    Workload("PCA reconstruction, demo", 2, partial(reconstruction, table(1_000, 2), 1)),
    Workload("PCA reconstruction, 100,000×20", 1, partial(reconstruction, table(100_000, 20), 5)),
    Workload("Centering a kernel matrix, demo", 2, partial(centering, SMALL)),
    Workload("Centering a kernel matrix, n = 3,000", 2, partial(centering, rolled(75, 40))),
    Workload("Geodesic distances, demo", 2, partial(geodesics, SMALL, 8)),
    Workload("Geodesic distances, n = 2,040", 2, partial(geodesics, rolled(60, 34), 10)),
    Workload("Neighbors kept, demo", 2, partial(neighbors_kept, SMALL, 8)),
    Workload("Neighbors kept, n = 20,330", 2, partial(neighbors_kept, rolled(190, 107), 10)),
]
