from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from engine.data.points import cloud, wave
from engine.ensembles import fit_forest
from engine.ensembles.forest import candidate_probability, hard_vote, soft_vote
from engine.errors import InputError
from engine.trees import fit_cart


def test_with_every_feature_each_tree_is_cart_on_its_sample():
    X, y = cloud("blobs", 100, 0.7)
    forest = fit_forest(X, y, 5, 0, max_features=2)
    for t, model in enumerate(forest.trees):
        rows = np.repeat(np.arange(100), forest.counts(t).astype(int))
        assert len(rows) == 100
        np.testing.assert_array_equal(model.tree.threshold, fit_cart(X[rows], y[rows]).tree.threshold)


def test_features_are_redrawn_evenly_at_every_split():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 9))
    forest = fit_forest(X, X[:, 8] > 0, 600, 0)
    assert forest.max_features == 3
    roots = np.array([model.tree.feature[0] for model in forest.trees])
    assert np.mean(roots == 8) == pytest.approx(candidate_probability(9, 3), abs=0.06)
    assert max(len(set(model.tree.feature) - {-1}) for model in forest.trees) > 3
    assert forest.importances.argmax() == 8
    assert forest.importances.sum() == pytest.approx(1)


def test_constant_candidates_do_not_end_a_branch():
    X = np.zeros((40, 16))
    X[20:, 5] = 1
    assert all(model.tree.n_leaves == 2 for model in fit_forest(X, X[:, 5], 20, 0).trees)


def test_votes_and_out_of_bag_error_by_counting():
    X, codes = cloud("blobs", 50, 0.8)
    y = np.array(["a", "b", "c"])[codes]
    forest = fit_forest(X, y, 8, 3)
    ballots = np.array([model.predict(X)[:, None] == forest.classes for model in forest.trees])
    unseen = np.array([forest.counts(t) == 0 for t in range(8)])
    errors = forest.out_of_bag_errors(X, y)
    for t, staged in enumerate(forest.staged_votes(X), 1):
        np.testing.assert_allclose(staged, ballots[:t].mean(axis=0))
        votes = (ballots * unseen[..., None])[:t].sum(axis=0)
        assert errors[t - 1] == pytest.approx(np.mean((votes.argmax(axis=1) != codes)[votes.any(axis=1)]))
    np.testing.assert_array_equal(forest.predict(X), forest.classes[ballots.sum(axis=0).argmax(axis=1)])


def test_classes_agree_with_scikit_learn():
    (X, y), (held, truth) = cloud("moons", 1000, 0.5), cloud("moons", 8000, 0.5, seed=1)
    ours, peer = fit_forest(X, y, 100, 0), RandomForestClassifier(oob_score=True, random_state=0).fit(X, y)
    assert np.mean(ours.predict(held) == truth) == pytest.approx(peer.score(held, truth), abs=0.01)
    assert 1 - ours.out_of_bag_errors(X, y)[-1] == pytest.approx(peer.oob_score_, abs=0.015)
    assert ours.importances == pytest.approx(peer.feature_importances_, abs=0.03)


def test_regression_averages_and_agrees_with_scikit_learn():
    x, y = wave(300)
    ours = fit_forest(x, y, 100, 0, criterion="squared_error")
    np.testing.assert_allclose(ours.predict(x), np.mean([model.predict(x) for model in ours.trees], axis=0))
    peer = RandomForestRegressor(oob_score=True, random_state=0).fit(x[:, None], y)
    assert ours.out_of_bag_errors(x, y)[-1] == pytest.approx(
        np.mean((peer.oob_prediction_ - y) ** 2), rel=0.05
    )


def test_a_seed_fixes_the_forest_on_any_thread():
    X, y = cloud("xor", 3000, 0.5)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: fit_forest(X, y, 12, 7).votes(X), range(4))
    assert all(np.array_equal(first, other) for other in others)
    np.testing.assert_array_equal(first, list(fit_forest(X, y, 15, 7).staged_votes(X))[11])
    assert not np.array_equal(first, fit_forest(X, y, 12, 8).votes(X))


def test_one_row_is_never_out_of_bag():
    forest = fit_forest([1], ["a"], 2, 0)
    assert forest.predict([5]).tolist() == ["a"]
    assert np.isnan(forest.out_of_bag_errors([1], ["a"])).all()


def test_hard_and_soft_votes_can_differ():
    probabilities = [[0.6, 0.4], [0.6, 0.4], [0, 1]]
    assert hard_vote(probabilities) == pytest.approx([2 / 3, 1 / 3])
    assert soft_vote(probabilities) == pytest.approx([0.4, 0.6])
    assert candidate_probability(4, 2, n_splits=3) == 7 / 8


@pytest.mark.parametrize(
    "call",
    [
        lambda: fit_forest([0, 1], [0, 1], 0, 0),
        lambda: fit_forest([0, 1], [0, 1], 3, -1),
        lambda: fit_forest([0, 1], [0], 3, 0),
        lambda: fit_forest([0, np.inf], [0, 1], 3, 0),
        lambda: fit_forest([0, 1], [0, 1], 3, 0, max_features=2),
        lambda: fit_forest([0, 1], [0, 1], 3, 0).predict([[0, 1]]),
        lambda: fit_forest([0, 1], [0, 1], 3, 0).out_of_bag_errors([0], [0]),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()


def test_stages_on_many_rows_are_those_of_smaller_forests():
    X, y = cloud("moons", 2500, 0.5)
    forest = fit_forest(X, y, 13)
    stages, errors = list(forest.staged_votes(X)), forest.out_of_bag_errors(X, y)
    for n_trees in (1, 10, 11, 13):
        smaller = fit_forest(X, y, n_trees)
        np.testing.assert_array_equal(stages[n_trees - 1], smaller.votes(X))
        votes = sum(
            np.eye(2)[model.predict(X)] * (smaller.counts(t) == 0)[:, None]
            for t, model in enumerate(smaller.trees)
        )
        assert errors[n_trees - 1] == np.mean((votes.argmax(axis=1) != y)[votes.any(axis=1)])
