"""A fitted booster: F(x) = F₀ + ν Σ treeₘ(x)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_matrix, as_vector, encode_labels, same_length, whole_number
from engine.ensembles.boosting.grids import cell_edges, look_up, paint_trees
from engine.ensembles.boosting.losses import mean_loss, sigmoid
from engine.ensembles.boosting.nodes import NODE, Nodes, add_trees
from engine.errors import InputError
from engine.pool import shards, spread
from engine.trees.tree import LEAF, Tree

VISITS_PER_THREAD = 100_000
SCORES_AT_ONCE = 1_000_000
# Painting pays for many points, unless the thresholds cut the plane into far more cells still.
POINTS_TO_PAINT = 4000
CELLS_PER_POINT = 10


@dataclass(frozen=True, eq=False)
class Booster:
    """Every `staged_` method gives one entry more than there are trees: the first is F₀ alone."""

    loss: str
    initial: float
    learning_rate: float
    n_features: int
    allow_missing: bool
    # For logistic loss, the negative label and then the positive one.
    classes: Labels | None
    trees: tuple[Nodes, ...]

    def scores(self, X: ArrayLike) -> Vector:
        """F(x) for each row: the prediction itself, or for logistic loss its log-odds."""
        points = self._checked(X)
        if self._paintable(points):
            nodes, roots = self._packed
            xs, ys = cell_edges(nodes, 0), cell_edges(nodes, 1)
            if len(xs) * len(ys) <= CELLS_PER_POINT * len(points):
                canvas, F = np.full((len(ys), len(xs)), self.initial), np.empty(len(points))
                paint_trees(nodes, roots, xs, ys, self.learning_rate, canvas)
                look_up(canvas, xs, ys, points, F)
                return F
        return self._stages(points, 1)[0]

    def predict(self, X: ArrayLike) -> Labels:
        """Numbers, or for logistic loss labels: the positive one where its probability is at least ½."""
        F = self.scores(X)
        return F if self.classes is None else self.classes.take(F >= 0)

    def probabilities(self, X: ArrayLike) -> Vector:
        """The probability of the positive label, `classes[1]`."""
        if self.classes is None:
            raise InputError("boosting.no_probabilities", loss=self.loss)
        return sigmoid(self.scores(X))

    def as_tree(self, index: int) -> Tree:
        """One tree in the form that all lessons draw, with the same node numbers.

        That form has no side for missing values: read it from `trees[index]["missing_left"]`.
        """
        tree = self.trees[whole_number(index, "index", 0, len(self.trees) - 1)]
        is_leaf = tree["is_leaf"]
        return Tree(
            feature=np.where(is_leaf, LEAF, tree["feature"].astype(np.int64)),
            threshold=np.where(is_leaf, 0.0, tree["threshold"]),
            left=np.where(is_leaf, LEAF, tree["left"].astype(np.int64)),
            value=tree["value"].reshape(-1, 1).copy(),
            weight=(tree["stop"] - tree["start"]).astype(np.float64),
            gain=tree["gain"].copy(),
        )

    def staged_scores(self, X: ArrayLike) -> Matrix:
        """(trees + 1, rows)."""
        return self._stages(self._checked(X), len(self.trees) + 1)

    def staged_loss(self, X: ArrayLike, y: ArrayLike) -> Vector:
        """The mean loss on any labeled rows, for training and test curves."""
        points, targets = self._checked(X), self._targets(y)
        same_length(X=points, y=targets)
        n_stages = len(self.trees) + 1
        height = -(-SCORES_AT_ONCE // n_stages)

        def part_of_mean(start: int) -> Vector:
            rows = slice(start, start + height)
            # A task handed to the busy pool would keep these scores in memory until all parts are done.
            own, stages = targets[rows], self._stages(points[rows], n_stages, alone=height < len(points))
            return np.array([mean_loss(self.loss, own, F) for F in stages]) * (len(own) / len(targets))

        return np.sum(spread(part_of_mean, range(0, len(points), height)), axis=0)

    def staged_grid(self, xs: ArrayLike, ys: ArrayLike) -> Iterator[Matrix]:
        """The scores of a model of two features at (xs[column], ys[row]), one picture per stage."""
        across, up = as_vector(xs, "xs"), as_vector(ys, "ys")
        if self.n_features != 2:
            raise InputError("boosting.grid_features", found=self.n_features)
        if (np.diff(across) < 0).any() or (np.diff(up) < 0).any():
            raise InputError("boosting.grid_order")
        return self._pictures(across, up)

    def _pictures(self, xs: Vector, ys: Vector) -> Iterator[Matrix]:
        canvas = np.full((len(ys), len(xs)), self.initial)
        yield canvas.copy()
        for tree in self.trees:
            paint_trees(tree, np.array([0, len(tree)]), xs, ys, self.learning_rate, canvas)
            yield canvas.copy()

    def _stages(self, X: Matrix, n_stages: int, alone: bool = False) -> Matrix:
        """The scores at every stage, or with `n_stages` 1 at the last. `alone` uses no other thread."""
        (nodes, roots), F = self._packed, np.empty((n_stages, len(X)))
        F[0] = self.initial
        parts = [(0, len(X))] if alone else shards(len(X), VISITS_PER_THREAD // len(roots))
        spread(lambda rows: add_trees(nodes, roots, X, self.learning_rate, F, *rows), parts)
        return F

    def _checked(self, X: ArrayLike) -> Matrix:
        return as_matrix(X, columns=self.n_features, allow_missing=self.allow_missing)

    def _paintable(self, X: Matrix) -> bool:
        """Many points on a line or in the plane, where a missing value has no place."""
        many = self.n_features <= 2 and len(X) >= POINTS_TO_PAINT
        return many and not (self.allow_missing and np.isnan(X).any())

    def _targets(self, y: ArrayLike) -> Vector:
        if self.classes is None:
            return as_vector(y)
        labels, codes = encode_labels(y)
        known = self.classes.tolist()
        for label in labels.tolist():
            if label not in known:
                raise InputError("boosting.unknown_label", label=label, negative=known[0], positive=known[1])
        return np.array([known.index(label) for label in labels.tolist()], np.float64)[codes]

    @cached_property
    def _packed(self) -> tuple[Nodes, Indices]:
        """All nodes in one array, and where each tree starts. Joining bytes skips NumPy's field matching."""
        nodes = np.frombuffer(bytearray().join(tree.tobytes() for tree in self.trees), NODE)
        return nodes, np.cumsum([0, *map(len, self.trees)])
