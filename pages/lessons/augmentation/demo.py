from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from engine.augmentation.changes import changed_pictures, color_shift
from engine.augmentation.oversampling import VOTERS, oversampling_stages, rare_class_points
from engine.augmentation.pictures import SUBJECTS, draw_picture, read_picture
from engine.augmentation.smote import smote, smote_point
from engine.data.dataset import Dataset, Needs
from pages.kit.marks import classes, dots, handles, line, segments, vline
from pages.kit.palette import GREEN, INK, MUTED, ORANGE, RED, VIOLET, class_color, tint
from pages.kit.plane import Grid, padded, shown_rows
from pages.kit.point_data import PointData, sample_remark
from pages.kit.scene import Axis, Frame, Plot, Scene, Sweep
from pages.kit.settings import Point, hidden, pick, reshuffle, slider, swept, toggle
from pages.kit.words import Words
from pages.lessons.augmentation.gallery import gallery

SOURCES = [smote_point, smote, color_shift, changed_pictures]
NEEDS = Needs("binary", min_features=2, max_features=20, min_rows=12, max_rows=5_000)
PICTURE_SETTINGS = {"view": "picture"}

PAIR = [(2.0, 3.0), (8.0, 7.0)]
MOST_NEW_DOTS = 300
# The built-in data's rare class lies in this corner, and so does all that SMOTE does.
CORNER = Grid((-1.5, 3.5), (-1.3, 3.1), 70)


@dataclass(frozen=True)
class Settings:
    view: str = pick("smote", "pair", "picture", builtin=True)
    subject: str = pick(*SUBJECTS, when=lambda s: s.view == "picture", builtin=True)
    k: int = slider(1, 10, 5, when=lambda s: s.view == "smote")
    leak: bool = toggle(when=lambda s: s.view == "smote")
    sample: int = reshuffle(when=lambda s: s.view != "pair")
    pair: Annotated[list[Point], Meta(min_length=2, max_length=2)] | None = hidden()
    strength: float | None = swept()
    added: float | None = swept()
    gap: float | None = swept()


def draw(s: Settings, t: Words, own: Dataset | None, picture: bytes | None = None) -> Scene:
    if picture is not None and (own or s.view == "picture"):
        return gallery(read_picture(picture), "own", s.sample, t)
    if own:
        return oversampling(s, t, PointData.own(own, t), Grid.around(own.X, 70))
    if s.view == "picture":
        return gallery(draw_picture(s.subject), s.subject, s.sample, t)
    notice = "" if picture is None else t("picture_waits")
    if s.view == "pair":
        return one_point(s, t, notice)
    data = PointData.generated(*rare_class_points(s.sample), t)
    return oversampling(s, t, replace(data, class_names=[t("common"), t("rare")]), CORNER, notice)


def one_point(s: Settings, t: Words, notice: str) -> Sweep:
    pair, gaps = np.array(s.pair or PAIR), np.arange(21) / 20
    ends = [
        line(pair[:, 0], pair[:, 1], MUTED, dash="dot"),
        handles("pair", pair, snap=1, color=ORANGE, symbol="diamond", labels=["x", "z"]),
    ]
    extent = padded([0, 10, *pair.ravel()])
    axes = Axis(t("x1"), extent), Axis(t("x2"), extent)

    def frame(index: int) -> Frame:
        new = smote_point(pair[0], pair[1], gaps[index])
        plot = Plot([ends, dots([new], RED, t("new"), 12)], *axes, t("drag"), equal=True)
        readout = t("one.readout", x=pair[0], z=pair[1], gap=gaps[index], new=new)
        return Frame([plot], readout, notice + t("one.caption", gap=gaps[index]))

    return Sweep("gap", gaps, frame, start=5)


def oversampling(s: Settings, t: Words, data: PointData, grid: Grid, notice: str = "") -> Sweep:
    X, y = data.X, data.y
    # A small table may have fewer neighbors than the slider asks for.
    k = max(1, min(s.k, int(np.bincount(y).min()) // 2 - 1))
    honest = list(oversampling_stages(X, y, k, False, s.sample))
    stages = list(oversampling_stages(X, y, k, True, s.sample)) if s.leak else honest
    train, rare = stages[0].train, stages[0].rare_class
    sizes, rows = np.bincount(y[train]), train[shown_rows(len(train))]
    added = np.array([len(stage.points) for stage in stages])

    cells = grid.through(X)
    real = classes(X[rows, :2], y[rows], data.class_names, size=np.where(y[rows] == rare, 10, 5))
    real[1 - rare]["marker"]["color"] = tint(class_color(1 - rare), 0.45)
    axes = Axis(data.feature_names[0], grid.x_range), Axis(data.feature_names[1], grid.y_range)
    recalls = [stage.outcomes.recall for stage in stages]
    curves = [
        line(added, recalls, GREEN, t("recall"), mode="lines+markers"),
        line(added, [stage.outcomes.precision for stage in stages], VIOLET, t("precision")),
        line(added, [h.outcomes.recall for h in honest], GREEN, t("honest"), dash="dot") if s.leak else None,
    ]
    scales = Axis(t("added"), padded(added, 0.03)), Axis(t("on_test"), (0, 1.05))
    remark = sample_remark(t, len(train), len(rows), X.shape[1], True)
    remark += t("fewer_neighbors", k=k) if k < s.k else ""

    def frame(index: int) -> Frame:
        stage, color = stages[index], class_color(rare)
        ends = X[np.unique(stage.parents[:MOST_NEW_DOTS], axis=0), :2]
        leaked = np.setdiff1d(stage.parents[:MOST_NEW_DOTS], train)
        marks = [
            grid.regions(stage.predict(cells), 2),
            real[1 - rare],
            segments(ends[:, 0], ends[:, 1], tint(color, 0.6)),
            dots(stage.points[:MOST_NEW_DOTS, :2], RED, t("new"), 5),
            real[rare],
            dots(X[leaked, :2], INK, t("leaked"), 10, "diamond-open") if s.leak else None,
        ]
        panels = [
            Plot(marks, *axes, t("training", voters=VOTERS), width=1.35),
            Plot([curves, vline(added[index])], *scales, t("scores"), width=0.85, scrub="x"),
        ]
        counts = {"real": sizes[rare], "added": added[index], "common": sizes[1 - rare]}
        readout = t("stage.readout", rare=rare, o=stage.outcomes, **counts)
        state = "level" if not added[-1] else "plain" if index == 0 else "leaky" if s.leak else "grown"
        caption = t(
            f"stage.{state}", now=recalls[index], first=recalls[0], fair=honest[index].outcomes.recall
        )
        thinned = t("thinned", shown=MOST_NEW_DOTS) if added[index] > MOST_NEW_DOTS else ""
        return Frame(panels, readout, notice + caption + remark + thinned)

    return Sweep("added", added, frame, start=len(added) // 2)
