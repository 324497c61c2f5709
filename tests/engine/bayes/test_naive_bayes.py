from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

from engine.bayes import fit_naive_bayes, gaussian_density, posterior, smoothed
from engine.errors import InputError

# Li Hang, Statistical Learning Methods, Examples 4.1 and 4.2.
LI_X = list(zip([1] * 5 + [2] * 5 + [3] * 5, "SMMSSSMMLLLMMLL", strict=True))
LI_Y = [-1, -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1]

# Zhou Zhihua, Machine Learning, section 7.3: watermelon data 3.0.
MELONS = """\
green curled muffled clear hollow hard 0.697 0.46 good
dark curled dull clear hollow hard 0.774 0.376 good
dark curled muffled clear hollow hard 0.634 0.264 good
green curled dull clear hollow hard 0.608 0.318 good
light curled muffled clear hollow hard 0.556 0.215 good
green slightly_curled muffled clear slightly_hollow soft 0.403 0.237 good
dark slightly_curled muffled slightly_blurry slightly_hollow soft 0.481 0.149 good
dark slightly_curled muffled clear slightly_hollow hard 0.437 0.211 good
dark slightly_curled dull slightly_blurry slightly_hollow hard 0.666 0.091 bad
green stiff crisp clear flat soft 0.243 0.267 bad
light stiff crisp blurry flat hard 0.245 0.057 bad
light curled muffled blurry flat soft 0.343 0.099 bad
green slightly_curled muffled slightly_blurry hollow hard 0.639 0.161 bad
light slightly_curled dull slightly_blurry hollow hard 0.657 0.198 bad
dark slightly_curled muffled clear slightly_hollow soft 0.36 0.37 bad
light curled muffled blurry flat hard 0.593 0.042 bad
green curled dull slightly_blurry slightly_hollow hard 0.719 0.103 bad"""

MIXED = ["gaussian", "multinomial", "categorical", "multinomial", "gaussian", "categorical"]


def counts(seed, n=120):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 3, n)
    return rng.binomial(3, 0.3 + 0.15 * y[:, None], (n, 6)), y


@pytest.mark.parametrize(("smoothing", "joint"), [(0, [1 / 15, 1 / 45]), (1, [28 / 459, 5 / 153])])
def test_li_hang(smoothing, joint):
    model = fit_naive_bayes(LI_X, LI_Y, "categorical", smoothing, smooth_prior=True)
    assert model.evidence([2, "S"]).joint == pytest.approx(joint)
    assert model.predict([[2, "S"]]).tolist() == [-1]


def test_watermelon():
    rows = [line.split() for line in MELONS.splitlines()]
    X, y = [[*row[:6], float(row[6]), float(row[7])] for row in rows], [row[8] for row in rows]
    for table in (X, pd.DataFrame(X)):
        model = fit_naive_bayes(table, y, smoothing=0)
        evidence = model.evidence(X[0])
        np.testing.assert_allclose(evidence.factors[6:], [[1.203, 1.959], [0.066, 0.788]], atol=0.0005)
        # The book multiplies rounded factors.
        assert evidence.joint == pytest.approx([6.8e-5, 0.052], rel=0.01)
        assert model.predict(table)[0] == "good"


@pytest.mark.parametrize(
    ("kind", "peer"),
    [
        ("gaussian", GaussianNB(var_smoothing=0)),
        ("categorical", CategoricalNB(alpha=0.5)),
        ("multinomial", MultinomialNB(alpha=0.5)),
    ],
)
def test_agrees_with_scikit_learn(kind, peer):
    X, y = counts(0)
    model = fit_naive_bayes(X, y, kind, smoothing=0.5, ddof=0)
    peer.fit(X, y)
    np.testing.assert_allclose(model.log_joint(X), peer.predict_joint_log_proba(X))
    np.testing.assert_allclose(model.posterior(X), peer.predict_proba(X))
    np.testing.assert_array_equal(model.predict(X), peer.predict(X))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([0, 1]))
def test_evidence_adds_up_and_row_order_does_not_matter(seed, smoothing):
    X, y = counts(seed, 30)
    evidence = fit_naive_bayes(X, y, MIXED, smoothing).evidence(X[0])
    reversed_model = fit_naive_bayes(X[::-1], y[::-1], MIXED, smoothing)
    assert evidence.running.shape == (7, 3)
    np.testing.assert_allclose(evidence.running[-1], reversed_model.log_joint(X)[0])
    np.testing.assert_allclose(evidence.posterior, reversed_model.posterior(X)[0])


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-100, 0), (1e100, 0), (np.logspace(-9, 9, 6), 0)])
def test_gaussian_posteriors_ignore_units(scale, shift):
    X, y = counts(1)
    moved = X * scale + shift
    np.testing.assert_allclose(
        fit_naive_bayes(moved, y).posterior(moved), fit_naive_bayes(X, y).posterior(X), atol=1e-6
    )


def test_a_constant_column_changes_nothing():
    X, y = counts(2)
    model = fit_naive_bayes(np.c_[X, np.full(len(X), 0.1)], y)
    queries = np.c_[X, np.full(len(X), 1e9)]
    np.testing.assert_allclose(model.posterior(queries), fit_naive_bayes(X, y).posterior(X))
    assert model.evidence(queries[0]).ignored.tolist() == [False] * 6 + [True]


