import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import splu

from engine.clustering import knn_graph, laplacian
from engine.clustering.cholesky import factor, solve
from engine.clustering.inverses import product
from engine.clustering.lanes import LANES, compressed


def random_graph(n, density, seed):
    W = sparse.random_array((n, n), density=density, rng=seed)
    return W + W.T


def grid(side):
    path = sparse.eye_array(side, k=1) + sparse.eye_array(side, k=-1)
    return sparse.kronsum(path, path)


def assert_solves(W):
    L, shift = laplacian(sparse.csr_array(W)), 1e-3
    factors, n = factor(compressed(L), shift), L.shape[0]
    assert sorted(factors.order) == list(range(n))
    B = np.random.default_rng(0).normal(size=(n, LANES))
    Y = solve(factors, B.copy())
    assert np.allclose(L @ Y + shift * Y, B, rtol=0, atol=1e-8)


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


def test_the_factors_are_about_as_sparse_as_superlu_makes_them():
    L = laplacian(knn_graph(np.random.default_rng(0).random((3_000, 2)), 8))
    peer = splu((L + sparse.eye_array(3_000)).tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1)
    assert len(factor(compressed(L), 1.0).L.values) < 1.1 * peer.L.nnz


@pytest.mark.parametrize("n", [1, 3, 4, 6, 37])
def test_products_with_dense_and_sparse_matrices(n):
    A, V = random_graph(n, 0.7, n).tocsr(), np.random.default_rng(0).normal(size=(n, 2 * LANES))
    for form in (A, A.toarray()):
        assert np.allclose(product(form)(V.copy()), A @ V)
