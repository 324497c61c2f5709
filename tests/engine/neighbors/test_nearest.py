import math
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from engine.distances import minkowski
from engine.errors import InputError
from engine.neighbors import nearest, search, warm_up

TABLES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "far from the origin": lambda rng, shape: 1e12 + rng.normal(size=shape),
    "far clusters": lambda rng, shape: rng.normal(size=shape) + 1e7 * rng.integers(0, 3, (shape[0], 1)),
    "at the edge of float32": lambda rng, shape: (
        rng.normal(size=shape) + 700 * rng.integers(0, 2, (shape[0], 1))
    ),
    "duplicates": lambda rng, shape: rng.integers(0, 3, shape) * 1.0,
    "tenths": lambda rng, shape: rng.integers(0, 9, shape) * 0.1,
    "one point": lambda rng, shape: np.full(shape, 3.0),
    "zeros": lambda rng, shape: np.zeros(shape),
    "unequal scales": lambda rng, shape: rng.normal(size=shape) * np.logspace(-9, 9, shape[1]),
    "heavy tails": lambda rng, shape: np.exp(40 * rng.normal(size=shape)),
    "huge": lambda rng, shape: rng.uniform(-1e150, 1e150, shape),
    "neighboring floats": lambda rng, shape: 1 + rng.integers(0, 4, shape) * 2.0**-52,
    "sorted": lambda rng, shape: np.sort(rng.normal(size=shape), axis=0),
}


def by_sorting(X, queries, k, p=2):
    """All distances, added up column by column, and a stable sort."""
    gaps = [np.abs(q[:, None] - x) for q, x in zip(queries.T, X.T, strict=True)]
    D = np.max(gaps, axis=0) if p == math.inf else sum(gaps) if p == 1 else np.sqrt(sum(g * g for g in gaps))
    rows = np.argsort(D, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(D, rows, axis=1), rows


def assert_exact(X, queries, k, p=2):
    for ours, expected in zip(nearest(X, queries, k, p), by_sorting(X, queries, k, p), strict=True):
        np.testing.assert_array_equal(ours, expected)


@pytest.mark.parametrize("p", [1, 2, math.inf])
@pytest.mark.parametrize("d", [1, 3, 17])
@pytest.mark.parametrize("table", TABLES)
def test_equals_a_full_sort_to_the_last_bit(table, d, p):
    points = TABLES[table](np.random.default_rng(d), (700, d))
    assert_exact(points[:500], points[400:], 9, p)


@pytest.mark.parametrize("d", [2, 8])
def test_many_queries_span_threads_and_batches(d):
    points = np.random.default_rng(0).normal(size=(21_001, d))
    assert_exact(points[:50], points, 20)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(1, 150), st.integers(1, 150), st.integers(1, 9), st.sampled_from(list(TABLES)), st.data())
def test_any_shape_and_any_k(n, m, d, table, data):
    points = TABLES[table](np.random.default_rng(n), (n + m, d))
    assert_exact(points[:n], points[n:], data.draw(st.integers(1, n)))


def test_li_hang_example_3_1():
    """Li Hang, Statistical Learning Methods: the nearest point changes with p."""
    found = [nearest([[5, 1], [4, 4]], [[1, 1]], 1, p) for p in (1, 2, 3, 4)]
    assert [rows.item() for _, rows in found] == [0, 0, 1, 1]
    assert [distance.item() for distance, _ in found] == pytest.approx([4, 4, 3.78, 3.57], abs=0.005)


@pytest.mark.parametrize("p", [1.5, 3, 4.5, 17, 5000])
@pytest.mark.parametrize("scale", [1e-60, 1, 1e140])
def test_any_order_agrees_with_the_formula(p, scale):
    points = np.random.default_rng(0).normal(size=(150, 3)) * scale
    distances, rows = nearest(points, points, 5, p)
    for q in range(5):
        expected = np.array([minkowski(points[q], x, p) for x in points])
        assert rows[q].tolist() == np.argsort(expected)[:5].tolist()
        np.testing.assert_allclose(distances[q], expected[rows[q]], rtol=1e-13)


def test_whole_orders_keep_ties_in_row_order():
    # 9³ + 10³ = 1³ + 12³
    assert nearest([[9, 10], [1, 12], [10, 9], [12, 1]], [[0, 0]], 4, p=3)[1].tolist() == [[0, 1, 2, 3]]