def test_classes_without_spread_get_finite_posteriors():
    model = fit_naive_bayes([0.1, 0.1, 0.1, 5], list("aaab"))
    assert model.likelihoods["gaussian"].floored.all()
    assert model.posterior([0.1, 1, 4, 5]).tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]


def test_thousands_of_factors_do_not_underflow():
    X = np.random.default_rng(0).normal(size=(20, 3000)) + np.repeat([0, 1], 10)[:, None]
    evidence = fit_naive_bayes(X, np.repeat([0, 1], 10)).evidence(X[0])
    assert evidence.joint.tolist() == [0, 0]
    assert evidence.posterior == pytest.approx([1, 0])


def test_an_unseen_category_is_left_out():
    model = fit_naive_bayes(LI_X, LI_Y, "categorical", smoothing=0)
    assert model.evidence([2, "XL"]).ignored.tolist() == [False, True]
    assert model.posterior([[2, "XL"]])[0] == pytest.approx([2 / 5, 3 / 5])


def test_a_zero_count_rules_a_class_out_only_where_the_word_occurs():
    model = fit_naive_bayes([[2, 0], [1, 1]], [0, 1], "multinomial", smoothing=0)
    np.testing.assert_allclose(
        model.posterior([[1, 0], [1, 1], [0, 0]]), [[2 / 3, 1 / 3], [0, 1], [0.5, 0.5]]
    )
    assert model.evidence([1, 0]).joint == pytest.approx([1 / 2, 1 / 4])


def test_a_tie_goes_to_the_first_class():
    for others in range(1, 30):
        model = fit_naive_bayes(["x", "x"] + ["z"] * others, [0, 1] + [1] * others, smoothing=0)
        assert model.predict(["x"]) == [0]


def test_formulas():
    assert smoothed(2, 6, 3, 1) == pytest.approx(1 / 3)
    assert gaussian_density(1, 3, 4) == pytest.approx(norm.pdf(1, 3, 2))
    assert posterior(np.log([0.02, 0.06]) - 5000) == pytest.approx([0.25, 0.75])


def unsmoothed():
    return fit_naive_bayes([["a", "c"], ["b", "d"]], [0, 1], smoothing=0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit_naive_bayes([], []), "checks.empty"),
        (lambda: fit_naive_bayes([[1, 2], [1]], [0, 1]), "bayes.ragged"),
        (lambda: fit_naive_bayes([1, 2], [0]), "checks.lengths"),
        (lambda: fit_naive_bayes([1, np.nan], [0, 1]), "checks.not_finite"),
        (lambda: fit_naive_bayes(["a", None], [0, 1]), "checks.not_labels"),
        (lambda: fit_naive_bayes(["a", np.nan], [0, 1]), "checks.not_labels"),
        (lambda: fit_naive_bayes(["a", "b"], [0, 1], "gaussian"), "checks.not_numbers"),
        (lambda: fit_naive_bayes([1, 2], [0, 1], "poisson"), "checks.option"),
        (lambda: fit_naive_bayes([1, 2], [0, 1], MIXED), "bayes.kinds"),
        (lambda: fit_naive_bayes([1, 2], [0, 1], smoothing=-1), "checks.interval"),
        (lambda: fit_naive_bayes([1, -2], [0, 1], "multinomial"), "bayes.negative_count"),
        (lambda: fit_naive_bayes([1, np.nan], [0, 1], "multinomial"), "checks.not_finite"),
        (lambda: fit_naive_bayes([1, 2], [0, 1], "multinomial").predict([1e200]), "checks.too_large"),
        (lambda: fit_naive_bayes([1, 2], [0, 1], "multinomial").predict([-1.0]), "bayes.negative_count"),
        (lambda: fit_naive_bayes([1, 0], [0, 1], "multinomial", 0), "bayes.no_counts"),
        (lambda: fit_naive_bayes([1, 2], [0, 1]).predict([np.inf]), "checks.not_finite"),
        (lambda: unsmoothed().predict([["a", "d"]]), "bayes.impossible"),
        (lambda: unsmoothed().posterior([["a", "d"]]), "bayes.impossible"),
        (lambda: unsmoothed().predict([["a", 1]]), "bayes.category_type"),
        (lambda: unsmoothed().evidence(["a"]), "checks.columns"),
        (lambda: gaussian_density(1, 1, 0), "bayes.variance"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError) as error:
        call()
    assert error.value.cause == cause
    assert error.value.message("zh") != error.value.message("en")


def test_threads_agree_on_every_layout():
    X, y = counts(3)
    expected = fit_naive_bayes(X, y, MIXED).predict(X)
    with ThreadPoolExecutor(4) as pool:
        tables = [X, np.asfortranarray(X), X.astype(np.float32), X.tolist()]
        results = list(pool.map(lambda table: fit_naive_bayes(table, y, MIXED).predict(table), tables))
    np.testing.assert_array_equal(results, [expected] * 4)
