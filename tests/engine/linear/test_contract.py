from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from engine import linear
from engine.data.points import cloud
from engine.errors import InputError

FITS = [
    linear.fit_least_squares,
    linear.fit_ridge,
    partial(linear.fit_lasso, penalty=0.01),
    linear.fit_logistic,
    linear.fit_svm,
    partial(linear.fit_svm, kernel="rbf"),
]
PAIR = [0, 1], [0, 1]


@pytest.mark.parametrize("fit", FITS)
def test_threads_agree_and_inputs_are_left_alone(fit):
    X, y = cloud("moons", 200)
    expected = fit(X, y).decision(X)
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(lambda _: fit(X, y).decision(X), range(8)):
            np.testing.assert_allclose(found, expected, atol=1e-12)
    assert (cloud("moons", 200)[0] == X).all()


@pytest.mark.parametrize("fit", FITS)
def test_every_fit_refuses_bad_tables(fit):
    for X, y in [([], []), ([1, np.nan], [0, 1]), ([1, 2], [0, np.inf]), ([1, 2, 3], [0, 1])]:
        with pytest.raises(InputError):
            fit(X, y)
    with pytest.raises(InputError, match="columns"):
        fit(*PAIR).predict([[1, 2]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: linear.slope_and_intercept([2, 2], [0, 1]), "vertical"),
        (lambda: linear.least_squares_steps(*PAIR, 0.1, start=[1]), "start"),
        (lambda: linear.least_squares_steps(*PAIR, 0), "interval"),
        (lambda: linear.ridge_path(*PAIR, [1, -1]), "interval"),
        (lambda: linear.fit_svm(*PAIR, C=0), "interval"),
        (lambda: linear.fit_svm(*PAIR, kernel="cubic"), "option"),
        (lambda: linear.fit_svm(*PAIR, kernel="rbf").weights, "no_weights"),
        (lambda: linear.fit_svm([1e100, 1], [0, 1], kernel="polynomial"), "overflow"),
        (lambda: linear.fit_svm([0, 1], [1, 1]), "one_class"),
        (lambda: linear.fit_logistic([0, 1, 2], [0, 1, 2]), "many_classes"),
        (lambda: linear.fit_logistic(np.eye(2, 2000), [0, 1]), "many_features"),
        (lambda: linear.polynomial_features([1e100], 4), "overflow"),
        (lambda: linear.polynomial_features(np.eye(50), 9), "many_terms"),
        (lambda: linear.widest_street([1, 1], [1, 1]), "same_point"),
    ],
)
def test_bad_input_is_explained_in_both_languages(call, cause):
    with pytest.raises(InputError) as caught:
        call()
    assert caught.value.cause.endswith(f".{cause}")
    assert caught.value.message("zh") != caught.value.message("en")
