import numpy as np
import pytest

from engine.data.points import wave
from engine.ensembles.bagging import (
    bootstrap_counts,
    expected_distinct,
    fit_local_regression,
    local_line,
    out_of_bag_error,
    out_of_bag_probability,
)
from engine.errors import InputError


def test_out_of_bag_probability():
    assert [out_of_bag_probability(n) for n in (1, 2, 3)] == pytest.approx([0, 1 / 4, 8 / 27])
    assert out_of_bag_probability(10**7) == pytest.approx(1 / np.e)


def test_samples_hold_the_expected_number_of_distinct_rows():
    rng = np.random.default_rng(0)
    counts = bootstrap_counts(5, rng, 12_000)
    assert (counts.sum(axis=1) == 5).all()
    assert np.count_nonzero(counts, axis=1).mean() == pytest.approx(expected_distinct(5), abs=0.04)


def test_rows_without_a_vote_are_not_judged():
    assert out_of_bag_error(np.array([[2, 1], [0, 0], [0, 3], [1, 1]]), np.array([0, 1, 0, 0])) == 1 / 3


@pytest.mark.parametrize("bandwidth", [0.15, 1, 1e6])
def test_each_curve_is_a_weighted_least_squares_line(bandwidth):
    (x, y), queries = wave(60), np.linspace(-2.8, 2.8, 9)
    model = fit_local_regression(x, y, bandwidth, 6)
    expected = [
        [
            np.polyfit(x - q, y, 1, w=np.sqrt(c * np.exp(-0.5 * ((x - q) / bandwidth) ** 2)))[1]
            for q in queries
        ]
        for c in model.counts
    ]
    np.testing.assert_allclose(model.curves(queries), expected, atol=1e-7)
    np.testing.assert_allclose(model.predict(queries), np.mean(expected, axis=0), atol=1e-7)


def test_many_rows_and_queries_give_the_lines_of_one_at_a_time():
    (x, y), queries = wave(1000), np.linspace(-3, 3, 230)
    model = fit_local_regression(x, y, 0.3, 2)
    expected = [[local_line(x, y, counts, q, 0.3) for q in queries] for counts in model.counts]
    np.testing.assert_allclose(model.curves(queries), expected, atol=1e-10)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-100, 0), (1e100, 0)])
def test_a_line_is_reproduced_at_any_scale(scale, shift):
    x = np.arange(20.0)
    model = fit_local_regression(x * scale + shift, 3 * x + 1, 2 * scale, 10)
    np.testing.assert_allclose(model.predict(x * scale + shift), 3 * x + 1)


@pytest.mark.parametrize("bandwidth", [1e-3, 1e-300])
def test_a_narrow_window_gives_the_nearest_drawn_row(bandwidth):
    x, queries = np.arange(8.0), np.array([-50, 2.2, 90])
    model = fit_local_regression(x, x**2, bandwidth, 10)
    nearest = np.where(model.counts[:, None] > 0, np.abs(x - queries[:, None]), np.inf).argmin(axis=2)
    np.testing.assert_allclose(model.curves(queries), nearest**2)


def test_constant_x_gives_the_mean():
    assert fit_local_regression([0.1] * 3, [1, 2, 6], 1).predict([5]) == pytest.approx([3])


def test_out_of_bag_error_is_near_the_noise():
    assert fit_local_regression(*wave(400, 0.3), 0.2, 40).out_of_bag_error() == pytest.approx(0.09, rel=0.2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: out_of_bag_probability(0),
        lambda: fit_local_regression([0, 1], [0, 1], 0),
        lambda: fit_local_regression([0, 1], [0], 1),
        lambda: fit_local_regression([0, 1], [0, 1], 1).predict([np.nan]),
        lambda: fit_local_regression([0, 1], [0, 1], 1).out_of_bag_error(),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()
