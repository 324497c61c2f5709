"""Gradient boosting, round by round: one loop behind both GBDT and XGBoost."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Labels, Matrix, Vector
from engine.checks import (
    LARGEST_VALUE,
    as_matrix,
    as_vector,
    encode_labels,
    one_of,
    real_number,
    same_length,
    whole_number,
)
from engine.ensembles.boosting.binning import MAX_BINS, bin_columns
from engine.ensembles.boosting.growing import Grower
from engine.ensembles.boosting.leaves import set_medians, set_newton_steps, shorten_overshoots
from engine.ensembles.boosting.levels import Rules
from engine.ensembles.boosting.losses import LOSSES, derivatives, initial_score
from engine.ensembles.boosting.model import Booster
from engine.ensembles.boosting.nodes import Nodes, Rows, add_leaves
from engine.ensembles.boosting.sampling import draw_subset
from engine.errors import InputError


class Round(NamedTuple):
    """One new tree, what it was fitted to, and where it left the training rows."""

    model: Booster  # with this round's tree last
    before: Vector  # the scores at which g and h were taken
    g: Vector
    h: Vector
    rows: Rows  # the rows and the features that the tree was allowed to see
    features: Rows
    leaves: Rows  # each row's node in the tree
    after: Vector

    @property
    def tree(self) -> Nodes:
        return self.model.trees[-1]


@dataclass(frozen=True)
class Settings:
    n_rounds: int
    rules: Rules
    second_order: bool
    row_share: float
    feature_share: float
    seed: int
    max_bins: int


def add_rounds(X: Matrix, y: Vector, model: Booster, settings: Settings) -> Iterator[Round]:
    """Fit a tree to the loss's derivatives, choose its leaf values, take a shrunken step, and repeat."""
    (n, d), loss, rate = X.shape, model.loss, model.learning_rate
    height, width = max(round(settings.row_share * n), 1), max(round(settings.feature_share * d), 1)
    rng = np.random.default_rng(settings.seed)
    rows, features = np.arange(n, dtype=np.uint32), np.arange(d, dtype=np.uint32)
    unseen = rows[:0]
    grower = Grower(bin_columns(X, settings.max_bins), width, settings.rules)
    grower.use_features(features[:width])
    F = np.full(n, model.initial)
    for _ in range(settings.n_rounds):
        if height < n:
            rows, unseen = draw_subset(height, n, rng)
        if width < d:
            features = draw_subset(width, d, rng)[0]
            grower.use_features(features)

        g, h = derivatives(loss, y, F)
        tree, order, leaves = grower.grow(g, h if settings.second_order else np.ones(n), rows, unseen)

        if loss == "absolute":
            set_medians(tree, order, y - F)
        elif loss == "logistic":
            if not settings.second_order:
                set_newton_steps(tree, order, h, settings.rules.l2)
            shorten_overshoots(tree, order, y, F, rate)

        before, F = F, np.empty(n)
        add_leaves(tree, leaves, rate, before, F)
        model = replace(model, trees=(*model.trees, tree))
        yield Round(model, before, g, h, rows, features, leaves, F)


def _read_targets(y: ArrayLike, loss: str) -> tuple[Labels | None, Vector]:
    if loss != "logistic":
        return None, as_vector(y)
    classes, codes = encode_labels(y)
    if len(classes) != 2:
        raise InputError("boosting.two_classes", found=len(classes))
    return classes, codes.astype(np.float64)


def boost(
    X: ArrayLike,
    y: ArrayLike,
    loss: str = "squared",
    n_rounds: int = 100,
    learning_rate: float = 0.1,
    max_depth: int = 3,
    l2: float = 0.0,
    *,
    gamma: float = 0.0,
    second_order: bool = True,
    row_share: float = 1.0,
    feature_share: float = 1.0,
    seed: int = 0,
    allow_missing: bool = False,
    max_bins: int = MAX_BINS,
    initial: float | None = None,
) -> Iterator[Round]:
    """Check the input at once, then yield each round.

    loss           "squared", "absolute", or "logistic" for two labels, of which the later is positive
    l2, gamma      λ and γ. A node splits only if its own gain exceeds γ: nothing is pruned afterwards
    second_order   choose splits by g and h, as XGBoost does, or else by least squares on −g, as
                   Friedman's GBDT does. Only logistic loss tells the two apart
    row_share      the share of rows, and of features, that `seed` draws anew for each tree
    allow_missing  accept NaN in X, and let each split learn which side such rows take
    max_bins       a feature with no more distinct values than this is split exactly
    initial        the raw score to start from, instead of the best constant
    """
    points = as_matrix(X, allow_missing=allow_missing)
    classes, targets = _read_targets(y, one_of(loss, "loss", LOSSES))
    same_length(X=points, y=targets)
    rules = Rules(
        whole_number(max_depth, "max_depth", 1, 64), real_number(l2, "l2", 0), real_number(gamma, "gamma", 0)
    )
    settings = Settings(
        whole_number(n_rounds, "n_rounds"),
        rules,
        second_order,
        real_number(row_share, "row_share", 0, 1, above_low=True),
        real_number(feature_share, "feature_share", 0, 1, above_low=True),
        whole_number(seed, "seed", 0),
        whole_number(max_bins, "max_bins", 2, MAX_BINS),
    )
    start = initial_score(loss, targets) if initial is None else initial
    model = Booster(
        loss,
        real_number(start, "initial", -LARGEST_VALUE, LARGEST_VALUE),
        real_number(learning_rate, "learning_rate", 0, 1, above_low=True),
        points.shape[1],
        allow_missing,
        classes,
        trees=(),
    )
    return add_rounds(points, targets, model, settings)


def fit_boosting(
    X: ArrayLike,
    y: ArrayLike,
    loss: str = "squared",
    n_rounds: int = 100,
    learning_rate: float = 0.1,
    max_depth: int = 3,
    l2: float = 0.0,
    **options: Any,
) -> Booster:
    """The model after the last round of `boost`, which describes the `options`."""
    return deque(boost(X, y, loss, n_rounds, learning_rate, max_depth, l2, **options), maxlen=1)[0].model
