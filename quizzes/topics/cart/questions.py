from typing import Any

import numpy as np

from engine import InputError
from engine.arrays import Indices, Matrix
from engine.data.dataset import Dataset, Needs
from engine.impurity import IMPURITIES, gini, shares, weighted_impurity
from engine.trees.binary import binary_columns
from engine.trees.cart import fit_cart
from engine.trees.multiway import sapling
from engine.trees.thresholds import Curve, impurity_curve, squared_error
from engine.trees.walking import LEAF
from quizzes.common.trees import (
    DEPTH,
    MIXED,
    Rows,
    Test,
    binary_outline,
    binary_test,
    draw_labelled_line,
    read_rows,
    show_line,
    table_givens,
    tree_solution,
)
from quizzes.exact import difference
from quizzes.own_numbers import OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import mean_of, settled_square, size_of
from quizzes.steps import Solution, choice, number, smallest, vector


def draw_split(rng: np.random.Generator) -> Givens:
    return {"counts": rng.integers(1, 7, (3, 2)), "value": rng.integers(3)}


def one_against_rest(counts: list[list[int]], value: int) -> Indices:
    return np.array([counts[value], np.delete(counts, value, axis=0).sum(axis=0)])


def solve_split(counts: list[list[int]], value: int) -> Solution:
    table = one_against_rest(counts, value)
    sizes, parent = table.sum(axis=1), gini(table.sum(axis=0))
    return Solution(
        vector("child", lambda: gini(table), 2, purity=lambda: 1 - gini(table)),
        number(
            "score",
            lambda child: shares(sizes) @ child,
            unweighted=lambda child: child.mean(),
            decrease=lambda child: parent - shares(sizes) @ child,
            three_way=lambda: weighted_impurity(counts, gini),
        ),
        sides=table,
        sizes=sizes,
        parent=parent,
    )


def solve_threshold(x: list[float], labels: list[str]) -> Solution:
    curve = impurity_curve(x, labels)
    best = curve.best[0]
    return Solution(
        number(
            "threshold",
            lambda: curve.thresholds[best],
            largest=lambda: curve.thresholds[curve.impurities.argmax()],
        ),
        number(
            "score",
            lambda: curve.impurities[best],
            largest=lambda: curve.impurities.max(),
            unweighted=lambda: gini(curve.values[best]).mean(),
            decrease=lambda: curve.parent - curve.impurities[best],
        ),
        tie=len(curve.best) > 1,
        candidates=[candidate(Test("x", "≤", cut), curve, i) for i, cut in enumerate(curve.thresholds)],
    )


def candidate(test: Test, curve: Curve, i: int, criterion: str = "gini") -> dict[str, Any]:
    sides = curve.values[i].astype(int)
    return {
        "test": test,
        "sides": sides,
        "impurities": IMPURITIES[criterion](sides),
        "score": curve.impurities[i],
    }


def draw_regression(rng: np.random.Generator) -> Givens:
    step = rng.integers(3, 7) * (np.arange(5) >= rng.integers(2, 4))
    return {
        "x": np.sort(rng.choice(np.arange(1, 10), 5, replace=False)),
        "y": rng.integers(1, 7, 5) + step[:: rng.choice([1, -1])],
    }


def solve_regression(x: list[float], y: list[float]) -> Solution:
    curve, targets = impurity_curve(x, difference(y, y[0]), "squared_error"), np.array(y)
    best = curve.best[0]
    groups = [[targets[x <= cut], targets[x > cut]] for cut in curve.thresholds]
    means = [[mean_of(side) for side in pair] for pair in groups]
    errors = [[settled_square(squared_error(side), size_of(side)) for side in pair] for pair in groups]
    return Solution(
        number("threshold", lambda: curve.thresholds[best]),
        vector("mean", lambda: means[best], 2),
        number(
            "error",
            lambda: sum(errors[best]),
            averaged=lambda: curve.impurities[best],
            variances=lambda: (errors[best] / curve.sizes[best]).sum(),
        ),
        tie=len(curve.best) > 1,
        candidates=list(zip(curve.thresholds, means, errors, np.sum(errors, axis=1), strict=True)),
        groups=groups[best],
    )


