"""Fits against scikit-learn and an exhaustive search, and the awkward cases."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)

from engine.ensembles.boosting import LOSSES, boost, fit_boosting, growing, leaf_value
from engine.ensembles.boosting.binning import MISSING, bin_columns


def table(n, d=3, seed=0, loss="squared", missing=0.0):
    """Values that float32 holds exactly, since scikit-learn's exact trees convert to it."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-100, 100, (n, d)) / 32
    y = np.sin(X[:, 0]) + X[:, 1] * X[:, -1] / 3 + rng.normal(0, 0.8, n)
    X[rng.random(X.shape) < missing] = np.nan
    return X, (y > 0).astype(float) if loss == "logistic" else y


@pytest.mark.parametrize("n", [150, 3000])
def test_squared_loss_matches_scikit_learn(n):
    X, y = table(n)
    peer = GradientBoostingRegressor(n_estimators=20, max_depth=4, random_state=0).fit(X, y)
    assert fit_boosting(X, y, "squared", 20, 0.1, 4).predict(X) == pytest.approx(peer.predict(X), abs=1e-10)


def test_friedmans_logistic_trees_match_scikit_learn():
    X, y = table(400, loss="logistic")
    peer = GradientBoostingClassifier(n_estimators=20, max_depth=2, random_state=0).fit(X, y)
    model = fit_boosting(X, y, "logistic", 20, 0.1, 2, second_order=False)
    assert model.probabilities(X) == pytest.approx(peer.predict_proba(X)[:, 1], abs=1e-10)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_second_order_trees_match_scikit_learn(missing):
    X, y = table(3000, 8, loss="logistic", missing=missing)
    peer = HistGradientBoostingClassifier(max_iter=15, max_depth=3, min_samples_leaf=1, l2_regularization=2)
    model = fit_boosting(X, y, "logistic", 15, 0.1, 3, 2, allow_missing=True)
    # Its gradients are float32.
    assert model.scores(X) == pytest.approx(peer.fit(X, y).decision_function(X), abs=1e-6)


def test_absolute_loss_is_as_accurate_as_scikit_learn():
    (X, y), (X_test, y_test) = table(2000), table(2000, seed=1)
    peer = HistGradientBoostingRegressor(loss="absolute_error", max_iter=50, max_depth=3, min_samples_leaf=1)
    error = np.abs(peer.fit(X, y).predict(X_test) - y_test).mean()
    model = fit_boosting(X, y, "absolute", 50, 0.1, 3)
    assert model.staged_loss(X_test, y_test)[-1] == pytest.approx(error, rel=0.02)


def exhaustive_splits(X, g, depth, l2):
    """(feature, threshold) level by level, in exact arithmetic, with h = 1."""

    def score(rows):
        return Fraction(int(g[rows].sum()) ** 2, len(rows) + l2)

    level, splits = [np.arange(len(g))], []
    for _ in range(depth):
        children = []
        for rows in level:
            best, choice = score(rows), None
            for j in range(X.shape[1]):
                values = np.unique(X[rows, j])
                for threshold in (values[:-1] + values[1:]) / 2:
                    sides = rows[X[rows, j] <= threshold], rows[X[rows, j] > threshold]
                    if sum(map(score, sides)) > best:
                        best, choice = sum(map(score, sides)), ((j, threshold), sides)
            if choice:
                splits.append(choice[0])
                children += choice[1]
        level = children
    return splits


@given(st.integers(0, 10**6), st.integers(2, 40), st.integers(0, 2))
def test_splits_and_ties_match_an_exhaustive_search(seed, n, l2):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 6, (n, 3)), rng.integers(-2, 3, n)
    # A tenth has no exact float, so tied gains differ in their last digits.
    tree = fit_boosting(X, y / 10, "squared", 1, 1, 4, l2, initial=0).trees[0]
    assert tree[~tree["is_leaf"]][["feature", "threshold"]].tolist() == exhaustive_splits(X, -y, 4, l2)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("second_order", [True, False])
def test_leaves_hold_the_formula_over_the_sampled_rows(loss, second_order):
    X, y = table(200, loss=loss)
    for step in boost(X, y, loss, 5, 0.2, 3, 0.5, row_share=0.6, second_order=second_order):
        for leaf in np.flatnonzero(step.tree["is_leaf"]):
            rows = step.rows[step.leaves[step.rows] == leaf]
            expected = leaf_value(loss, y[rows], step.before[rows], 0.5)
            assert step.tree["value"][leaf] == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize(
    "x", [[0, 1e-7], [50000, 50000.001], [1 + 2**-52, 1 + 2**-51], [0, 5e-324], [-1e150, 1e150]]
)
@pytest.mark.parametrize("loss", LOSSES)
def test_any_two_values_split(x, loss):
    assert fit_boosting(x, [0, 1], loss, 1, 1, 1).predict(x).tolist() == [0, 1]


@pytest.mark.parametrize(("scale", "shift"), [(1e-100, 0), (1e140, 0), (1, 1e6)])
def test_the_units_do_not_matter(scale, shift):
    X, y = table(200)
    moved = fit_boosting(X * scale + shift, y * scale + shift, n_rounds=10).predict(X * scale + shift)
    assert (moved - shift) / scale == pytest.approx(fit_boosting(X, y, n_rounds=10).predict(X), abs=1e-7)


@pytest.mark.parametrize("loss", LOSSES)
def test_row_order_does_not_matter(loss):
    X, y = table(500, loss=loss)
    forward, backward = (fit_boosting(X[::s], y[::s], loss, 20).scores(X) for s in (1, -1))
    assert forward == pytest.approx(backward, abs=1e-11)


