"""The formulas that answer keys call, against published and independently worked values."""

import math

import numpy as np
import pytest

from engine.ensembles.boosting import (
    LOSSES,
    derivatives,
    fit_boosting,
    gain_curve,
    initial_score,
    leaf_value,
    leaf_weight,
    mean_loss,
    missing_gains,
    missing_goes_left,
    node_score,
    pseudo_residuals,
    sigmoid,
    split_gain,
)
from engine.errors import InputError

# Starmer, StatQuest, "XGBoost Part 1: Regression". Its gains omit the paper's ½, so ours are half of them.
DOSE, EFFECT = np.array([10.0, 20, 25, 35]), np.array([-10.0, 7, 8, -7])
G, H = 0.5 - EFFECT, np.ones(4)


def statquest_tree(depth, l2=0.0, gamma=0.0):
    return fit_boosting(DOSE, EFFECT, "squared", 1, 0.3, depth, l2, gamma=gamma, initial=0.5)


def test_statquest_gains():
    curve = gain_curve(DOSE, G, H)
    assert node_score(G.sum(), 4.0) == 4
    assert curve.thresholds.tolist() == [15, 22.5, 30]
    assert 2 * curve.gains == pytest.approx([120.33, 4, 56.33], abs=0.005)
    assert 2 * gain_curve(DOSE[1:], G[1:], H[1:]).gains == pytest.approx([28.17, 140.17], abs=0.005)
    assert leaf_weight(G[0], 1.0) == -10.5


def test_statquest_with_lambda():
    assert node_score(G.sum(), 4.0, l2=1.0) == pytest.approx(3.2)
    assert 2 * gain_curve(DOSE, G, H, l2=1).gains.max() == pytest.approx(62.48, abs=0.01)
    assert statquest_tree(1, l2=1).as_tree(0).predict(np.array([[10.0]])) == [[-5.25]]


def test_statquest_tree():
    model = statquest_tree(2)
    splits = model.trees[0][~model.trees[0]["is_leaf"]]
    assert splits["threshold"].tolist() == [15, 30]
    assert 2 * splits["gain"] == pytest.approx([120.33, 140.17], abs=0.005)
    assert model.predict(DOSE) == pytest.approx([-2.65, 2.6, 2.6, -1.75])


def test_a_split_must_gain_more_than_gamma():
    assert len(statquest_tree(1, gamma=60.1).trees[0]) == 3
    assert len(statquest_tree(1, gamma=60.2).trees[0]) == 1
    assert len(fit_boosting([0, 1], [-1, 1], n_rounds=1, gamma=1).trees[0]) == 1


def test_split_gain_by_hand():
    assert split_gain(-3, 2, 4, 3, l2=1, gamma=0.5) == pytest.approx(0.5 * (9 / 3 + 16 / 4 - 1 / 6) - 0.5)


@pytest.mark.parametrize("loss", LOSSES)
def test_derivatives_match_finite_differences(loss):
    step = 1e-4
    for y, F in np.array([[[0], [0.3]], [[1], [-1.2]], [[1], [2.5]]]):
        below, at, above = (mean_loss(loss, y, F + shift) for shift in (-step, 0, step))
        g, h = derivatives(loss, y, F)
        assert g == pytest.approx((above - below) / (2 * step), abs=1e-6)
        assert pseudo_residuals(loss, y, F) == -g
        assert h == pytest.approx(1 if loss == "absolute" else (above - 2 * at + below) / step**2, abs=1e-5)


def test_initial_scores():
    assert initial_score("squared", np.array([1.0, 2, 9, 4])) == 4
    assert initial_score("absolute", np.array([1.0, 2, 9, 4])) == 3
    assert initial_score("logistic", np.array([1.0, 1, 1, 0])) == pytest.approx(math.log(3))
    with pytest.raises(InputError, match="two classes"):
        initial_score("logistic", np.ones(3))


def test_leaf_values():
    y, F = np.array([1.0, 2, 9]), np.ones(3)
    assert leaf_value("squared", y, F) == 3
    assert leaf_value("squared", y, F, l2=1) == 2.25
    assert leaf_value("absolute", y, F) == 1
    p_is_three_quarters = np.full(3, math.log(3))
    assert leaf_value("logistic", np.array([1.0, 1, 0]), p_is_three_quarters) == pytest.approx(-4 / 9)


def test_extreme_scores_stay_finite():
    F = np.array([-1e4, 1e4])
    assert sigmoid(F).tolist() == [0, 1]
    assert mean_loss("logistic", np.array([1.0, 0]), F) == 1e4


def test_missing_rows_join_the_side_they_resemble():
    left, right = missing_gains(-4, 2, 3, 2, 2, 1)
    assert (left, right) == pytest.approx((0.5 * (4 / 3 + 9 / 2 - 0.2), 0.5 * (8 + 25 / 3 - 0.2)))
    assert not missing_goes_left(-4, 2, 3, 2, 2, 1)
    assert missing_goes_left(-4, 2, 3, 2, -2, 1)
    curve = gain_curve([2, 1, np.nan, 2, 1], [1, -1, 2, 2, -3], np.ones(5))
    assert (curve.missing_left, curve.missing_right, curve.gains) == pytest.approx((left, right, right))


@pytest.mark.parametrize("x", [[3, 3], [np.nan, np.nan], [3, np.nan]])
def test_a_curve_without_thresholds_is_empty(x):
    assert gain_curve(x, [1, -1], [1, 1]).gains.size == 0


def test_a_curve_refuses_hessians_that_it_would_divide_by_zero():
    with pytest.raises(InputError, match="must be positive"):
        gain_curve([1, 2], [1, -1], [0, 1])
