"""The compiled passes over edges give the answers of plain array formulas."""

import itertools

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from engine import InputError, clustering
from engine.clustering.graphs import as_graph, numbered_by_first_row


def weights(n, density, seed):
    W = sparse.random_array((n, n), density=density, rng=seed).toarray()
    return W + W.T


@pytest.mark.parametrize("mutual", [False, True])
@pytest.mark.parametrize("sigma", [None, 1, 0.03])
def test_neighbors_are_joined_in_sorted_rows(sigma, mutual):
    X = np.random.default_rng(0).integers(0, 9, (80, 2))
    distances, rows = clustering.nearest_others(X, 5)
    A = np.zeros((80, 80))
    np.put_along_axis(A, rows, 1 if sigma is None else clustering.gaussian_affinity(distances**2, sigma), 1)
    expected = sparse.csr_array((np.minimum if mutual else np.maximum)(A, A.T))
    W = clustering.knn_graph(X, 5, sigma, mutual)
    assert np.array_equal(W.indices, expected.indices) and np.array_equal(W.data, expected.data)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_every_single_asymmetry_is_refused(form):
    W = weights(11, 0.2, 0)
    for (i, j), value in itertools.product(itertools.permutations(range(11), 2), [0, 7]):
        if W[i, j] != value:
            changed = W.copy()
            changed[i, j] = value
            with pytest.raises(InputError, match="must be symmetric"):
                as_graph(form(changed))


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf, 1e200])
def test_a_bad_sparse_weight_is_refused(weight):
    with pytest.raises(InputError):
        as_graph(sparse.csr_array([[0, weight], [weight, 0]], dtype=float))


def test_untidy_rows_are_tidied_in_a_copy():
    W = sparse.csr_array(([2.0, 1, 1, 0, 2, 2], [2, 1, 1, 2, 0, 0], [0, 3, 5, 6]))
    assert np.array_equal(clustering.laplacian(W).toarray(), [[4, -2, -2], [-2, 2, 0], [-2, 0, 2]])
    assert W.indices.tolist() == [2, 1, 1, 2, 0, 0]


@pytest.mark.parametrize("seed", range(4))
def test_sparse_and_dense_graphs_with_loops_and_isolated_nodes(seed):
    W = weights(60, 0.015, seed) + np.diag(np.arange(60) % 7 == 0)
    labels = np.arange(60) % 4
    pieces = numbered_by_first_row(connected_components(W)[1])
    for graph in (W, sparse.csr_array(W)):
        assert np.array_equal(clustering.components(graph), pieces)
        assert clustering.boundaries(graph, labels) == pytest.approx(
            [W[labels == c][:, labels != c].sum() for c in range(4)]
        )
    for kind in clustering.KINDS:
        L = clustering.laplacian(sparse.csr_array(W), kind)
        assert L.has_canonical_format and np.allclose(L.toarray(), clustering.laplacian(W, kind))


@pytest.mark.parametrize("objective", clustering.OBJECTIVES)
def test_the_exact_split_is_the_best_of_all(objective):
    W, value = weights(7, 0.5, 1), getattr(clustering, objective)
    split = clustering.exact_split(W, objective)
    others = [value(W, (0, *sides)) for sides in itertools.product((0, 1), repeat=6) if any(sides)]
    assert split.value == pytest.approx(min(others)) == value(W, split.labels)


@pytest.mark.parametrize(("i", "j"), [(0, 700), (700, 0), (64, 63), (130, 500), (699, 700)])
def test_a_fault_anywhere_in_a_large_dense_graph_is_refused(i, j):
    W = np.ones((701, 701))
    assert np.array_equal(clustering.degrees(W), np.full(701, 701))
    for value, image in ((2, 1), (-1, -1), (np.nan, np.nan), (np.inf, np.inf)):
        W[i, j], W[j, i] = value, image
        with pytest.raises(InputError):
            as_graph(W)


@pytest.mark.parametrize("k", [3, 70])
def test_distances_to_few_and_to_many_centers(k):
    X = np.random.default_rng(0).normal(size=(9_001, 8))
    assert np.allclose(clustering.squared_distances(X, X[:k]), cdist(X, X[:k], "sqeuclidean"))
