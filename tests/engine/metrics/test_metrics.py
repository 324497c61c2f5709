from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as peer

from engine import metrics
from engine.errors import InputError


def ranked(n, seed=0, decimals=1):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % 3 == 0)
    return y, np.round(rng.normal(y, 1), decimals)


def test_f1_example_from_scikit_learns_documentation():
    y, predicted = [0, 1, 2, 0, 1, 2], [0, 2, 1, 0, 0, 1]
    assert metrics.one_against_rest(metrics.confusion_matrix(y, predicted).counts).f1 == approx([0.8, 0, 0])
    assert metrics.f1(y, predicted, "macro") == approx(0.267, abs=5e-4)
    assert metrics.f1(y, predicted, "micro") == approx(1 / 3)


def test_regression_example_from_scikit_learns_documentation():
    pair = [3, -0.5, 2, 7], [2.5, 0, 2, 8]
    found = [f(*pair) for f in (metrics.mae, metrics.mse, metrics.rmse, metrics.mape, metrics.r2)]
    assert found == approx([0.5, 0.375, 0.612, 0.3273, 0.9486], abs=5e-4)
    assert (metrics.rss(*pair), metrics.tss(pair[0])) == approx((1.5, 29.1875))


@pytest.mark.filterwarnings("ignore:y_pred contains")
@pytest.mark.parametrize("average", ["macro", "micro"])
def test_label_scores_match_scikit_learn_when_the_lists_hold_different_labels(average):
    rng = np.random.default_rng(0)
    y, predicted = rng.choice(list("abcd"), 200), rng.choice(["b", "c", "d", "extra"], 200)
    assert (metrics.confusion_matrix(y, predicted).counts == peer.confusion_matrix(y, predicted)).all()
    assert metrics.accuracy(y, predicted) == approx(peer.accuracy_score(y, predicted))
    assert metrics.balanced_accuracy(y, predicted) == approx(peer.balanced_accuracy_score(y, predicted))
    theirs = peer.precision_recall_fscore_support(y, predicted, average=average, zero_division=0)
    assert [f(y, predicted, average) for f in (metrics.precision, metrics.recall, metrics.f1)] == approx(
        theirs[:3]
    )


def test_the_positive_class_is_the_larger_label_unless_named():
    y, predicted = ["ham", "spam", "spam", "spam"], ["ham", "ham", "ham", "spam"]
    outcomes = metrics.binary_outcomes(y, predicted)
    assert outcomes == (1, 0, 2, 1)
    assert outcomes.matrix.tolist() == [[1, 0], [2, 1]]
    assert metrics.harmonic_mean(outcomes.precision, outcomes.recall) == approx(metrics.f1(y, predicted))
    assert metrics.precision(y, predicted, positive="ham") == approx(1 / 3)
    assert metrics.roc_auc(y, [0, 1, 2, 3], positive="ham") == 0
    assert metrics.majority_baseline([1, 3]) == 0.75


@given(st.permutations([(0, 0.5), (1, 0.9), (1, 0.5)]))
def test_a_tie_counts_half_in_any_row_order(rows):
    assert metrics.roc_auc(*zip(*rows, strict=True)) == 0.75


@given(st.integers(2, 60), st.integers(0, 1000), st.sampled_from([-1, 0, 1, 9]))
def test_every_route_to_auc_and_both_curves_match_scikit_learn(n, seed, decimals):
    y, scores = ranked(n, seed, decimals)
    curve, auc = metrics.threshold_curve(y, scores), peer.roc_auc_score(y, scores)
    assert metrics.roc_auc(y, scores) == approx(auc)
    assert metrics.roc_auc(y, -scores) == approx(1 - auc)
    assert metrics.auc_by_trapezoids(*curve.roc) == approx(auc)
    assert metrics.pair_credits(scores[y], scores[~y]).mean() == approx(auc)
    assert metrics.average_precision(y, scores) == approx(peer.average_precision_score(y, scores))
    np.testing.assert_allclose(
        [*curve.roc, curve.thresholds], peer.roc_curve(y, scores, drop_intermediate=False)
    )
    precision, recall, _ = peer.precision_recall_curve(y, scores)
    np.testing.assert_allclose(curve.precision_recall, [recall[-2::-1], precision[-2::-1]])


