"""What demos read from the rounds and the model, and the refusals."""

import tracemalloc

import numpy as np
import pytest

from engine.data.points import cloud, wave
from engine.ensembles.boosting import LOSSES, boost, fit_boosting, mean_loss, pseudo_residuals
from engine.errors import InputError
from engine.pool import THREADS

X, Y = cloud("moons", 600)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("options", [{}, {"row_share": 0.3, "feature_share": 0.5, "max_bins": 40}])
def test_rounds_agree_with_the_model(loss, options):
    holed = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    steps = list(boost(holed, Y, loss, 15, 0.3, 5, allow_missing=True, **options))
    model = steps[-1].model
    stages, losses = model.staged_scores(holed), model.staged_loss(holed, Y)
    assert np.array_equal(stages[-1], model.scores(holed))
    for m, step in enumerate(steps):
        assert len(step.model.trees) == m + 1
        assert np.array_equal([step.before, step.after], stages[m : m + 2])
        assert np.array_equal(-step.g, pseudo_residuals(loss, Y, step.before))
        assert np.array_equal(step.after, step.before + 0.3 * step.tree["value"][step.leaves])
        assert losses[m + 1] == mean_loss(loss, Y, step.after)


def test_sampling_is_seeded_and_even():
    wide = np.column_stack([X, -X])

    def draw(seed):
        return list(boost(wide[:20], Y[:20], n_rounds=400, row_share=0.25, feature_share=0.5, seed=seed))

    steps = draw(1)
    for step in steps:
        assert (len(set(step.rows)), len(set(step.features))) == (5, 2)
        assert set(step.tree["feature"][~step.tree["is_leaf"]]) <= set(step.features)
    # 100 draws each are expected, with a standard deviation of 8.7.
    assert np.bincount(np.concatenate([step.rows for step in steps])) == pytest.approx([100] * 20, abs=35)
    assert np.array_equal(steps[-1].after, draw(1)[-1].after)
    assert not np.array_equal(steps[-1].after, draw(2)[-1].after)


def test_painted_grids_equal_descents_even_on_thresholds():
    model = fit_boosting(X, Y, "logistic", 30, 0.3, 3)
    thresholds = np.concatenate([tree["threshold"][~tree["is_leaf"]] for tree in model.trees])
    xs, ys = np.sort(thresholds[:90]), np.sort(np.append(thresholds[:60], [-9, 9]))
    points = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])
    stages = model.staged_scores(points)
    assert np.array_equal([picture.ravel() for picture in model.staged_grid(xs, ys)], stages)
    assert np.array_equal(model.scores(points), stages[-1])


@pytest.mark.parametrize("hole", [0.0, np.nan])
def test_many_points_on_a_line(hole):
    model = fit_boosting(*wave(80), allow_missing=True)
    line = np.append(np.linspace(-4, 4, 5000), hole)
    assert np.array_equal(model.predict(line), model.staged_scores(line)[-1])


def test_painting_keeps_present_values_apart_from_missing_ones():
    model = fit_boosting([1, 2, np.nan], [0, 0, 9], "squared", 1, 1, 1, allow_missing=True)
    assert (model.predict(np.linspace(-9, 9, 5000)) == 0).all()


def test_labels_may_be_text():
    names = np.array(["否", "是"])[Y]
    model = fit_boosting(X, names.tolist(), "logistic", 50, 0.3, 3)
    assert np.mean(model.predict(X) == names) > 0.98
    assert np.array_equal(model.predict(X) == "是", model.probabilities(X) >= 0.5)
    positive = Y == 1
    expected = -np.log(model.probabilities(X[positive])).mean()
    assert model.staged_loss(X[positive], names[positive])[-1] == pytest.approx(expected)


def test_an_even_chance_is_positive():
    assert fit_boosting([0, 0], ["a", "b"], "logistic").predict([0]) == ["b"]


