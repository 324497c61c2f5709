import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.neighbors import (
    build_kd_tree,
    cells,
    must_cross,
    node_reached,
    points_visited,
    search_steps,
    visited_by_dimension,
)
from engine.neighbors.kd_tree import subtree

# Li Hang, Statistical Learning Methods, Example 3.2.
POINTS = [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]


def nested(tree, node):
    return None if node < 0 else [node, nested(tree, tree.left[node]), nested(tree, tree.right[node])]


def by_recursion(X, rows, depth=0):
    if not rows:
        return None
    rows, middle = sorted(rows, key=lambda row: (X[row, depth % X.shape[1]], row)), len(rows) // 2
    return [
        rows[middle],
        by_recursion(X, rows[:middle], depth + 1),
        by_recursion(X, rows[middle + 1 :], depth + 1),
    ]


def test_li_hang_example_3_2():
    tree = build_kd_tree(POINTS)
    assert nested(tree, tree.root) == [5, [1, [0, None, None], [3, None, None]], [2, [4, None, None], None]]
    assert tree.axis.tolist() == [0, 1, 1, 0, 0, 0]


def test_a_search_worked_by_hand():
    steps = list(search_steps(build_kd_tree(POINTS), [2, 4.5]))
    assert [(step.action, step.node) for step in steps] == [
        ("descend", 5), ("descend", 1), ("descend", 3), ("visit", 3), ("backtrack", 1), ("cross", 1),
        ("descend", 0), ("visit", 0), ("backtrack", 5), ("prune", 5),
    ]  # fmt: skip
    cross, prune = steps[5], steps[-1]
    assert (cross.far, cross.plane_distance, cross.radius) == (0, 0.5, pytest.approx(9.25**0.5))
    assert (prune.far, prune.plane_distance, prune.best, prune.radius, prune.measured) == (2, 5, 0, 1.5, 4)


def test_where_a_descent_ends():
    tree = build_kd_tree(POINTS)
    assert [node_reached(tree, query) for query in ([2, 4.5], [7, 0], [9, 9])] == [3, 4, 2]


def test_a_ball_that_touches_the_plane_crosses_it():
    assert [must_cross(gap, 2) for gap in (1, 2, 3)] == [True, True, False]


def test_cells_nest():
    lows, highs = cells(build_kd_tree(POINTS), [0, 0], [10, 10])
    assert lows.tolist() == [[0, 0], [0, 0], [7, 0], [0, 4], [7, 0], [0, 0]]
    assert highs.tolist() == [[7, 4], [7, 10], [10, 10], [7, 10], [10, 6], [10, 10]]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(1, 70), st.integers(1, 4), st.sampled_from([2, 5, 1000]), st.sampled_from([0, 1e12]))
def test_build_and_search_on_any_table(n, d, n_values, offset):
    points = np.random.default_rng(n).integers(0, n_values, (n + 1, d)) + offset
    X, query = points[:n], points[n]
    tree = build_kd_tree(X)
    assert nested(tree, tree.root) == by_recursion(X, list(range(n)))
    *_, last = search_steps(tree, query)
    assert last.best == np.linalg.norm(X - query, axis=1).argmin()
    assert points_visited(tree, [query]).tolist() == [last.measured]


def test_pruning_fades_as_the_dimension_grows():
    low, middle, high = visited_by_dimension(500, [2, 6, 20])
    assert low < 30 < middle < 490 < high <= 500


@pytest.mark.parametrize("query", [[1], [1, np.nan], []])
def test_bad_queries(query):
    with pytest.raises(InputError):
        node_reached(build_kd_tree(POINTS), query)


@pytest.mark.parametrize("median", ["upper", "lower"])
@pytest.mark.parametrize("axes", ["turn", "range", "variance"])
def test_each_convention_matches_a_plain_recursion(median, axes):
    rng = np.random.default_rng(4)
    X = rng.normal(size=(38, 3)) * [1, 1.5, 2]

    def preorder(rows, depth):
        if not rows:
            return []
        axis = depth % 3 if axes == "turn" else (np.ptp if axes == "range" else np.var)(X[rows], 0).argmax()
        rows = sorted(rows, key=lambda row: X[row, axis])
        middle = len(rows) // 2 if median == "upper" else (len(rows) - 1) // 2
        below = preorder(rows[:middle], depth + 1) + preorder(rows[middle + 1 :], depth + 1)
        return [(rows[middle], axis), *below]

    tree = build_kd_tree(X, median, axes)
    assert [(node, tree.axis[node]) for node in subtree(tree, tree.root)] == preorder(list(range(38)), 0)
    for query in rng.normal(size=(10, 3)):
        assert list(search_steps(tree, query))[-1].best == np.linalg.norm(X - query, axis=1).argmin()


def test_many_queries_are_counted_in_their_own_order():
    X, queries = np.random.default_rng(0).normal(size=(2, 1200, 3))
    tree = build_kd_tree(X)
    assert points_visited(tree, queries).tolist() == [points_visited(tree, [q]).item() for q in queries]
