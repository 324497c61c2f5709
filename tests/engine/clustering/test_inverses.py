import numpy as np
import pytest
from scipy import sparse

from engine.clustering import knn_graph, laplacian
from engine.clustering.inverses import SHIFT, factored_inverse, product
from engine.clustering.lanes import LANES


def random_graph(n, density, seed):
    W = sparse.random_array((n, n), density=density, rng=seed)
    return W + W.T


def grid(side):
    path = sparse.eye_array(side, k=1) + sparse.eye_array(side, k=-1)
    return sparse.kronsum(path, path)


def assert_solves(W):
    A = sparse.csr_array(laplacian(sparse.csr_array(W)) + 1e-3 * sparse.eye_array(W.shape[0]))
    B = np.random.default_rng(0).normal(size=(W.shape[0], LANES))
    Y = factored_inverse(A)(B.copy())
    assert np.allclose(A @ Y + SHIFT * Y, B, rtol=0, atol=1e-8)


@pytest.mark.parametrize("density", [0, 0.01, 0.05, 0.3, 1])
@pytest.mark.parametrize("n", [1, 2, 7, 8, 9, 50, 203])
def test_solves_random_graphs(n, density):
    for seed in range(3):
        assert_solves(random_graph(n, density, seed))


@pytest.mark.parametrize(
    "W",
    [
        grid(23),
        sparse.kron(grid(6), np.ones((3, 3))),
        sparse.block_diag([grid(5), np.zeros((3, 3)), np.ones((9, 9))]),
        knn_graph(np.zeros(300), 4),
    ],
    ids=["grid", "twins", "pieces", "hubs"],
)
def test_solves_graphs_full_of_ties(W):
    assert_solves(W)


@pytest.mark.parametrize("n", [1, 3, 4, 6, 37])
def test_products_with_dense_and_sparse_matrices(n):
    A, V = random_graph(n, 0.7, n).tocsr(), np.random.default_rng(0).normal(size=(n, 2 * LANES))
    for form in (A, A.toarray()):
        assert np.allclose(product(form)(V.copy()), A @ V)
