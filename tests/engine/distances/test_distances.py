import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import distance

from engine.distances import (
    cosine_distance,
    cosine_similarity,
    euclidean,
    euclidean_from_cosine,
    mahalanobis,
    minkowski,
)
from engine.divergence import kl_divergence, kl_terms
from engine.errors import InputError


def test_li_hang_example_3_1():
    """Li Hang, Statistical Learning Methods."""
    assert [minkowski([1, 1], [5, 1], p) for p in (1, 2, 3, 4)] == [4] * 4
    assert [minkowski([1, 1], [4, 4], p) for p in (1, 2, 3, 4)] == pytest.approx(
        [6, 4.24, 3.78, 3.57], abs=0.005
    )


def test_three_novels():
    """Manning, Raghavan and Schütze, Introduction to Information Retrieval, slides for chapter 6."""
    counts = [[115, 10, 2, 0], [58, 7, 0, 0], [20, 11, 6, 38]]
    a, b, c = ([1 + math.log10(n) if n else 0 for n in novel] for novel in counts)
    cosines = [cosine_similarity(*pair) for pair in ((a, b), (a, c), (b, c))]
    assert cosines == pytest.approx([0.94, 0.79, 0.69], abs=0.005)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(1, 12), st.sampled_from([1, 1.5, 2, 3, math.inf]))
def test_agrees_with_scipy(d, p):
    rng = np.random.default_rng(d)
    x, z = rng.normal(size=(2, d))
    S = np.atleast_2d(np.cov(rng.normal(size=(d, 40))))
    assert euclidean(x, z) == pytest.approx(distance.euclidean(x, z))
    assert minkowski(x, z, p) == pytest.approx(distance.minkowski(x, z, p))
    assert mahalanobis(x, z, S) == pytest.approx(distance.mahalanobis(x, z, np.linalg.inv(S)))
    assert cosine_distance(x, z) == pytest.approx(distance.cosine(x, z))
    assert kl_divergence(x**2, z**2) == pytest.approx(stats.entropy(x**2, z**2, base=2))
    unit_x, unit_z = x / np.linalg.norm(x), z / np.linalg.norm(z)
    assert euclidean_from_cosine(cosine_similarity(x, z)) == pytest.approx(euclidean(unit_x, unit_z))


@pytest.mark.parametrize("scale", [1e-300, 1, 1e140])
def test_any_scale(scale):
    x, z = np.array([3, 0]) * scale, np.array([6, 4]) * scale
    assert [euclidean(x, z) / scale, minkowski(x, z, 1e4) / scale] == pytest.approx([5, 4])
    assert cosine_similarity(x, z) == pytest.approx(6 / math.sqrt(52))


def test_small_differences_keep_their_digits():
    assert euclidean([50000], [50000.001]) == pytest.approx(0.001, rel=1e-7)
    assert cosine_distance([1, 0], [1, 1e-10]) == pytest.approx(5e-21, rel=1e-9, abs=0)
    assert minkowski([2, 3], [2, 3], 3) == 0


def test_mahalanobis_takes_variances_in_any_units():
    assert mahalanobis([0, 0], [6, 12], [4, 9]) == pytest.approx(5)
    assert mahalanobis([0, 0], [3e-10, 4e10], [[1e-20, 0], [0, 1e20]]) == pytest.approx(5)


def test_cosine_distance_is_no_metric():
    a, b, c = [1, 0], [1, 1], [0, 1]
    assert cosine_distance(b, [2, 2]) == 0
    assert cosine_distance(a, b) + cosine_distance(b, c) < cosine_distance(a, c)


