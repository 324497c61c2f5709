from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices, Vector
from engine.data.dataset import Dataset, Needs
from engine.data.points import blobs
from engine.linear.descent import gradient_step
from engine.linear.log_odds import log_loss, logistic_gradient, logistic_loss, odds, odds_ratio, sigmoid
from engine.linear.logistic import fit_logistic
from engine.linear.logistic_descent import logistic_steps
from engine.linear.model import linear_score
from pages.kit.linear_views import OnePoint, Rows, Small, level_line, standardized_points, thinning_steps
from pages.kit.marks import area, classes, dots, handles, line
from pages.kit.palette import BLUE, GREEN, INK, ORANGE, RED, VIOLET, tint
from pages.kit.plane import Grid, padded
from pages.kit.point_data import PointData
from pages.kit.scene import Axis, Frame, Mark, Plot, Sweep
from pages.kit.settings import hidden, notches, pick, swept
from pages.kit.words import Words

SOURCES = [sigmoid, odds_ratio, log_loss, logistic_loss, logistic_gradient, gradient_step]
NEEDS = Needs("binary", min_features=2, max_features=30, max_rows=20_000)

NOISE = {"overlapping": 0.65, "separable": 0.27}
START = (1.0, -1.5, 0.5)
STEPS = 150
PROBE = [(1.0, -0.3)]
# Scores beyond this are drawn at it.
CAP = 8
SCORES = np.linspace(-CAP, CAP, 81)


@dataclass(frozen=True)
class Settings:
    data: str = pick("overlapping", "separable", builtin=True)
    rate: float = notches((0.03, 0.1, 0.3, 0.5, 1.0, 3.0, 10.0, 100.0), 0.5)
    l2: float = notches((0.0, 0.1, 1.0, 10.0, 100.0), 0.0)
    side: str = pick("sigmoid", "loss", "norm")
    rows: Rows | None = hidden(reset_by=["data"])
    start: tuple[Small, Small, Small] | None = hidden(reset_by=["data"])
    probe: OnePoint | None = hidden(reset_by=["data"])
    step: float | None = swept()


def choose_points(s: Settings, t: Words, own: Dataset | None) -> PointData:
    if own:
        return standardized_points(own, t)
    if s.rows:
        rows = np.array(s.rows)
        return PointData.generated(rows[:, :2], (rows[:, 2] > 0).astype(np.int64), t)
    X, y = blobs(60, NOISE[s.data], np.random.default_rng(1), k=2)
    # Turned so that the positive class lies to the right, as it does on the sigmoid.
    return PointData.generated(-X, y, t)


def sigmoid_backdrop() -> list[Mark]:
    """The curve, over each class's side of the boundary in that class's color."""
    sides = [
        area([0, 2 * far, 2 * far, 0], [-1, -1, 2, 2], tint(color, 0.12))
        for far, color in ((-CAP, BLUE), (CAP, ORANGE))
    ]
    return [*sides, line(SCORES, sigmoid(SCORES), INK, width=1.4)]


def on_the_curve(scores: Vector, labels: Indices, probed: float) -> list[Mark]:
    """Each point at its score and probability, and the star with a guide to each axis."""
    z, star = scores.clip(-CAP, CAP), np.clip(probed, -CAP, CAP)
    p = sigmoid(star)
    return [
        *classes(np.column_stack([z, sigmoid(z)]), labels),
        line([star, star, -2 * CAP], [-1, p, p], INK, width=1.2, dash="dot"),
        dots([(star, p)], INK, size=17, symbol="star"),
    ]


def draw(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    data = choose_points(s, t, own)
    X, y = data.X, data.y
    best = fit_logistic(X, y, s.l2)
    states = list(logistic_steps(X, y, s.rate, s.l2, STEPS, None if own else s.start or START))
    stops, status = thinning_steps(len(states) - 1, 36), states[-1].status
    failure: str | None = status if status in ("diverged", "oscillating") else None
    if not failure and best.separable:
        failure = best.separation
    if status == "out_of_steps" and np.allclose(states[-1].weights, best.weights, rtol=0.02, atol=0.01):
        status = "converged"
    verdict = t(f"caption.{failure or status}", steps=states[-1].step, rate=s.rate)
    remark = (t("standardized.axes") if own else "") + data.remark(background=True)

    grid = Grid(padded(data.shown[:, 0], 0.15), padded(data.shown[:, 1], 0.15), 48)
    plane = Axis(data.feature_names[0], grid.x_range), Axis(data.feature_names[1], grid.y_range)
    medians = np.median(X[:, 2:], axis=0)
    norms = [np.linalg.norm(state.weights) for state in states]
    heights = norms if s.side == "norm" else [state.loss for state in states]
    history = [line(np.arange(len(states)), heights, VIOLET)]
    if s.side == "norm" and best.converged:
        history.append(
            line([0, len(states) - 1], [np.linalg.norm(best.weights)] * 2, GREEN, t("optimum"), 1.5, "dot")
        )
    curve = sigmoid_backdrop()
    probe = np.clip((s.probe or PROBE)[0], *np.transpose([grid.x_range, grid.y_range]))
    star = handles("probe", [probe], snap=0.1, symbol="star", size=17)

    def frame(i: int) -> Frame:
        state = states[stops[i]]
        w, offset = state.weights[:2], linear_score(medians, state.weights[2:], state.intercept)
        # A range wider than 0 to 1 keeps the colors pale enough for the points to stand out.
        surface = grid.shading(sigmoid(linear_score(grid.points, w, offset)), -0.35, 1.35, levels=48)
        left = Plot([surface, level_line(grid, w, -offset), data.dots, star], *plane, t("drag"), equal=True)
        z = float(linear_score(probe, w, offset))
        scores = linear_score(X, state.weights, state.intercept)
        if s.side == "sigmoid":
            placed = on_the_curve(scores[data.rows], y[data.rows], z)
            axes = (
                Axis(t("score"), padded(SCORES, 0.03)),
                Axis(t("probability", name=data.class_names[1]), (-0.06, 1.06)),
            )
            right = Plot([curve, placed], *axes, t("side.sigmoid"))
        else:
            here = dots([(state.step, heights[state.step])], RED, size=11)
            axes = (
                Axis(t("step"), padded([0, len(states) - 1], 0.03)),
                Axis(t(f"axis.{s.side}"), (0, 1.08 * max(heights) or 1)),
            )
            right = Plot([history, here], *axes, t(f"side.{s.side}"), scrub="x")
        readout = t(
            "readout",
            x=probe.round(2),
            offset=round(float(offset), 3),
            z=round(z, 3),
            p=sigmoid(z),
            odds=odds(sigmoid(z)) if abs(z) < CAP / 2 else None,
            name=data.class_names[1],
            w=state.weights.round(3),
            b=round(state.intercept, 3),
            loss=logistic_loss((2 * y - 1) * scores).mean(),
            norm=norms[state.step],
            wrong=np.count_nonzero((scores >= 0) != y),
            n=len(y),
        )
        reading = "" if failure else t("reading", name=data.class_names[1], curve=s.side == "sigmoid")
        return Frame([left, right], readout, reading + verdict + remark)

    return Sweep("step", stops, frame)