@pytest.mark.parametrize("threshold", [-9, 0.3, 0.35, 9])
def test_a_score_equal_to_the_threshold_is_positive(threshold):
    y, scores = ranked(200)
    assert metrics.threshold_curve(y, scores).at(threshold) == metrics.binary_outcomes(y, scores >= threshold)


def test_a_sweep_gives_accuracy_at_every_threshold():
    y, scores = ranked(40)
    curve = metrics.threshold_curve(y, scores)
    for sweep, single in [
        (metrics.accuracy_of, metrics.accuracy),
        (metrics.balanced_accuracy_of, metrics.balanced_accuracy),
    ]:
        assert sweep(curve.outcomes.matrix) == approx([single(y, scores >= t) for t in curve.thresholds])


def test_large_inputs_from_many_threads_are_right_and_left_unchanged():
    y, scores = ranked(60_000)
    before = scores.copy()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: metrics.roc_auc(y, scores), range(8)))
    assert found == approx([peer.roc_auc_score(y, scores)] * 8)
    assert (scores == before).all()


@pytest.mark.parametrize(("shift", "scale"), [(1e15, 1), (0, 1e-120), (0, 1e120)])
def test_r2_ignores_shift_and_scale(shift, scale):
    y, predicted = np.array([0.0, 1, 3]), np.array([1.0, 1, 2])
    assert metrics.r2(y * scale + shift, predicted * scale + shift) == approx(4 / 7, rel=1e-12)


@pytest.mark.parametrize(
    ("metric", "arguments", "cause"),
    [
        (metrics.roc_auc, ([1, 1], [0.2, 0.3]), "one_class"),
        (metrics.average_precision, ([0, 0], [0.2, 0.3]), "one_class"),
        (metrics.f1, ([0, 0], [0, 0]), "one_class"),
        (metrics.roc_auc, ([0, 1, 2], [1, 2, 3]), "many_classes"),
        (metrics.roc_auc, ([0, 1], [1, 2], "yes"), "unknown_positive"),
        (metrics.roc_auc, ([0, 1], [1, np.nan]), "not_finite"),
        (metrics.roc_auc, ([0, 1], [1]), "lengths"),
        (metrics.accuracy, ([], []), "empty"),
        (metrics.accuracy, ([0, 1], ["0", "1"]), "mixed_labels"),
        (metrics.accuracy, ([0, 1], [0.2, 0.9]), "scores_as_labels"),
        (metrics.accuracy, (range(3000), range(3000)), "too_many_labels"),
        (metrics.precision, ([0, 1], [0, 0]), "undefined_precision"),
        (metrics.recall, ([0, 0], [0, 1]), "undefined_recall"),
        (metrics.mape, ([1, 0], [1, 0]), "zero_target"),
        (metrics.mape, ([1, 0], [1, 2]), "zero_target"),
        (metrics.r2, ([0.1] * 3, [1, 2, 3]), "constant_target"),
        (metrics.r2, ([5], [5]), "constant_target"),
        (metrics.r2, ([0, 1e-200], [0, 0]), "tiny_target"),
    ],
)
def test_bad_input_is_explained_in_both_languages(metric, arguments, cause):
    with pytest.raises(InputError) as caught:
        metric(*arguments)
    assert caught.value.cause.endswith(f".{cause}")
    assert caught.value.message("zh") != caught.value.message("en")


def test_always_majority_puts_every_row_in_the_largest_class():
    assert metrics.always_majority([2, 7, 1]).tolist() == [[0, 2, 0], [0, 7, 0], [0, 1, 0]]


@pytest.mark.parametrize("distinct", [1, 3, 900])
def test_an_array_of_text_counts_as_a_list_does(distinct):
    names = np.array(["", "猫", "a", "ab", "a b", *(f"class {i}" for i in range(distinct))])[:distinct]
    y, predicted = np.random.default_rng(0).choice(names, (2000, 2)).T
    found, expected = (metrics.confusion_matrix(form(y), form(predicted)) for form in (np.asarray, list))
    assert found.classes.tolist() == expected.classes.tolist() == sorted({*y, *predicted})
    assert np.array_equal(found.counts, expected.counts)


@pytest.mark.parametrize("n", [2, 10_000, 10_001, 10_002, 25_000])
def test_trapezoids_of_a_long_curve(n):
    x = np.sort(np.random.default_rng(0).random(n))
    assert metrics.auc_by_trapezoids(x, x**2) == approx(np.trapezoid(x**2, x), rel=1e-12)
