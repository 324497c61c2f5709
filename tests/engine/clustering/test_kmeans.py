from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from engine import clustering
from engine.clustering import fit_kmeans, kmeans_loss, lloyd, squared_distances
from engine.data.points import cloud
from engine.errors import InputError


def plain_lloyd(X, centers):
    """Every distance in every round, and means in exact arithmetic."""
    while True:
        labels = sum((X[:, j, None] - centers[:, j]) ** 2 for j in range(X.shape[1])).argmin(axis=1)
        yield centers, labels
        moved = centers.copy()
        for c in set(labels):
            moved[c] = [sum(map(Fraction, column)) / len(column) for column in X[labels == c].T.tolist()]
        if np.array_equal(moved, centers):
            return
        centers = moved


def test_li_hang_example_14_2():
    """Li Hang, Statistical Learning Methods, Example 14.2."""
    X = [[0, 2], [0, 0], [1, 0], [5, 0], [5, 2]]
    first, last = lloyd(X, X[:2])
    assert first.labels.tolist() == last.labels.tolist() == [0, 1, 1, 1, 0]
    assert last.centers.tolist() == [[2.5, 2], [2, 0]]
    assert (first.loss, last.loss, last.rounds) == (51, 26.5, 2)
    assert (first.converged, last.converged) == (False, True)


@pytest.mark.parametrize(
    ("n", "d", "k"), [(500, 1, 4), (1000, 2, 7), (600, 7, 5), (300, 70, 3), (12_000, 16, 48)]
)
def test_matches_scikit_learn(n, d, k):
    X = np.random.default_rng(d).normal(size=(n, d))
    ours, theirs = fit_kmeans(X, X[:k]), KMeans(k, init=X[:k], n_init=1, tol=0, max_iter=1000).fit(X)
    assert np.array_equal(ours.labels, theirs.labels_)
    assert np.allclose(ours.centers, theirs.cluster_centers_, atol=1e-12)
    assert ours.loss == pytest.approx(theirs.inertia_)
    assert np.array_equal(ours.predict(X), ours.labels)


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 9), st.sampled_from([0, 0.1, 1e9]))
def test_skipping_changes_no_round_even_among_ties(seed, d, k, shift):
    X = np.random.default_rng(seed).integers(0, 5, (60, d)) + float(shift)
    states = list(lloyd(X, X[:k]))
    for state, (centers, labels) in zip(states, plain_lloyd(X, X[:k]), strict=True):
        assert np.array_equal(state.labels, labels)
        assert np.array_equal(state.centers, centers)
    assert np.all(np.diff([state.loss for state in states]) <= 1e-9)


def test_a_tie_goes_to_the_first_center_in_a_later_round_too():
    first, second, *_ = lloyd([0, 2, 6], [0, 3])
    assert (first.labels.tolist(), second.labels.tolist()) == ([0, 1, 1], [0, 0, 1])


@pytest.mark.parametrize("X", [[0, 0, 1, 1], [0.1, 0.1, 0.1, 0.7, 0.7, 0.7]])
def test_empty_cluster_keeps_its_center_and_is_reported(X):
    fit = fit_kmeans(X, [X[0], X[0], X[-1]])
    assert (fit.loss, fit.empty, fit.rounds) == (0, [1], 1)
    assert fit.centers.ravel().tolist() == [X[0], X[0], X[-1]]


def test_a_huge_value_leaves_no_trace_in_a_cluster_that_it_left():
    fit = fit_kmeans([0.1, 0.2, 0.3, 1e15, 1.5e15], [0, 2.5e15])
    assert fit.centers.ravel() == pytest.approx([0.2, 1.25e15], rel=1e-15, abs=0)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-100, 0), (1e100, 0)])
def test_shift_and_scale_change_no_label(scale, shift):
    X = cloud("blobs", 300)[0]
    moved = X * scale + shift
    assert np.array_equal(fit_kmeans(moved, moved[:5]).labels, fit_kmeans(X, X[:5]).labels)


def test_formulas():
    assert squared_distances([50000], [50000.001])[0, 0] ** 0.5 == pytest.approx(0.001, rel=1e-7)
    assert squared_distances([[0, 0], [1, 1]], [[3, 4]]).tolist() == [[25], [13]]
    assert kmeans_loss([0, 1, 5], [0, 4], [1, 0, 1]) == 18


def test_round_limit_is_reported():
    X = cloud("xor", 300)[0]
    fit = fit_kmeans(X, X[:6], max_rounds=2)
    assert (fit.rounds, fit.converged) == (2, False)
    assert np.array_equal(fit.labels, fit.predict(X))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lloyd([1, np.nan], [1]), "not_finite"),
        (lambda: fit_kmeans([], [1]), "empty"),
        (lambda: fit_kmeans([1, 2], [1, 2, 3]), "too_many_clusters"),
        (lambda: fit_kmeans([[1, 2]], [[1]]), "columns"),
        (lambda: fit_kmeans([1], [1]).predict([[1, 2]]), "columns"),
        (lambda: kmeans_loss([1, 2], [1], [0, 1]), "cluster_numbers"),
        (lambda: kmeans_loss([1, 2], [1], [0]), "lengths"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError) as error:
        call()
    assert error.value.cause.endswith(cause)
    assert error.value.message("zh") != error.value.message("en")


def test_threads_agree_and_leave_the_input_alone():
    X = np.random.default_rng(0).normal(size=(1500, 8))
    before = X.copy()
    with ThreadPoolExecutor(3) as pool:
        fits = list(pool.map(lambda _: clustering.fit_spectral(X, 3), range(3)))
    assert all(np.array_equal(fit.labels, fits[0].labels) for fit in fits)
    assert np.array_equal(X, before)


def test_seeding_draws_the_same_rows_when_shared_between_threads(monkeypatch):
    X = np.random.default_rng(0).normal(size=(5000, 3))
    alone = clustering.starting_centers(X, 12, seeding="greedy")
    monkeypatch.setattr("engine.pool.THREADS", 3)
    monkeypatch.setattr("engine.clustering.seeding.SHARD_WORK", 1)
    assert np.array_equal(clustering.starting_centers(X, 12, seeding="greedy"), alone)
