from dataclasses import dataclass

import numpy as np

from engine import InputError
from engine.arrays import Matrix, Vector
from engine.data.dataset import Dataset, Needs
from engine.linear.bowl import Slices, curvatures
from engine.linear.descent import gradient_step
from engine.linear.lasso import (
    fit_lasso,
    lasso_objective,
    lasso_path,
    lasso_steps,
    soft_threshold,
    zeroing_penalty,
)
from engine.linear.least_squares import squared_loss, squared_loss_gradient
from engine.linear.proximal import shrink, shrunken_step
from engine.linear.ridge import ridge_path
from engine.linear.samples import correlated_columns, noisy_target
from engine.scaling import standardize
from pages.kit.linear_views import (
    OnePoint,
    Rows,
    budget_marks,
    rings,
    weight_axes,
    weight_axis,
    weight_dots,
    weight_paths,
)
from pages.kit.marks import area, arrow, dots, handles, hline, line, paths, vline
from pages.kit.palette import FAINT, GREEN, INK, MUTED, RED, SKY, VIOLET, class_color, tint
from pages.kit.plane import padded
from pages.kit.scene import Axis, Frame, Plot, Sweep
from pages.kit.settings import hidden, notches, pick, reshuffle, swept
from pages.kit.words import Words

SOURCES = [lasso_objective, shrink, shrunken_step, zeroing_penalty, lasso_steps]
NEEDS = Needs("number", min_features=2, max_features=50, max_rows=20_000)

TWO, SIX = (2.0, 0.8), (2.5, -1.8, 1.0, 0.0, 0.0, 0.0)
DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
# The sweep runs a little past the penalty that removes every feature.
SHARES = np.arange(45) / 40
STEPS = 25


@dataclass(frozen=True)
class Settings:
    view: str = pick("diamond", "paths", "steps")
    share: float = notches((0.1, 0.3, 0.5, 0.7, 0.9, 1.1), 0.7, when=lambda s: s.view == "steps")
    pace: float = notches((0.1, 0.3, 0.5, 1.0, 1.5, 2.5), 0.3, when=lambda s: s.view == "steps")
    sample: int = reshuffle(when=lambda s: s.view != "steps")
    rows: Rows | None = hidden(reset_by=["sample"])
    start: OnePoint | None = hidden()
    penalty: float | None = swept(reset_by=["view"])
    step: float | None = swept()


@dataclass(frozen=True)
class Problem:
    X: Matrix
    y: Vector
    names: tuple[str, ...]
    remark: str = ""


def choose_problem(s: Settings, t: Words, own: Dataset | None) -> Problem:
    if own:
        sliced = t("sliced") if len(own.columns) > 2 and s.view != "paths" else ""
        return Problem(standardize(own.X), own.values, own.feature_names, t("standardized.weights") + sliced)
    if s.rows:
        return Problem(np.array(s.rows)[:, :2], np.array(s.rows)[:, 2], ("w₁", "w₂"))
    rng, truth = np.random.default_rng(s.sample), SIX if s.view == "paths" else TWO
    X = correlated_columns(30, len(truth), 0.3, rng)
    return Problem(X, noisy_target(X, truth, 1.0, rng), tuple(f"w{j}" for j in "₁₂₃₄₅₆"[: len(truth)]))


