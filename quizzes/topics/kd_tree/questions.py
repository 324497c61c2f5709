from typing import Any

import numpy as np

from engine.data.dataset import Dataset, Needs
from engine.distances import euclidean
from engine.neighbors.kd_tree import (
    AXES,
    MEDIANS,
    KdTree,
    build_kd_tree,
    must_cross,
    node_reached,
    search_steps,
    subtree,
)
from quizzes.exact import in_whole_units
from quizzes.own_numbers import NewRow, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.steps import Solution, Step, choice, count, number, smallest

Rows = list[list[float]]


def scattered(rng: np.random.Generator, n: int) -> np.ndarray:
    """Whole-number points, no two of which share a coordinate."""
    return np.column_stack([rng.choice(np.arange(1, 13), n, replace=False) for _ in range(2)])


def options(points: Rows) -> list[str]:
    return [f"p{i + 1}" for i in range(len(points))]


def described(tree: KdTree) -> list[dict[str, Any]]:
    """Each node, level by level, with its group in sorted order. Points are numbered from 1."""
    return [
        {
            "number": node + 1,
            "point": tree.X[node],
            "depth": tree.depth[node],
            "axis": tree.axis[node],
            "group": [
                1 + i for i in sorted(subtree(tree, node), key=lambda i: (tree.X[i, tree.axis[node]], i))
            ],
            "left": tree.left[node] + 1,
            "right": tree.right[node] + 1,
        }
        for node in sorted(subtree(tree, tree.root), key=lambda node: tree.depth[node])
    ]


def draw_build(rng: np.random.Generator) -> Givens | None:
    points = scattered(rng, 8)
    left = points[np.argsort(points[:, 0])[:4]]
    # The lower median by x₂ and the upper one by x₁ must differ, for the two slips to be told apart.
    return {"points": points} if np.argsort(left[:, 1])[1] != 2 else None


def solve_build(points: Rows) -> Solution:
    X, names, tree = np.array(points), options(points), build_kd_tree(points)

    def child(root: str, side: int, axis: int = 1, median: str = "upper") -> str:
        group = np.flatnonzero(side * (X[:, 0] - X[names.index(root), 0]) > 0)
        return names[group[build_kd_tree(X[group, axis], median).root]]

    def child_step(name: str, side: int) -> Step:
        return choice(
            name,
            lambda root: child(root, side),
            names,
            same_axis=lambda root: child(root, side, axis=0),
            lower_median=lambda root: child(root, side, median="lower"),
        )

    lower = build_kd_tree(points, "lower")
    return Solution(
        choice("root", lambda: names[tree.root], names, lower_median=lambda: names[lower.root]),
        child_step("left", -1),
        child_step("right", 1),
        nodes=described(tree)[:3],
    )


def draw_query(rng: np.random.Generator) -> Givens:
    return {"points": scattered(rng, 7), "query": rng.integers(1, 12, 2) + 0.5}


def solve_leaf(points: Rows, query: list[float]) -> Solution:
    names, tree = options(points), build_kd_tree(points)
    leaf = node_reached(tree, query)
    moves = list(search_steps(tree, query))
    one_axis = tree._replace(axis=np.zeros_like(tree.axis))
    return Solution(
        choice("leaf", lambda: names[leaf], names, same_axis=lambda: names[node_reached(one_axis, query)]),
        choice("closest", lambda: [names[i] for i in smallest([euclidean(x, query) for x in points])], names),
        nodes=described(tree),
        path=[(move.node + 1, tree.axis[move.node]) for move in moves[: tree.depth[leaf]]],
        reached=leaf + 1,
        best=moves[-1].best + 1,
        distances=[euclidean(x, query) for x in points],
    )


def decisions(tree: KdTree, query: list[float]) -> dict[int, Any]:
    """The moves at which the search crosses a plane or prunes, by their step numbers."""
    moves = enumerate(search_steps(tree, query), 1)
    return {step: move for step, move in moves if move.action in ("cross", "prune")}


def draw_cross(rng: np.random.Generator) -> Givens | None:
    givens, wanted = draw_query(rng), rng.choice(["cross", "prune"])
    found = decisions(build_kd_tree(givens["points"]), givens["query"])
    steps = [step for step, move in found.items() if move.action == wanted and move.best != move.node]
    return givens | {"step": rng.choice(steps)} if steps else None


def solve_cross(points: Rows, query: list[float], step: int) -> Solution:
    tree = build_kd_tree(points)
    move = decisions(tree, query)[step]
    axis, node = tree.axis[move.node], points[move.node]
    return Solution(
        number("radius", lambda: move.radius, squared=lambda: move.radius**2),
        number(
            "plane",
            lambda: move.plane_distance,
            to_point=lambda: move.distance,
            other_axis=lambda: abs(query[1 - axis] - node[1 - axis]),
        ),
        choice(
            "must",
            lambda plane, radius: "cross" if must_cross(plane, radius) else "prune",
            ["cross", "prune"],
        ),
        best=points[move.best],
        node=node,
        axis=axis,
        gaps=np.abs(np.subtract(points[move.best], query)),
    )


def solve_search(features: list[str], points: Rows, query: list[float], median: str, axes: str) -> Solution:
    whole, unit = in_whole_units([*points, query])
    names, tree = options(points), build_kd_tree(whole[:-1], median, axes)
    lengths = ("distance", "plane_distance", "radius")
    moves = [
        move._replace(**{name: unit * getattr(move, name) for name in lengths})
        for move in search_steps(tree, whole[-1])
    ]
    closest = smallest([euclidean(x, whole[-1]) for x in tree.X])
    # Another point on a node's plane could have been the median, or have gone to the other side.
    shared_cut = any(
        np.sum(tree.X[subtree(tree, node), axis] == tree.X[node, axis]) > 1
        for node, axis in enumerate(tree.axis)
    )
    return Solution(
        choice("root", lambda: names[tree.root], names),
        choice("closest", lambda: [names[i] for i in closest], names),
        number("radius", lambda: moves[-1].radius),
        count("measured", lambda: moves[-1].measured),
        tie=shared_cut,
        nodes=described(tree._replace(X=np.array(points))),
        moves=moves,
    )


def own_search(table: Dataset, **settings: Any) -> Givens:
    return {"features": table.feature_names, "points": table.X, **settings}


SEARCH = OwnNumbers(
    Needs(None, max_features=6, max_rows=40),
    own_search,
    {"query": NewRow(), "median": OneOf(MEDIANS), "axes": OneOf(AXES)},
)


def show_search(points: Rows, query: list[float], step: int = 4) -> Givens:
    return {"view": "search", "points": points, "query": [query], "step": step}


TYPES = [
    QuestionType(
        "build", draw_build, solve_build, demo=lambda points: {"view": "build", "points": points, "depth": 1}
    ),
    QuestionType("leaf", draw_query, solve_leaf, demo=show_search),
    QuestionType("cross", draw_cross, solve_cross, demo=show_search),
    QuestionType("search", None, solve_search, own=SEARCH),
]
