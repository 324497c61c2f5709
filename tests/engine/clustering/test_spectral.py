import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

from engine import clustering
from engine.clustering import cluster_graph, fit_spectral, gaussian_graph, knn_graph, laplacian, spectrum
from engine.data.points import blobs, cloud

KINDS = pytest.mark.parametrize("kind", clustering.KINDS)


def ring(n):
    step = sparse.eye_array(n, k=1) + sparse.eye_array(n, k=1 - n)
    return sparse.csr_array(step + step.T)


def hypercube(d):
    nodes = np.arange(2**d)
    return sparse.csr_array(np.bitwise_count(nodes[:, None] ^ nodes) == 1, dtype=float)


def star(n):
    spokes = sparse.csr_array((np.ones(n - 1), (np.zeros(n - 1, int), np.arange(1, n))), shape=(n, n))
    return spokes + spokes.T


def linked_copies(W, copies, weight):
    """Equal graphs whose first nodes are all joined: one eigenvalue repeats `copies` − 1 times."""
    first = sparse.csr_array(([weight], ([0], [0])), shape=W.shape)
    return sparse.block_diag([W] * copies) + sparse.kron(1 - np.eye(copies), first)


def noise(n, d):
    return np.random.default_rng(0).normal(size=(n, d))


HARD_GRAPHS = {
    "ring": lambda: ring(500),
    "hypercube": lambda: hypercube(9),
    "star": lambda: star(400),
    "complete": lambda: 1 - np.eye(400),
    "disconnected": lambda: sparse.block_diag([ring(150)] * 3 + [np.zeros((2, 2))]),
    "barely joined": lambda: linked_copies(ring(70), 6, 1e-30),
    "weakly joined, dense": lambda: linked_copies(ring(70), 6, 1e-7).toarray(),
    "weakly joined, many dimensions": lambda: linked_copies(knn_graph(noise(200, 20), 5), 3, 1e-9),
    "many dimensions": lambda: knn_graph(noise(700, 20), 5),
    "fading weights": lambda: knn_graph(noise(700, 12), 5, sigma=0.3),
    "narrow Gaussian": lambda: gaussian_graph(noise(400, 2), 0.03),
    "wide Gaussian": lambda: gaussian_graph(noise(400, 2), 30),
    "tiny weights": lambda: ring(400) * 1e-200,
    "huge weights": lambda: ring(400) * 1e140,
}


@pytest.mark.parametrize("kind", ["plain", "symmetric"])
@pytest.mark.parametrize("name", HARD_GRAPHS)
def test_iterative_spectrum_misses_no_eigenvalue(name, kind):
    W = HARD_GRAPHS[name]()
    L = clustering.to_dense(laplacian(W, kind))
    scale = L.max()
    exact = np.linalg.eigvalsh(L / scale)
    for count in (3, 12):
        found = spectrum(W, kind, count)
        assert found.values / scale == pytest.approx(exact[:count], rel=1e-7, abs=1e-11)
        assert np.allclose(found.vectors.T @ found.vectors, np.eye(count), atol=1e-5)
        assert np.allclose(L / scale @ found.vectors, found.vectors * found.values / scale, atol=1e-5)


@KINDS
@pytest.mark.parametrize("graph", [{}, {"sigma": 0.2}, {"epsilon": 0.5}, {"n_neighbors": 12, "sigma": 0.3}])
@pytest.mark.parametrize("shape", ["moons", "rings"])
def test_separates_what_kmeans_cannot(shape, graph, kind):
    X, y = cloud(shape, 400, 0.06)
    assert np.array_equal(fit_spectral(X + 1e7, 2, kind=kind, **graph).labels, y)


def test_matches_scikit_learn_on_overlapping_blobs():
    X = cloud("blobs", 500, 0.4)[0]
    theirs = SpectralClustering(3, gamma=0.5, random_state=0).fit_predict(X)
    assert adjusted_rand_score(fit_spectral(X, 3, sigma=1).labels, theirs) > 0.99


@KINDS
def test_nearly_disconnected_blobs_and_their_eigengap(kind):
    X, y = blobs(600, 0.02, np.random.default_rng(0), k=10)
    fit = fit_spectral(X, 10, sigma=0.07, kind=kind, n_eigenvalues=14)
    assert fit.spectrum.n_components == 1
    assert np.array_equal(fit.labels, y)
    assert clustering.eigengap(fit.spectrum.values) == 10


@pytest.mark.parametrize("n", [100, 400])
@pytest.mark.parametrize("kind", ["symmetric", "random_walk"])
def test_outliers_of_tiny_degree_join_their_nearest_cluster(kind, n):
    X, y = cloud("blobs", n, 0.1)
    fit = fit_spectral(np.vstack([6 * X[:3], X]), 3, sigma=0.4, kind=kind)
    assert fit.graph[:3].sum() < 1e-40
    assert fit.labels.tolist() == [0, 1, 2, *y]


@KINDS
def test_more_components_than_k_keeps_the_largest_apart_and_splits_none(kind):
    fit = cluster_graph(sparse.block_diag([np.zeros((1, 1)), ring(9), ring(3), ring(8)]), 2, kind)
    assert (fit.surplus_components, fit.spectrum.isolated) == (2, [0])
    assert np.isfinite(fit.embedding).all()
    assert fit.labels[1] != fit.labels[-1]
    assert clustering.cut(fit.graph, fit.labels) == 0


@KINDS
def test_smallest_inputs(kind):
    assert fit_spectral([5], 1, kind=kind).labels.tolist() == [0]
    assert fit_spectral([0, 1, 9, 10], 2, kind=kind).labels.tolist() == [0, 0, 1, 1]
    assert fit_spectral([0, 1, 3], 3, sigma=1, kind=kind).labels.tolist() == [0, 1, 2]
    assert fit_spectral([0, 1, 3], 2, sigma=1e-5, kind=kind).spectrum.isolated == [0, 1, 2]
    assert np.isfinite(fit_spectral([1] * 400, 3, kind=kind).embedding).all()


def test_an_isolated_node_among_heavy_edges_is_zero_in_the_other_eigenvectors():
    W = gaussian_graph(np.random.default_rng(0).normal(size=(12, 2)), 1)
    W[5] = W[:, 5] = 0
    light, heavy = (spectrum(scale * W, "random_walk") for scale in (1, 1e40))
    assert np.allclose(1e20 * heavy.vectors[:, 2:], light.vectors[:, 2:])


def test_row_normalization():
    rows = clustering.normalize_rows([[3, -4], [0, 0], [1e-200, 0]])
    assert rows.tolist() == [[0.6, -0.8], [0, 0], [1, 0]]
    embedding = fit_spectral(cloud("blobs", 60)[0], 3, sigma=1, kind="symmetric").embedding
    assert np.allclose(np.linalg.norm(embedding, axis=1), 1)