def test_kl_by_hand():
    assert kl_terms([0.5, 0.5, 0], [0.25, 0.5, 0.25]).tolist() == [0.5, 0, 0]
    assert kl_divergence([1, 0], [1, 1], base=math.e) == pytest.approx(math.log(2))
    assert kl_divergence([1, 1], [1, 0]) == math.inf
    assert kl_divergence([1, 0], [1, 0]) == 0


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (cosine_similarity, ([0, 0], [1, 2]), "distances.zero_vector"),
        (cosine_distance, ([1, 2], [0, 0]), "distances.zero_vector"),
        (euclidean, ([1, 2], [1]), "checks.lengths"),
        (euclidean, ([math.nan], [1]), "checks.not_finite"),
        (euclidean_from_cosine, (1.1,), "checks.interval"),
        (minkowski, ([1], [2], 0.5), "distances.order"),
        (minkowski, ([1], [2], math.nan), "distances.order"),
        (mahalanobis, ([1, 2], [3, 4], [1, 2, 3]), "distances.covariance_shape"),
        (mahalanobis, ([1, 2], [3, 4], [1, 0]), "distances.variance"),
        (mahalanobis, ([1, 2], [3, 4], [[1, 0.5], [0, 1]]), "distances.asymmetric"),
        (mahalanobis, ([1, 2], [3, 4], [[1, 2], [2, 1]]), "distances.singular"),
        (kl_divergence, ([1, -1], [1, 1]), "distances.distribution"),
        (kl_divergence, ([1, 1], [0, 0]), "distances.distribution"),
        (kl_divergence, ([1, 1], [1, 1], 1), "checks.interval"),
    ],
)
def test_bad_input(function, arguments, cause):
    with pytest.raises(InputError) as error:
        function(*arguments)
    assert error.value.cause == cause
    assert error.value.message("zh") != error.value.message("en")


@pytest.mark.parametrize("p", [1, 2, 3, 5, 7, 8, 2.5, math.inf])
@pytest.mark.parametrize("scale", [1e-200, 1e-45, 1, 1e45, 1e140])
@pytest.mark.parametrize("length", [33, 1003])
def test_vectors_of_any_length_scale_and_layout(p, scale, length):
    table = np.random.default_rng(0).normal(size=(length, 2))
    x, z = table.T * scale
    for pair in ((x, z), (x.copy(), z.copy())):
        assert minkowski(*pair, p) / scale == pytest.approx(distance.minkowski(*table.T, p), rel=1e-12)
        assert cosine_distance(*pair) == pytest.approx(distance.cosine(*table.T), rel=1e-12)


@pytest.mark.parametrize("length", [2, 1003])
@pytest.mark.parametrize("gap", [1e-3, 1, 1e3])
def test_a_huge_order_gives_the_largest_gap(length, gap):
    assert minkowski(np.linspace(0, gap, length), np.zeros(length), 1e300) == gap


@pytest.mark.parametrize("angle", [1e-9, 1e-6, 1e-3, 0.14, 0.15, 1, 3])
def test_cosine_distance_keeps_its_digits_on_long_vectors(angle):
    u, v = np.linalg.qr(np.random.default_rng(0).normal(size=(20_000, 2)))[0].T
    found = cosine_distance(7 * u, 1e-3 * (math.cos(angle) * u + math.sin(angle) * v))
    assert found == pytest.approx(2 * math.sin(angle / 2) ** 2, rel=1e-15 / angle + 2e-13, abs=0)


def test_long_vectors_far_from_the_origin():
    x = np.full(1000, 1e9)
    assert [minkowski(x, x + 0.5, p) for p in (1, 2, 3)] == pytest.approx([500, 250**0.5, 5], rel=1e-14)


@pytest.mark.parametrize("function", [euclidean, cosine_distance, lambda x, z: minkowski(x, z, math.inf)])
@pytest.mark.parametrize(
    ("stray", "cause"), [(math.nan, "not_finite"), (-math.inf, "not_finite"), (2e150, "too_large")]
)
def test_arrays_are_checked_as_lists_are(function, stray, cause):
    good, bad = np.ones(100), np.where(np.arange(100) == 37, stray, 1)
    cases = [(good, bad, cause), (bad, good, cause), (bad, bad, cause)]
    for x, z, expected in [*cases, (good[:0], good[:0], "empty"), (good, good[1:], "lengths")]:
        with pytest.raises(InputError) as error:
            function(x, z)
        assert error.value.cause == f"checks.{expected}"


def test_a_covariance_is_singular_by_its_smallest_eigenvalue():
    def pairs(smallest):
        return np.kron(np.eye(3), [[1, 1 - smallest], [1 - smallest, 1]])

    assert mahalanobis(np.zeros(6), np.ones(6), pairs(2e-12)) == pytest.approx(3**0.5, rel=1e-3)
    with pytest.raises(InputError, match="positive definite"):
        mahalanobis(np.zeros(6), np.ones(6), pairs(5e-13))