def test_nothing_to_learn_gives_single_leaves():
    for X, y in [([[1, 2]], [5]), (np.ones((4, 2)), [1, 2, 8, 9]), (np.eye(3), [5, 5, 5])]:
        model = fit_boosting(X, y, n_rounds=3)
        assert [len(tree) for tree in model.trees] == [1, 1, 1]
        assert (model.predict(X) == 5).all()


def test_a_deep_tree_fits_every_row():
    rng = np.random.default_rng(0)
    X, y = np.column_stack(np.divmod(np.arange(6000), 100)), rng.normal(size=6000)
    assert fit_boosting(X, y, "squared", 1, 1, 64).predict(X) == pytest.approx(y, abs=1e-9)


def test_separable_classes_stay_finite_and_right():
    X, _ = table(100)
    y = X[:, 0] > 0.5
    model = fit_boosting(X, y, "logistic", 1500, 1, 3)
    assert np.abs(model.scores(X)).max() < 100
    assert (model.predict(X) == y).all()


@pytest.mark.parametrize("initial", [-800, -60, -37, 60])
def test_vanishing_hessians_never_leave_a_leaf_empty(initial):
    X, y = table(700, loss="logistic", missing=0.1)
    model = fit_boosting(X, y, "logistic", 5, 0.01, 6, allow_missing=True, initial=initial)
    assert all((tree["stop"] > tree["start"]).all() for tree in model.trees)
    assert (np.diff(model.staged_loss(X, y)) < 0).all()


@pytest.mark.parametrize("second_order", [True, False])
def test_a_rare_class_never_raises_the_training_loss(second_order):
    # The first Newton step for the last two rows is about 500, where 7 would be right.
    x, y = [0] * 998 + [1, 1], [0] * 999 + [1]
    model = fit_boosting(x, y, "logistic", 60, 1, 1, second_order=second_order)
    assert (np.diff(model.staged_loss(x, y)) <= 1e-15).all()
    assert model.probabilities([0, 1]) == pytest.approx([0, 0.5], abs=1e-9)


@pytest.mark.parametrize(("target", "side"), [(0, 1), (10, 4)])
def test_missing_values_learn_a_side(target, side):
    model = fit_boosting([1, 2, 3, 4, np.nan], [0, 0, 10, 10, target], "squared", 1, 1, 1, allow_missing=True)
    assert model.trees[0]["threshold"][0] == 2.5
    assert model.predict([np.nan, side]) == pytest.approx([target, target])


def test_being_missing_can_be_the_split():
    X = [[np.nan, 1], [np.nan, 2], [np.nan, np.nan]]
    model = fit_boosting(X, [0, 0, 9], "squared", 1, 1, 1, allow_missing=True)
    assert model.predict([[0, 1e9], [0, np.nan]]) == pytest.approx([0, 9])


@pytest.mark.parametrize("y", [[0, 0, 9], [9, 0, 0]])
def test_unseen_missing_values_follow_the_heavier_side(y):
    model = fit_boosting([1, 2, 3], y, "squared", 1, 1, 1, allow_missing=True)
    assert model.predict([np.nan]) == pytest.approx([0])


@given(st.integers(0, 10**6), st.sampled_from([2, 7, 255]), st.sampled_from([0, 1, 3]))
def test_bins_are_ordered_and_hold_their_values(seed, max_bins, decimals):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=800).round(decimals) * (rng.random(800) < rng.random())
    codes, (count,), (lowest,), (highest,) = bin_columns(np.append(x, np.nan)[:, None], max_bins)
    assert codes[0, -1] == MISSING
    assert ((lowest[codes[0, :-1]] <= x) & (x <= highest[codes[0, :-1]])).all()
    assert (highest[: count - 1] < lowest[1:count]).all()
    assert count == len(set(x)) if len(set(x)) <= max_bins else count <= max_bins


@pytest.mark.parametrize("common", [-1, 0.5, 2])
def test_one_common_value_leaves_the_bins_to_the_rest(common):
    x = np.append(np.linspace(0, 1, 1000), np.full(9000, common))
    assert bin_columns(x[:, None], 255).counts[0] > 200


@pytest.mark.parametrize("threads", [2, 3, 8])
def test_the_number_of_threads_and_of_visitors_changes_nothing(monkeypatch, threads):
    X, y = table(12_000, 7, loss="logistic", missing=0.1)
    X = np.column_stack([X, X])

    def fit(_):
        model = fit_boosting(X, y, "logistic", 4, 0.3, 6, allow_missing=True, feature_share=0.9)
        return [tree[["feature", "threshold", "missing_left", "value"]].tolist() for tree in model.trees]

    monkeypatch.setattr("engine.pool.THREADS", 1)
    alone = fit(0)
    monkeypatch.setattr("engine.pool.THREADS", threads)
    with ThreadPoolExecutor(4) as visitors:
        assert list(visitors.map(fit, range(4))) == [alone] * 4


@pytest.mark.parametrize(("d", "share"), [(3, 1), (4, 1), (11, 0.7), (54, 1)])
def test_features_that_share_a_byte_grow_the_same_trees(monkeypatch, d, share):
    X, y = table(4000, d, missing=0.1)
    X = np.round(2.3 * X)
    assert bin_columns(X, 255).counts.max() == 15
    paired = fit_boosting(X, y, n_rounds=5, max_depth=4, feature_share=share, allow_missing=True)
    monkeypatch.setattr(growing, "ROWS_PER_LEAF_TO_PAIR", len(X))
    single = fit_boosting(X, y, n_rounds=5, max_depth=4, feature_share=share, allow_missing=True)
    assert np.array_equal(paired.staged_scores(X), single.staged_scores(X))