def draw(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    problem = choose_problem(s, t, own)
    largest = zeroing_penalty(problem.X, problem.y)
    if largest < 1e-12 * np.ptp(problem.y) or not largest:
        raise InputError("linear.nothing_to_shrink")
    return (steps if s.view == "steps" else penalties)(s, t, problem, largest)


def penalties(s: Settings, t: Words, problem: Problem, largest: float) -> Sweep:
    X, y, names = problem.X, problem.y, problem.names
    path, zero = lasso_path(X, y, SHARES * largest), hline(0, MUTED, "dot", 1)
    curves = [zero, weight_paths(path.penalties, path.weights, names)]
    if s.view == "paths":
        ridge = ridge_path(X, y, SHARES * 4 * len(y))
        beside = [zero, weight_paths(ridge.penalties, ridge.weights, names)]
    else:
        slices, free = Slices(X, y), path.weights[0, :2]
        window = weight_axes([1.4 * free, np.full(2, -0.4 * np.abs(free).sum())], 0.06)
        track = paths([path.weights[:, :2]], INK, width=1, dash="dot")
    remark = problem.remark + ("" if path.converged else t("unconverged"))

    def frame(i: int) -> Frame:
        penalty, w, b = path.penalties[i], path.weights[i], path.intercepts[i]
        marks = [curves, vline(penalty), weight_dots(penalty, w)]
        left = Plot(
            marks,
            Axis("λ", padded(path.penalties, 0.03)),
            weight_axis(t, path.weights),
            t("lasso_paths"),
            scrub="x",
        )
        if s.view == "paths":
            marks = [beside, vline(ridge.penalties[i]), weight_dots(ridge.penalties[i], ridge.weights[i])]
            right = Plot(
                marks,
                Axis(t("ridge_penalty"), padded(ridge.penalties, 0.03)),
                weight_axis(t, ridge.weights),
                t("ridge_paths"),
            )
        else:
            budget = budget_marks(t, slices.through(w), w, np.abs(w[:2]).sum() * DIAMOND)
            right = Plot([budget, track], *window, t("plane"), equal=True)
        loss, total = squared_loss(X, y, w, b), lasso_objective(X, y, w, b, penalty)
        sums = {"loss": loss, "size": np.abs(w).sum(), "penalty": penalty, "total": total}
        kept = int(np.count_nonzero(w))
        readout = t("readout", w=w, kept=kept, largest=largest, **sums)
        shape = "corner" if np.count_nonzero(w[:2]) < 2 else "edge"
        state = "empty" if not kept else "free" if not penalty else "beside" if s.view == "paths" else shape
        return Frame([left, right], readout, t(f"caption.{state}", dropped=len(w) - kept) + remark)

    return Sweep("penalty", path.penalties, frame, start=12 if s.view == "paths" else 26)


def steps(s: Settings, t: Words, problem: Problem, largest: float) -> Sweep:
    X, y = problem.X, problem.y
    penalty, rate = s.share * largest, s.pace / curvatures(X)[1]
    best = fit_lasso(X, y, penalty).weights
    bowl = Slices(X, y).through(best)
    reach = max(np.abs(bowl.bottom).max(), rate * penalty)
    start = np.zeros(len(best))
    start[:2] = s.start[0] if s.start else (-0.5 * reach, reach)
    states = list(lasso_steps(X, y, penalty, rate, STEPS, start))
    trail, cut = np.array([state.weights[:2] for state in states]), rate * penalty

    window = weight_axes([(-0.6 * reach, -0.3 * reach), (0, 1.1 * reach), 1.3 * bowl.bottom], 0.06)
    ground = [hline(0, FAINT, "solid", 1), vline(0, FAINT, "solid", 1), rings(bowl, 2 * bowl.rise([0, 0]))]
    ends = [
        dots([best[:2]], GREEN, t("penalized"), 14, "star"),
        handles("start", start[:2], symbol="circle-open"),
    ]
    span = 1.5 * reach
    z = np.array([-span, -cut, cut, span])
    dead_zone = area([-cut, cut, cut, -cut], [-span, -span, span, span], tint(SKY, 0.25), t("dead_zone"))
    rule = [dead_zone, line(z, z, MUTED, width=1, dash="dot"), line(z, soft_threshold(z, cut), VIOLET)]
    rule_axes = Axis(t("before"), (-span, span)), Axis(t("after"), (-span, span))
    colors, failed = [class_color(0), class_color(1)], s.pace > 2 and states[-1].status != "converged"

    def frame(i: int) -> Frame:
        state, w = states[i], trail[i]
        moved = gradient_step(w, squared_loss_gradient(X, y, state.weights, state.intercept)[:2], rate)
        shrunk = soft_threshold(moved, cut)
        walked = paths([trail[: i + 1]], INK, width=1, mode="lines+markers", marker={"size": 4, "color": INK})
        halves = [arrow(w, moved, RED, t("gradient_half")), arrow(moved, shrunk, VIOLET, t("threshold_half"))]
        marked = dots(np.column_stack([moved, shrunk]), colors, size=11, labels=("w₁", "w₂"))
        panels = [
            Plot([ground, walked, halves, ends], *window, t("steps_title"), equal=True),
            Plot([rule, marked], *rule_axes, t("threshold_half")),
        ]
        stages = {"w": w, "moved": moved, "shrunk": shrunk}
        readout = t("stepping", rate=rate, penalty=penalty, cut=cut, total=state.loss, **stages)
        caption = "failed" if failed else "shrunk" if shrunk.all() else "zeroed"
        return Frame(panels, readout, t(f"caption.{caption}", cut=cut) + problem.remark)

    return Sweep("step", np.arange(len(states)), frame, start=0)