def own_regression(table: Dataset) -> Givens:
    if np.ptp(table.X) == 0:
        raise InputError("trees.no_numbers")
    return {"x": table.X[:, 0], "y": table.values}


def curves_at(X: Matrix, y: Indices, criterion: str) -> dict[int, Curve]:
    """The curve of each column in which these rows differ."""
    return {j: impurity_curve(x, y, criterion) for j, x in enumerate(X.T) if np.ptp(x) > 0}


def solve_scores(names: list[str], rows: Rows, target: str, labels: list[str]) -> Solution:
    table = read_rows(rows, labels)
    columns = binary_columns(table)
    by_feature: dict[int, list[dict[str, Any]]] = {}
    for j, curve in curves_at(columns.X, table.y, "gini").items():
        found = [
            candidate(binary_test(names, columns, j, cut), curve, i) for i, cut in enumerate(curve.thresholds)
        ]
        by_feature.setdefault(columns.features[j], []).extend(found)
    lowest = {f: min(c["score"] for c in found) for f, found in by_feature.items()}
    everything, scores = [c for found in by_feature.values() for c in found], sapling(table).choice().scores
    winners = [everything[i]["test"] for i in smallest([c["score"] for c in everything])]
    return Solution(
        choice("best", lambda: smallest(lowest), range(len(names))),
        number("score", lambda: min(lowest.values())),
        tie=len(winners) > 1,
        classes=table.classes,
        totals=np.bincount(table.y),
        parent=gini(np.bincount(table.y)),
        features=[
            (names[f], found, weighted_impurity(scores[f].table, gini) if table.n_branches[f] > 2 else None)
            for f, found in by_feature.items()
        ],
        winners=winners,
    )


def solve_tree(
    names: list[str], rows: Rows, target: str, labels: list[str], criterion: str, depth: int
) -> Solution:
    table = read_rows(rows, labels)
    columns = binary_columns(table)
    model = fit_cart(columns.X, table.y, criterion, depth)
    places, splits = binary_outline(names, table, columns, model), []
    for t in (t for t in places if model.tree.left[t] != LEAF):
        here = model.rows_at(t, columns.X)
        found = [
            (
                columns.features[j],
                candidate(binary_test(names, columns, j, curve.thresholds[i]), curve, i, criterion),
            )
            for j, curve in curves_at(columns.X[here], table.y[here], criterion).items()
            for i in curve.best
        ]
        # Reversed, so that the first of a feature's tied questions is the one kept.
        leaders = dict(sorted(found, key=lambda pair: round(pair[1]["score"], 12))[::-1])
        best = [found[i][1]["test"] for i in smallest([c["score"] for _, c in found])]
        splits.append({"place": places[t], "candidates": [leaders[f] for f in sorted(leaders)], "best": best})
    return tree_solution(places, splits, table.classes.tolist())


def show_threshold(x: list[float], labels: list[str]) -> Givens:
    return show_line(x, labels) | {"depth": 1}


def show_regression(x: list[float], y: list[float]) -> Givens:
    return {"criterion": "squared_error", "rows": np.column_stack([x, y]), "depth": 1}


TYPES = [
    QuestionType("split", draw_split, solve_split),
    QuestionType("threshold", draw_labelled_line, solve_threshold, demo=show_threshold),
    QuestionType(
        "regression",
        draw_regression,
        solve_regression,
        demo=show_regression,
        own=OwnNumbers(Needs("number", max_features=1, max_rows=100), own_regression),
    ),
    QuestionType("scores", None, solve_scores, own=OwnNumbers(MIXED, table_givens)),
    QuestionType(
        "tree",
        None,
        solve_tree,
        own=OwnNumbers(MIXED, table_givens, {"criterion": OneOf(("gini", "entropy")), "depth": DEPTH}),
    ),
]
