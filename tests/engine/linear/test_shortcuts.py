"""The faster routes for tall tables, wide tables and many rows give the answers of the careful ones."""

import numpy as np
import pytest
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