def test_the_shared_tree_form():
    for m, step in enumerate(boost(X, Y, "logistic", 4)):
        tree = step.model.as_tree(m)
        assert np.array_equal(step.leaves, tree.apply(X))
        assert np.array_equal(np.bincount(step.leaves)[tree.leaves], tree.weight[tree.leaves])
        assert np.array_equal(tree.predict(X)[:, 0], step.tree["value"][step.leaves])


def test_stages_of_many_rows_are_those_of_few():
    model = fit_boosting(X, Y, "logistic", 10)
    points, y = np.tile(X, (41, 1)), np.tile(Y, 41)
    assert np.array_equal(model.staged_scores(points), np.tile(model.staged_scores(X), 41))
    assert model.staged_loss(points, y) == pytest.approx(model.staged_loss(X, Y), rel=1e-12)


def test_a_long_loss_curve_keeps_few_scores_at_a_time():
    model = fit_boosting(X, Y, "squared", 200, max_depth=1)
    points, y, expected = np.tile(X, (170, 1)), np.tile(Y, 170), model.staged_loss(X, Y)
    tracemalloc.start()
    losses = model.staged_loss(points, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert losses == pytest.approx(expected, rel=1e-12)
    # All the scores together take 164 MB.
    assert peak < THREADS * 12e6


def test_inputs_stay_untouched():
    points, y = np.tile(X, (20, 1)), np.tile(Y, 20).astype(float)
    for loss in LOSSES:
        fit_boosting(points, y, loss, 2, 1, 2, 1, gamma=1, initial=0, feature_share=0.5).staged_scores(X[::2])
        fit_boosting(np.asfortranarray(points), y, loss, 2).predict(points)
    assert np.array_equal(points[:600], X)
    assert np.array_equal(y[:600], Y)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": [0, np.nan, 2]}, "checks.not_finite"),
        ({"X": [0, np.inf, 2], "allow_missing": True}, "checks.not_finite"),
        ({"y": [0, np.nan, 1], "allow_missing": True}, "checks.not_finite"),
        ({"X": [], "y": []}, "checks.empty"),
        ({"y": [0, 1]}, "checks.lengths"),
        ({"y": ["a", "b", "a"]}, "checks.not_numbers"),
        ({"loss": "hinge"}, "checks.option"),
        ({"loss": "logistic", "y": [1, 1, 1]}, "boosting.two_classes"),
        ({"loss": "logistic", "y": [0, 1, 2]}, "boosting.two_classes"),
        ({"n_rounds": 0}, "checks.whole_from"),
        ({"max_depth": 0}, "checks.whole_between"),
        ({"max_bins": 256}, "checks.whole_between"),
        ({"learning_rate": 0}, "checks.interval"),
        ({"l2": -1}, "checks.interval"),
        ({"gamma": np.nan}, "checks.interval"),
        ({"row_share": 1.5}, "checks.interval"),
    ],
)
def test_bad_input_is_refused_before_the_first_round(change, cause):
    with pytest.raises(InputError) as refusal:
        boost(**{"X": [0, 1, 2], "y": [0, 1, 1]} | change)
    assert refusal.value.cause == cause


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit_boosting(X, Y).predict([[1, 2, 3]]), "checks.columns"),
        (lambda: fit_boosting(X, Y).predict([[1, np.nan]]), "checks.not_finite"),
        (lambda: fit_boosting(X, Y).probabilities(X), "boosting.no_probabilities"),
        (lambda: fit_boosting(X, Y).staged_grid([1, 0], [0, 1]), "boosting.grid_order"),
        (lambda: fit_boosting(X[:, 0], Y).staged_grid([0], [0]), "boosting.grid_features"),
        (lambda: fit_boosting(X, Y, "logistic").staged_loss(X, Y + 1), "boosting.unknown_label"),
    ],
)
def test_the_model_refuses_in_both_languages(call, cause):
    with pytest.raises(InputError) as refusal:
        call()
    assert refusal.value.cause == cause
    assert refusal.value.message("zh") != refusal.value.message("en")
