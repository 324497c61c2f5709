"""The faster routes for tall tables, wide tables and many rows give the answers of the careful ones."""

import numpy as np
import pytest
from sklearn.metrics import pairwise_kernels
from sklearn.svm import SVC

from engine import linear
from engine.linear import smo
from engine.linear.factoring import BLOCK_CELLS, lengths

RNG = np.random.default_rng(0)
WIDE, TARGET = RNG.normal(size=(12, 30)), RNG.normal(size=12)


def shortest_fit(X, y):
    return np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ (y - y.mean())


def test_a_table_of_several_blocks_far_from_the_origin():
    X = RNG.integers(-9, 10, (BLOCK_CELLS + 7, 3)).astype(float)
    y = X @ [1, -2, 3] + RNG.normal(size=len(X))
    assert linear.fit_least_squares(X + 1e9, y).weights == pytest.approx(shortest_fit(X, y), rel=1e-9)


@pytest.mark.parametrize(("rows", "rank"), [(np.arange(12), 11), (np.arange(12) % 10, 9)])
def test_a_wide_table_gets_the_shortest_fit(rows, rank):
    fit = linear.fit_least_squares(WIDE[rows], TARGET)
    assert fit.rank == rank and fit.weights == pytest.approx(shortest_fit(WIDE[rows], TARGET))


def test_rounding_noise_in_a_wide_table_is_not_fitted():
    assert linear.fit_least_squares(1 + 1e-16 * WIDE, TARGET).rank == 0


@pytest.mark.parametrize("penalty", [1e-8, 1, 1e8])
def test_wide_ridge_agrees_with_the_svd(penalty):
    U, s, Vt = np.linalg.svd(WIDE - WIDE.mean(axis=0), full_matrices=False)
    expected = (s / (s**2 + penalty) * (TARGET @ U))[:-1] @ Vt[:-1]
    assert linear.fit_ridge(WIDE, TARGET, penalty).weights == pytest.approx(expected, rel=1e-8)


def test_lengths_whose_squares_vanish():
    assert lengths(np.array([[3e-200, 3], [4e-200, 4]])) / [1e-200, 1] == pytest.approx([5, 5])


@pytest.mark.parametrize("name", ["linear", "polynomial", "rbf"])
def test_shrinking_reaches_the_same_machine(name, monkeypatch):
    rounds, step_among = [], smo._step_among
    monkeypatch.setattr(smo, "_step_among", lambda *given: rounds.append(1) or step_among(*given))
    rng = np.random.default_rng(1)
    X = rng.normal(size=(1500, 6))
    y = X[:, 0] - X[:, 5] + rng.normal(size=len(X)) > 0
    fit = linear.fit_svm(X, y, 2, linear.Kernel(name, 0.1))
    peer = SVC(C=2, kernel=name.replace("polynomial", "poly"), gamma=0.1, coef0=1, tol=1e-6).fit(X, y)
    assert rounds and fit.converged
    assert fit.decision(X) == pytest.approx(peer.decision_function(X), abs=1e-3)


def test_nearly_collinear_columns_in_several_blocks():
    rng = np.random.default_rng(2)
    X = rng.normal(size=(BLOCK_CELLS, 3)) + 1e5 * rng.normal(size=(BLOCK_CELLS, 1))
    y = X @ [1, -2, 3] + rng.normal(size=len(X))
    assert linear.fit_least_squares(X, y).weights == pytest.approx(shortest_fit(X, y), rel=1e-8)


def test_logistic_regression_on_many_rows_has_no_gradient_left():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(40_001, 12)) * np.geomspace(0.1, 10, 12) + 50
    y = X[:, 3] - X[:, 8] + rng.logistic(size=len(X)) > 0
    fit = linear.fit_logistic(X, y, 2.0)
    assert fit.converged and abs(linear.logistic_gradient(X, y, fit.weights, fit.intercept, 2.0)).max() < 1e-9


@pytest.mark.parametrize("offset", [0, 1e4])
def test_descents_on_a_tall_table_follow_the_formulas_on_all_its_rows(offset):
    rng = np.random.default_rng(4)
    X = rng.normal(size=(2_000, 3)) * [1, 30, 0] + offset
    y = X[:, 0] + rng.normal(size=len(X))
    rate = linear.largest_stable_rate(linear.with_ones(X)) / 3
    theta = np.zeros(4)
    for state in linear.least_squares_steps(X, y, rate, 10):
        assert [*state.weights, state.intercept] == pytest.approx(theta, rel=1e-9, abs=1e-15)
        assert state.loss == pytest.approx(linear.squared_loss(X, y, theta[:3], theta[3]), rel=1e-9)
        theta = linear.gradient_step(theta, linear.squared_loss_gradient(X, y, theta[:3], theta[3]), rate)
    last = list(linear.lasso_steps(X, y, 0.1, max_steps=20_000))[-1]
    assert last.weights == pytest.approx(linear.fit_lasso(X, y, 0.1).weights, abs=1e-4)
    assert last.loss == pytest.approx(linear.lasso_objective(X, y, last.weights, last.intercept, 0.1))


def test_the_rss_surface_of_a_tall_table():
    x, y = np.random.default_rng(5).normal(3, 1, (2, 1_000))
    expected = [[((y - w * x - b) ** 2).sum() for w in (-1, 0, 2)] for b in (0, 5)]
    assert np.allclose(linear.rss_surface(x, y, [-1, 0, 2], [0, 5]), expected, rtol=1e-12)


@pytest.mark.parametrize("name", ["linear", "polynomial", "rbf"])
def test_a_kernel_matrix_of_several_blocks(name):
    X = np.random.default_rng(6).normal(size=(701, 5))
    expected = pairwise_kernels(X, X[:400], name, filter_params=True, gamma=0.3)
    assert np.allclose(linear.Kernel(name, 0.3).matrix(X, X[:400]), expected)


@pytest.mark.parametrize("offset", [1.7e9, 1.7e12, 1.7e15])
def test_lasso_steps_on_a_tall_table_of_timestamps(offset):
    rng = np.random.default_rng(7)
    X = rng.integers(-5, 6, (1_000, 2)).astype(float)
    y = X @ [1, -2] + rng.normal(size=len(X))
    near, far = (list(linear.lasso_steps(table, y, 0.1))[-1] for table in (X, X + offset))
    assert far.weights == pytest.approx(near.weights, rel=1e-11)


def test_a_tall_table_of_the_largest_values_allowed():
    X, y = np.resize([1e150, -1e150], 1_000), np.ones(1_000)
    assert linear.rss_surface(X, y, [0], [0]).item() == pytest.approx(1_000)
    assert next(linear.least_squares_steps(X, y, 1e-301)).loss == pytest.approx(0.5)


def test_the_rss_surface_of_two_columns_far_from_the_origin():
    X = np.random.default_rng(8).integers(-5, 6, (1_000, 2)).astype(float)
    near, far = (linear.rss_surface(table, X @ [1, -2], [0, 2], [-2, 1]) for table in (X, X + 1e14))
    assert far == pytest.approx(near, rel=1e-11)
