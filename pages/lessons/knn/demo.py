import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from engine.arrays import Matrix, Vector
from engine.data.dataset import Dataset, Needs
from engine.data.points import cloud, wave
from engine.distances import mahalanobis, minkowski
from engine.neighbors.models import Knn, fit_knn, fit_knn_regressor
from engine.neighbors.search import nearest
from engine.neighbors.votes import inverse_distance_weights, means, neighbor_weights, winners
from pages.kit.marks import area, dots, handles, line, paths, segments, vline
from pages.kit.palette import BLUE, INK, MUTED, ORANGE, VIOLET, tint
from pages.kit.plane import Grid, padded, round_up, shown_rows
from pages.kit.point_data import PointData, sample_remark
from pages.kit.scene import Axis, Frame, Plot, Sweep
from pages.kit.settings import Points, hidden, pick, reshuffle, slider, swept, toggle
from pages.kit.words import Words

SOURCES = [minkowski, mahalanobis, inverse_distance_weights, winners, means]
TABLES = {
    "classify": Needs("classes", min_features=2, max_features=10, min_rows=3, max_rows=2000, max_classes=8),
    "regress": Needs("number", max_features=1, min_rows=3, max_rows=2000),
}

ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": math.inf, "mahalanobis": 2}
KS = np.array([1, 2, 3, 4, 5, 7, 9, 11, 15, 19, 25, 31])
GRID_SIZE, HEIGHT = 100, 360
# Past this ratio of the two ranges, equal units would flatten the picture into a line.
MOST_STRETCH = 4
REDRAWN_BY = ("task", "rare", "noise", "sample")


@dataclass(frozen=True)
class Settings:
    task: str = pick(*TABLES)
    noise: float = slider(0.1, 1.0, 0.55, 0.05, builtin=True)
    metric: str = pick(*ORDERS, when=lambda s: s.task == "classify")
    weighted: bool = toggle()
    rare: bool = toggle(when=lambda s: s.task == "classify", builtin=True)
    sample: int = reshuffle()
    query: Points | None = hidden(reset_by=["task"])
    # A question's points, with their classes unless they are for regression.
    points: Points | None = hidden(REDRAWN_BY)
    labels: list[Annotated[int, Meta(ge=0, le=2)]] | None = hidden(REDRAWN_BY)
    k: float | None = swept()


def table_for(s: Settings) -> Needs:
    return TABLES[s.task]


NEEDS = table_for


