"""The compiled descents take the steps that the formulas prescribe."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import linear
from engine.linear.descent import STEPS_AT_ONCE

RATE, STEPS = 0.01, 2 * STEPS_AT_ONCE + 1
each_size = pytest.mark.parametrize("n", [3, 40, 30_000])


def table(n):
    rng = np.random.default_rng(0)
    X = rng.normal(1, 1, (n, 3))
    return X, X @ [2, 0, -1] + rng.normal(size=n)


def theta(state):
    return np.append(state.weights, state.intercept)


def moves(states):
    states = list(states)
    assert [state.step for state in states] == list(range(STEPS + 1))
    return pairwise(states)


@each_size
def test_least_squares(n):
    X, y = table(n)
    for now, after in moves(linear.least_squares_steps(X, y, RATE, STEPS)):
        model = X, y, now.weights, now.intercept
        assert now.loss == pytest.approx(linear.squared_loss(*model))
        assert_allclose(
            theta(after), linear.gradient_step(theta(now), linear.squared_loss_gradient(*model), RATE)
        )


@each_size
def test_lasso(n):
    X, y = table(n)
    for now, after in moves(linear.lasso_steps(X, y, 0.2, RATE, STEPS, [1, 1, 1])):
        model = X, y, now.weights, now.intercept
        gradient = linear.squared_loss_gradient(*model)
        assert now.loss == pytest.approx(linear.lasso_objective(*model, 0.2))
        assert gradient[-1] == pytest.approx(0, abs=1e-12)
        assert_allclose(
            after.weights, linear.proximal_step(now.weights, gradient[:-1], RATE, 0.2), atol=1e-12
        )


@each_size
@pytest.mark.parametrize("start", [None, [900, -900, 0, 1]])
def test_logistic(n, start):
    X, scores = table(n)
    y = scores > np.median(scores)
    for now, after in moves(linear.logistic_steps(X, y, RATE, 0.5, STEPS, start)):
        losses = linear.logistic_loss((2 * y - 1) * now.decision(X))
        assert now.loss == pytest.approx((losses.sum() + 0.25 * now.weights @ now.weights) / n)
        gradient = linear.logistic_gradient(X, y, now.weights, now.intercept, 0.5)
        assert_allclose(theta(after), linear.gradient_step(theta(now), gradient, RATE), atol=1e-12)


def test_a_gradient_that_overflows_diverges():
    X = [[1e150, 1e150], [-1e150, 1e150], [1e150, -1e150]]
    states = list(linear.least_squares_steps(X, [0, 0, 0], 1, start=[1e150, 2e149, 0]))
    assert [state.status for state in states] == ["diverged"]


def test_timestamps_do_not_make_a_slow_descent_look_unsteady():
    X, y = table(40)
    assert list(linear.lasso_steps(X + 1.7e12, y, 0.1, 0.1, 100))[-1].status == "out_of_steps"
