"""Splitters, cross-validation and searches, beside scikit-learn's and by their properties."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import model_selection as peer
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from engine import InputError
from engine import validation as v
from engine.data.points import cloud
from engine.metrics import accuracy
from engine.neighbors import fit_knn

seeded = settings(max_examples=40, derandomize=True, deadline=None)
X, Y = cloud("moons", 53, 0.7)
POWERS = v.Range(0.01, 100)


def listed(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


@pytest.mark.parametrize(("n", "k"), [(2, 2), (23, 5), (20, 4), (7, 7)])
def test_unshuffled_folds_are_scikit_learns(n, k):
    assert listed(v.k_fold(n, k)) == listed(peer.KFold(k).split(np.zeros(n)))
    assert listed(v.leave_one_out(n)) == listed(peer.LeaveOneOut().split(np.zeros(n)))


@seeded
@given(st.lists(st.sampled_from("abcd"), min_size=6, max_size=60), st.integers(2, 6), st.integers(0, 99))
def test_folds_hold_out_each_row_once_and_stratified_ones_share_each_class(y, k, seed):
    stratified, rows = v.stratified_k_fold(y, k, seed), list(range(len(y)))
    for folds in (v.k_fold(len(y), k, seed), stratified):
        assert sorted(row for _, test in folds for row in test) == rows
        assert all(sorted([*train, *test]) == rows for train, test in folds)
        assert [len(test) for _, test in folds] == v.fold_sizes(len(y), k).tolist()
    for label in set(y):
        assert np.ptp(np.bincount(stratified.fold[np.array(y) == label], minlength=k)) <= 1


def test_a_seed_fixes_the_shuffle():
    for split in (partial(v.k_fold, 53, 5), partial(v.stratified_k_fold, Y, 5)):
        assert listed(split(1)) == listed(split(1)) != listed(split(2))


@pytest.mark.parametrize(("n", "share", "size"), [(100, 0.07, 7), (10, 0.25, 3), (2, 0.5, 1), (49, 1 / 7, 7)])
def test_hold_out_rounds_up(n, share, size):
    train, test = v.hold_out(n, share)
    assert len(test) == size and sorted([*train, *test]) == list(range(n))


def test_the_bootstrap_holds_out_what_it_never_drew():
    train, test = v.bootstrap(50_000)
    assert len(train) == 50_000 and test.tolist() == np.setdiff1d(range(50_000), train).tolist()
    assert len(test) / 50_000 == pytest.approx(1 / np.e, abs=0.005)
    assert all(len(v.bootstrap(2, seed).test) == 1 for seed in range(20))


def test_cross_validation_agrees_with_scikit_learn():
    names, folds = np.array(["no", "yes"])[Y], v.k_fold(53, 5, 0)
    ours = v.cross_validate(partial(fit_knn, k=3), X.tolist(), names.tolist(), folds, accuracy)
    assert ours == pytest.approx(peer.cross_val_score(KNeighborsClassifier(3), X, names, cv=list(folds)))


@pytest.mark.parametrize("points", [X, 1e9 + X, 1e-9 * X, X.round()], ids=["plain", "far", "tiny", "copies"])
def test_shared_rankings_give_what_refitting_gives(points):
    def refit(X, y):
        return fit_knn(X, y, 1)

    for splits, _, error in v.NearestNeighborRule(points, Y).estimates(4, seed=3).values():
        # Equal distances go to the earlier row, so the bootstrap's draws are put in order.
        ordered = [v.Split(np.sort(train), test) for train, test in splits]
        assert error == pytest.approx(1 - v.cross_validate(refit, points, Y, ordered, accuracy).mean())


def test_mean_and_sd_far_from_the_origin():
    assert v.mean_and_sd(1e9 + np.array([1, 2, 3])) == (1e9 + 2, 1)
    assert v.mean_and_sd([1, 3], ddof=0) == (2, 1)


def test_grid_search_agrees_with_scikit_learn():
    folds, values = v.k_fold(53, 4, 0), [1, 3, 5, 9, 15]
    theirs = peer.GridSearchCV(KNeighborsClassifier(), {"n_neighbors": values}, cv=list(folds)).fit(X, Y)
    ours = v.search(
        lambda k: 1 - v.cross_validate(partial(fit_knn, k=k), X, Y, folds, accuracy).mean(),
        v.grid_candidates({"k": values}),
    )
    assert ours.best["k"] == theirs.best_params_["n_neighbors"]
    assert 1 - ours.best_loss == pytest.approx(theirs.best_score_)
    grid = {"a": [1, 2, 3], "b": ["x", "y"]}
    assert list(v.grid_candidates(grid)) == list(peer.ParameterGrid(grid)) and v.grid_fits([3, 2], 5) == 30


def test_the_first_of_equal_candidates_stays_best():
    steps = list(v.search_steps(lambda x: abs(x), v.grid_candidates({"x": [3, 1, -1, 2]})))
    assert [trial.best["x"] for trial in steps] == [3, 1, 1, 1]


def test_random_trials_hit_as_often_as_the_formula_says():
    ranges = {"a": POWERS, "b": v.Range(-1, 1, log=False)}
    drawn = v.random_candidates(ranges, 40_000)
    hits = np.array([c["a"] < 0.1 and c["b"] > 0.6 for c in drawn]).reshape(-1, 10)
    assert hits.any(axis=1).mean() == pytest.approx(v.hit_chance(0.25 * 0.2, 10), abs=0.02)
    assert v.random_candidates(ranges, 5) == drawn[:5]
    assert POWERS.spaced(5) == pytest.approx([0.01, 0.1, 1, 10, 100])


@seeded
@given(st.floats(0.001, 0.9), st.floats(0.01, 0.999))
def test_trials_needed_is_the_least_that_suffices(share, chance):
    n = v.trials_needed(share, chance)
    assert v.hit_chance(share, n - 1) < chance <= v.hit_chance(share, n) + 1e-9


def test_an_exact_bound_is_not_rounded_up():
    assert [v.trials_needed(0.1, 0.19), v.trials_needed(0.5, 0.875), v.trials_needed(0.3, 0.51)] == [2, 3, 2]


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e7, [1e3, 1])])
def test_the_surface_agrees_with_kernel_ridge(shift, scale):
    y, split = np.sin(X[:, 0]) + X[:, 1], v.hold_out(53, 0.3)
    surface = v.validation_surface(shift + scale * X, shift + y, split, POWERS, POWERS, 5)
    Z, mean = StandardScaler().fit(X[split.train]).transform(X), y[split.train].mean()
    for gamma, penalty in [(0.01, 0.01), (1, 0.1), (100, 10)]:
        model = KernelRidge(penalty, kernel="rbf", gamma=gamma / 2).fit(Z[split.train], y[split.train] - mean)
        expected = np.sqrt(np.mean((model.predict(Z[split.test]) + mean - y[split.test]) ** 2))
        assert surface.error(gamma, penalty) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: v.k_fold(3, 4), "3 rows cannot fill 4 folds"),
        (lambda: v.k_fold(5, 1), "k"),
        (lambda: v.k_fold(5, 2, -1), "seed"),
        (lambda: v.stratified_k_fold([], 2), "y"),
        (lambda: v.hold_out(10, 0.95), "leaves nothing"),
        (lambda: v.hold_out(10, 0), "leaves nothing"),
        (lambda: v.bootstrap(1), "n"),
        (lambda: v.cross_validate(partial(fit_knn, k=1), X, Y, v.k_fold(60, 2), accuracy), "another table"),
        (lambda: v.NearestNeighborRule(X, Y).on_folds(v.k_fold(9, 3)), "another table"),
        (lambda: v.mean_and_sd([1]), "two scores"),
        (lambda: v.Range(0, 1), "low"),
        (lambda: v.Range(2, 1, log=False), "high"),
        (lambda: v.trials_needed(0.05, 1), "below 1"),
        (lambda: v.search(lambda x: x, v.grid_candidates({"x": []})), "nothing to search"),
        (lambda: v.search(lambda x: x, [{"x": np.nan}]), "loss"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_threads_get_the_same_estimates():
    rule = v.NearestNeighborRule(X, Y)

    def errors(seed):
        return [estimate.error for estimate in rule.estimates(5, seed).values()]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(errors, range(16))) == list(map(errors, range(16)))


@pytest.mark.parametrize(
    ("n", "k", "seed"), [(700, 700, None), (1000, 3, None), (1000, 200, 0), (70_001, 3, 0)]
)
def test_each_split_lists_its_fold_and_the_rest_in_order(n, k, seed):
    folds = v.k_fold(n, k, seed)
    for index, (train, test) in zip(range(k), list(folds), strict=True):
        assert np.array_equal(train, np.flatnonzero(folds.fold != index))
        assert np.array_equal(test, np.flatnonzero(folds.fold == index))
