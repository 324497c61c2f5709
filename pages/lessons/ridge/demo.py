from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Matrix, Vector
from engine.data.dataset import Dataset, Needs
from engine.linear.bowl import CIRCLE, Slices
from engine.linear.factoring import center, damped_solve
from engine.linear.least_squares import fit_least_squares
from engine.linear.model import linear_score
from engine.linear.ridge import ridge_objective, ridge_path, ridge_weight, solve_ridge
from engine.linear.samples import correlated_columns, noisy_target
from engine.metrics.regression import rss
from engine.scaling import standardize
from pages.kit.linear_views import Rows, budget_marks, weight_axes, weight_axis, weight_dots, weight_paths
from pages.kit.marks import dots, hline, paths, vline
from pages.kit.palette import GREEN, INK, MUTED, VIOLET, tint
from pages.kit.scene import Axis, Frame, Plot, Sweep
from pages.kit.settings import hidden, notches, reshuffle, swept, toggle
from pages.kit.words import Words

SOURCES = [ridge_objective, ridge_weight, solve_ridge, damped_solve, ridge_path]
NEEDS = Needs("number", max_features=50, max_rows=100_000)

TRUE_WEIGHTS, NOISE, ROWS, OTHER_SAMPLES = (2.0, 1.0), 0.8, 20, 25
# Round values of λ, as multiples of a power of ten near a column's Σx².
MULTIPLES = np.append(np.outer([0.01, 0.1, 1, 10], [1, 1.5, 2, 3, 4, 5, 7]), 100)


@dataclass(frozen=True)
class Settings:
    correlation: float = notches((0.0, 0.5, 0.8, 0.95, 0.99, 1.0), 0.5, builtin=True)
    others: bool = toggle(builtin=True)
    sample: int = reshuffle()
    rows: Rows | None = hidden(reset_by=["correlation", "sample", "others"])
    penalty: float | None = swept()


def draw(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    if own:
        return sweep(t, standardize(own.X), own.values, own.feature_names, [], t("standardized.weights"))
    if s.rows:
        return sweep(t, np.array(s.rows)[:, :2], np.array(s.rows)[:, 2], ("w₁", "w₂"), [])
    rng = np.random.default_rng(s.sample)
    X = correlated_columns(ROWS, 2, s.correlation, rng)
    y, *others = (noisy_target(X, TRUE_WEIGHTS, NOISE, rng) for _ in range(1 + OTHER_SAMPLES * s.others))
    return sweep(t, X, y, ("w₁", "w₂"), others)


def sweep(
    t: Words, X: Matrix, y: Vector, names: tuple[str, ...], others: list[Vector], remark: str = ""
) -> Sweep:
    spread = np.square(center(X)[0]).sum() / len(names)
    penalties = MULTIPLES * 10 ** np.round(np.log10(max(spread, 1)))
    path, free = ridge_path(X, y, penalties), fit_least_squares(X, y)
    clouds = np.array([ridge_path(X, target, penalties).weights for target in others])
    curves = [hline(0, MUTED, "dot", 1), weight_paths(penalties, path.weights, names)]
    axes = Axis("λ", penalties[[0, -1]] * [0.9, 1.1], log=True), weight_axis(t, path.weights)
    slices = Slices(X, y) if len(names) > 1 else None
    if slices:
        reach = np.hypot(*free.weights[:2])
        seen: list[ArrayLike] = [
            1.4 * free.weights[:2],
            (-0.5 * reach, -0.5 * reach),
            *(clouds[:, 0] if others else []),
        ]
        window = weight_axes(seen, 0.06)
        track = paths([path.weights[:, :2]], INK, width=1, dash="dot")
        truth = dots([TRUE_WEIGHTS], GREEN, t("truth"), 14, "star") if others else None
    remark += t("sliced") if len(names) > 2 else ""

    def frame(i: int) -> Frame:
        penalty, w, b = penalties[i], path.weights[i], path.intercepts[i]
        panels = [Plot([curves, vline(penalty), weight_dots(penalty, w)], *axes, t("paths"), scrub="x")]
        if slices:
            cloud = dots(clouds[:, i], tint(VIOLET, 0.7), t("other_fits"), 6) if others else None
            marks = budget_marks(t, slices.through(w), w, np.hypot(*w[:2]) * CIRCLE, rings_too=not others)
            panels.append(Plot([marks, track, cloud, truth], *window, t("plane"), equal=True))
        total = ridge_objective(X, y, w, b, penalty)
        parts = {"rss": rss(y, linear_score(X, w, b)), "squares": w @ w, "penalty": penalty, "total": total}
        readout = t("readout", w=w, free=free.weights, **parts)
        if others:
            caption = t("caption.cloud", sd=clouds[:, i, 0].std(), mean=clouds[:, i, 0].mean())
        elif free.singular:
            caption = t("caption.singular")
        else:
            kept = np.linalg.norm(w) / (np.linalg.norm(free.weights) or 1)
            caption = t("caption.length", kept=kept) + (t("caption.touch") if slices else "")
        return Frame(panels, readout, caption + remark)

    return Sweep("penalty", penalties, frame, start=15)