def draw(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    if own and s.task == "regress":
        return regress(s, t, own.X[:, 0], own.values, (own.feature_names[0], own.target_name))
    if own:
        return classify(s, t, PointData.own(own, t))
    given = np.array(s.points) if s.points and len(s.points) > 2 else None
    if s.task == "regress":
        x, values = wave(50, s.noise, s.sample) if given is None else given.T
        return regress(s, t, x, values, ("x", "y"))
    if given is not None and s.labels and len(s.labels) == len(given):
        return classify(s, t, PointData.generated(given, np.array(s.labels), t))
    X, y = cloud("moons", 110, s.noise, s.sample)
    kept = (y == 0) | (np.arange(len(y)) < 20) | (not s.rare)
    return classify(s, t, PointData.generated(X[kept], y[kept], t))


def error_curves(t: Words, model: Knn, ks: np.ndarray, training: Vector, title: str) -> tuple[Any, Vector]:
    """A function that plots both errors with one k marked, and the held-out error at each of `ks`."""
    held_out = model.leave_one_out()[ks - 1]
    best = held_out.argmin()
    curves = [
        line(ks, training[ks - 1], MUTED, t("training"), dash="dot"),
        line(ks, held_out, VIOLET, t("held_out")),
        dots([(ks[best], held_out[best])], VIOLET, size=13, symbol="circle-open"),
    ]
    # A round top stays put while the noise changes a little, so that the curves are seen to rise.
    top = round_up(1.1 * max(held_out.max(), training.max()) or 1)
    axes = Axis(t("k"), (0, ks[-1] + 1)), Axis(title, (0, top))
    return lambda k: Plot([curves, vline(k)], *axes, height=HEIGHT, width=0.75, scrub="x"), held_out


def unit_ball(p: float, covariance: Matrix | None) -> Matrix:
    """Points of the plane at distance 1 from the origin."""
    angles = np.linspace(0, 2 * np.pi, 49)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    (lengths,), (order,) = nearest(directions, [[0, 0]], len(angles), p, covariance)
    return directions / lengths[np.argsort(order), None]


def verdict(ks: np.ndarray, held_out: Vector, index: int) -> dict[str, Any]:
    best = int(held_out.argmin())
    side = "best" if held_out[index] <= held_out[best] + 1e-12 else "small" if index < best else "large"
    return {"side": side, "best": int(ks[best])}


def classify(s: Settings, t: Words, data: PointData) -> Sweep:
    X, y, n_classes = data.X, data.y, len(data.class_names)
    ks = KS[len(X) > KS]
    p, covariance = ORDERS[s.metric], np.cov(X.T) if s.metric == "mahalanobis" else None
    model = fit_knn(X, y, int(ks[-1]), s.weighted, p, covariance)
    # A question's query may lie outside its few points.
    reach = np.vstack([data.shown, s.query[:1]]) if s.points and s.query else data.shown
    grid = Grid.around(reach, GRID_SIZE)
    cells, (low, high) = grid.through(X), np.transpose([grid.x_range, grid.y_range])
    place = np.clip(s.query[0], low, high) if s.query else (low + high) / 2
    query = np.concatenate([place, cells[0, 2:]])

    predicted = model.predict_each_k(np.vstack([cells, X, query]))
    regions, refitted, winner = np.split(predicted, [len(cells), len(cells) + len(X)], axis=1)
    (distances,), (rows,) = model.neighbors([query])
    training = (refitted != y).mean(axis=1)
    errors, held_out = error_curves(t, model, ks, training, t("error_rate"))

    ball = unit_ball(p, covariance) if X.shape[1] == 2 else None
    axes = Axis(data.feature_names[0], grid.x_range), Axis(data.feature_names[1], grid.y_range)
    equal = bool((high - low).max() < MOST_STRETCH * (high - low).min())
    handle, remark = handles("query", [place], symbol="star", size=17), data.remark(background=True)
    title = t("drag")

    def frame(index: int) -> Frame:
        k = int(ks[index])
        near = X[rows[:k], :2]
        marks = [
            grid.regions(regions[k - 1], n_classes),
            None if ball is None else paths([place + distances[k - 1] * ball], INK, width=1.2),
            segments(place, near, INK),
            data.dots,
            handle,
        ]
        counts = np.bincount(y[rows[:k]], minlength=n_classes)
        shares = np.bincount(y[rows[:k]], neighbor_weights(distances[:k], s.weighted), n_classes)
        readout = t(
            "vote",
            k=k,
            tally=list(zip(data.class_names, counts.tolist(), shares.tolist(), strict=True)),
            winner=data.class_names[winner[k - 1, 0]],
            tied=np.isclose(shares, shares.max()).sum() > 1,
            radius=distances[k - 1],
            held_out=held_out[index],
            training=training[k - 1],
        )
        caption = t("regions", k=k) + t("verdict", **verdict(ks, held_out, index)) + remark
        plane = Plot(marks, *axes, title, equal=equal, height=HEIGHT, width=1.35, click="query")
        return Frame([plane, errors(k)], readout, caption)

    return Sweep("k", ks, frame, start=min(5, len(ks) // 2))


def regress(s: Settings, t: Words, x: Vector, y: Vector, names: tuple[str, str]) -> Sweep:
    ks = KS[len(x) > KS]
    model = fit_knn_regressor(x, y, int(ks[-1]), s.weighted)
    across, up = padded(x), padded(y, 0.15)
    query = float(np.clip(s.query[0][0], *across)) if s.query else sum(across) / 2
    shown = shown_rows(len(x))
    xs = np.union1d(np.linspace(*across, 300), [*x[shown], query])
    curves, heights = model.predict_each_k(xs), model.predict_each_k([query])[:, 0]
    (distances,), (rows,) = model.neighbors([query])
    training = ((model.predict_each_k(x) - y) ** 2).mean(axis=1)
    errors, held_out = error_curves(t, model, ks, training, t("squared_error"))
    points = np.column_stack([x, y])
    cloud_marks, axes = dots(points[shown], MUTED), (Axis(names[0], across), Axis(names[1], up))
    remark = sample_remark(t, len(x), len(shown))

    def frame(index: int) -> Frame:
        k = int(ks[index])
        left, right = query - distances[k - 1], query + distances[k - 1]
        marks = [
            area([left, right, right, left], np.repeat(up, 2), tint(ORANGE, 0.13)),
            cloud_marks,
            line(xs, curves[k - 1], BLUE, t("prediction")),
            dots(points[rows[:k]], ORANGE, t("neighbors"), 9),
            handles("query", [(query, heights[k - 1])], along="x", symbol="star", size=17),
        ]
        terms = list(zip(neighbor_weights(distances[:k], s.weighted), y[rows[:k]], strict=True))
        readout = t("mean", k=k, terms=terms, height=heights[k - 1], held_out=held_out[index])
        caption = t("curve", k=k, weighted=s.weighted) + t("verdict", **verdict(ks, held_out, index)) + remark
        return Frame(
            [Plot(marks, *axes, t("drag"), height=HEIGHT, width=1.35, click="query"), errors(k)],
            readout,
            caption,
        )

    return Sweep("k", ks, frame, start=min(5, len(ks) // 2))