@pytest.mark.parametrize("d", [2, 12])
def test_tiny_values_keep_their_distances(d):
    X = np.random.default_rng(0).normal(size=(60, d))
    distances, rows = nearest(X * 2.0**-900, X * 2.0**-900, 4)
    expected, expected_rows = by_sorting(X, X, 4)
    np.testing.assert_array_equal(distances * 2.0**900, expected)
    np.testing.assert_array_equal(rows, expected_rows)


def test_close_points_far_from_the_origin():
    assert nearest([50000], [50000.001], 1)[0].item() == pytest.approx(0.001, rel=1e-7)


@pytest.mark.parametrize("d", [2, 10])
def test_mahalanobis_agrees_with_scipy(d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, d)) @ (np.eye(d) + 0.5) + 1e9
    X[150] = X[7]
    S = np.cov(X.T)
    D = cdist(X, X, "mahalanobis", VI=np.linalg.inv(S))
    distances, rows = nearest(X, X, 6, covariance=S)
    np.testing.assert_array_equal(rows, np.argsort(D, kind="stable")[:, :6])
    np.testing.assert_allclose(distances, np.sort(D)[:, :6], rtol=1e-11)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2], [1], 3), "checks.whole_between"),
        (([1, 2], [1], 0), "checks.whole_between"),
        (([1, 2], [1], 1.5), "checks.whole_between"),
        (([1, math.nan], [1], 1), "checks.not_finite"),
        (([1, 2], [math.inf], 1), "checks.not_finite"),
        (([], [1], 1), "checks.empty"),
        (([[1, 2]], [[1, 2, 3]], 1), "checks.columns"),
        (([1, 2], [1], 1, 0.5), "distances.order"),
        (([1, 2], [1], 1, 1, [2]), "neighbors.two_metrics"),
        (([[1, 2]], [[1, 2]], 1, 2, [[1, 1], [1, 1]]), "distances.singular"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(InputError) as error:
        nearest(*arguments)
    assert error.value.cause == cause
    assert error.value.message("zh") != error.value.message("en")


def test_threads_do_not_disturb_each_other():
    tables = [np.random.default_rng(d).normal(size=(1500, d)) for d in (2, 12, 3, 20)]
    alone = [nearest(X, X, 5)[1] for X in tables]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda X: nearest(X, X, 5)[1], tables * 3))
    np.testing.assert_array_equal(together, alone * 3)


@pytest.mark.parametrize(("d", "m"), [(3, 100_000), (20, 500)])
def test_working_memory_stays_below_five_times_the_input(d, m):
    X = np.random.default_rng(0).normal(size=(100_000, d))
    queries = X[:m].copy()
    warm_up()
    tracemalloc.start()
    distances, rows = nearest(X, queries, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * (X.nbytes + queries.nbytes) + distances.nbytes + rows.nbytes


def test_a_cpu_with_the_narrowest_vectors_gives_the_same_answers():
    script = (
        "import numpy as np; from engine.neighbors import nearest;"
        "X = np.random.default_rng(0).integers(0, 4, (300, 9));"
        "print([nearest(X[:, :d], X[:, :d], 5)[1].tolist() for d in (2, 9)])"
    )
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    root = Path(__file__).parents[3]
    printed = subprocess.check_output([sys.executable, "-c", script], env=generic, cwd=root, text=True)
    X = np.random.default_rng(0).integers(0, 4, (300, 9))
    assert printed.strip() == str([by_sorting(X[:, :d], X[:, :d], 5)[1].tolist() for d in (2, 9)])


@pytest.mark.parametrize(("blobs", "method"), [(1, "search_tiles"), (40, "search_boxes")])
def test_clusters_in_many_dimensions_get_the_tree(blobs, method):
    rng = np.random.default_rng(0)
    X = rng.uniform(-10, 10, (blobs, 24))[rng.integers(blobs, size=5000)] + rng.normal(size=(5000, 24))
    with mock.patch.object(search, method, wraps=getattr(search, method)) as spy:
        found = nearest(X, X, 7)
    spy.assert_called_once()
    for ours, expected in zip(found, by_sorting(X, X[::50], 7), strict=True):
        np.testing.assert_array_equal(ours[::50], expected)
