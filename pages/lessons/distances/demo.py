from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from engine.arrays import Matrix
from engine.data.dataset import Dataset, Needs
from engine.distances import cosine_distance, cosine_similarity, euclidean
from engine.divergence import kl_divergence, kl_terms
from pages.kit.marks import arrow, dots, handles, line
from pages.kit.palette import BLUE, GREEN, MUTED, ORANGE, tint
from pages.kit.plane import padded, shown_rows
from pages.kit.point_data import sample_remark
from pages.kit.scene import Axis, Frame, Marks, Plot
from pages.kit.settings import Point, hidden, pick
from pages.kit.words import Words
from pages.lessons.distances.divergence import SHIFT, outcome_axis, paired_bars, with_divergence
from pages.lessons.distances.triangle import MEASURES, Triangle, arcs, sides

SOURCES = [cosine_similarity, cosine_distance, euclidean, kl_terms, kl_divergence]
NEEDS = Needs(None, min_features=2, min_rows=3)

VECTORS = [(3.0, 0.0), (2.0, 2.0), (0.0, 3.0)]
P, Q = [0.8, 0.15, 0.05], [0.3, 0.3, 0.4]
COLORS = [BLUE, ORANGE, GREEN]
Heights = Annotated[list[tuple[float, Annotated[float, Meta(ge=-1, le=2)]]], Meta(min_length=2, max_length=6)]
Row = Annotated[int, Meta(ge=0)]


@dataclass(frozen=True)
class Settings:
    view: str = pick("vectors", "distributions")
    measure: str = pick(*MEASURES, when=lambda s: s.view == "vectors")
    vectors: Annotated[list[Point], Meta(min_length=3, max_length=3)] | None = hidden()
    p: Heights | None = hidden()
    q: Heights | None = hidden()
    # The rows of the learner's table that stand for A, B and C, and which of them a click replaces.
    rows: tuple[Row, Row, Row] | None = hidden()
    active: Annotated[int, Meta(ge=0, le=2)] | None = hidden()


def draw(s: Settings, t: Words, own: Dataset | None) -> Frame:
    if not own:
        return dragged_vectors(s, t) if s.view == "vectors" else dragged_bars(s, t)
    rows = list(s.rows) if s.rows and max(s.rows) < len(own) else [0, len(own) // 2, len(own) - 1]
    return own_vectors(s, t, own, rows) if s.view == "vectors" else own_shares(t, own, rows)


def arrows(tips: Matrix) -> Marks:
    return [arrow((0, 0), tip, color) for tip, color in zip(tips, COLORS, strict=True)]


def dragged_vectors(s: Settings, t: Words) -> Frame:
    tips = np.array(s.vectors or VECTORS)
    extent, angles = (min(-1.6, tips.min()), max(4.2, tips.max())), np.linspace(0, 2 * np.pi, 73)
    marks = [arrows(tips), handles("vectors", tips, snap=0.1, color=COLORS, labels="ABC", size=13)]
    axes = Axis(t("x1"), extent), Axis(t("x2"), extent)
    if s.measure == "cosine" and not tips.any(axis=1).all():
        return Frame([Plot(marks, *axes, t("drag"), equal=True)], t("zero.readout"), t("zero.caption"))

    trip, circle = Triangle(tips, s.measure, t), line(np.cos(angles), np.sin(angles), MUTED, width=1)
    guides = [circle, arcs(tips)] if s.measure == "cosine" else sides(tips)
    state = "parallel" if trip.is_parallel else "broken" if trip.is_broken else s.measure
    plane = Plot([guides, marks], *axes, t("drag"), equal=True, width=1.2)
    return Frame([plane, trip.routes()], trip.readout(), t(f"triangle.{state}"))


def dragged_bars(s: Settings, t: Words) -> Frame:
    heights = [
        np.clip(np.array(bar)[:, 1], 0, 1) if bar else np.array(usual) for bar, usual in ((s.p, P), (s.q, Q))
    ]
    if len(heights[0]) != len(heights[1]):
        heights = [np.array(P), np.array(Q)]
    x = np.arange(len(heights[0]))
    grips = [
        handles(name, np.column_stack([x + shift, height]), "y", 0.05, color=color, size=13)
        for name, height, shift, color in zip("pq", heights, (-SHIFT, SHIFT), COLORS, strict=False)
    ]
    outcomes = outcome_axis(t("outcome"), [f"{i + 1}" for i in x])
    marks = [paired_bars(heights, "PQ"), grips]
    editor = Plot(marks, outcomes, Axis(t("weight"), (0, 1)), t("lift"), layout={"barmode": "overlay"})
    if not (heights[0].any() and heights[1].any()):
        return Frame([editor], t("empty.readout"), t("empty.caption"))
    return with_divergence(editor, heights[0], heights[1], t)


def replaced(rows: list[int], place: int, row: int) -> dict[str, list[int]]:
    return {"rows": [*rows[:place], int(row), *rows[place + 1 :]]}


def row_picker(t: Words, rows: list[int], n: int, letters: str, active: int | None = None) -> str:
    """Buttons that step each letter through the table's n rows."""
    choices = [
        (letter, rows[i] + 1, *(replaced(rows, i, (rows[i] + step) % n) for step in (-1, 1)))
        for i, letter in enumerate(letters)
    ]
    return t("picker", choices=choices, active=active)


def own_vectors(s: Settings, t: Words, own: Dataset, rows: list[int]) -> Frame:
    vectors, active, shown = own.X[rows], s.active or 0, shown_rows(len(own), 200)
    tips, cloud, by_angle = vectors[:, :2], own.X[shown, :2], s.measure == "cosine"
    marks = [
        dots(
            cloud,
            tint(MUTED, 0.35),
            hover=[t.plain("row", number=row + 1) for row in shown],
            clicks=[replaced(rows, active, row) for row in shown],
        ),
        arrows(tips) if by_angle else sides(tips),
        dots(tips, COLORS, size=13, labels="ABC"),
    ]
    spread = np.vstack([cloud, tips, *[(0, 0)] * by_angle])
    across, up = (Axis(own.feature_names[j], padded(spread[:, j], 0.12)) for j in range(2))
    plane = Plot(marks, across, up, t("click", letter="ABC"[active]), equal=True, width=1.2)
    picker = row_picker(t, rows, len(own), "ABC", active)
    if by_angle and not vectors.any(axis=1).all():
        return Frame([plane], picker + t("zero.readout"), t("zero.row"))

    trip = Triangle(vectors, s.measure, t)
    caption = t("own.broken" if trip.is_broken else "own.holds") + t(f"own.{s.measure}")
    remark = sample_remark(t, len(own), len(shown), vectors.shape[1])
    return Frame([plane, trip.routes()], picker + trip.readout(), caption + remark)


def own_shares(t: Words, own: Dataset, rows: list[int]) -> Frame:
    weights, picker = own.X[rows[:2]], row_picker(t, rows, len(own), "PQ")
    outcomes = outcome_axis(t("column"), own.feature_names)
    editor = Plot(paired_bars(weights, "PQ"), outcomes, Axis(t("weight")), layout={"barmode": "overlay"})
    if weights.min() < 0 or not weights.any(axis=1).all():
        return Frame([editor], picker, t("own.no_distribution"))
    frame = with_divergence(editor, weights[0], weights[1], t)
    return Frame(frame.panels, picker + frame.readout, t("own.shares") + frame.caption)
