from dataclasses import dataclass

import numpy as np

from engine.arrays import Indices
from engine.data.dataset import Dataset, Needs
from engine.data.points import cloud
from engine.metrics.classification import accuracy
from engine.neighbors.models import fit_knn
from engine.validation.estimates import METHODS, Estimate, NearestNeighborRule, nearest_in_other_fold
from engine.validation.scoring import mean_and_sd
from engine.validation.splitters import Folds, bootstrap, fold_sizes, hold_out, k_fold, stratified_k_fold
from pages.kit.html import table
from pages.kit.marks import bars, classes, dots, legend_line, paths, segments, vline
from pages.kit.palette import FAINT, GREEN, INK, RED, VIOLET, tint
from pages.kit.plane import padded
from pages.kit.scene import Axis, Frame, Mark, Marks, Plot, Sweep
from pages.kit.settings import pick, reshuffle, slider, swept
from pages.kit.words import Words
from quizzes.templating import fixed

SOURCES = [fold_sizes, k_fold, stratified_k_fold, hold_out, bootstrap, mean_and_sd, nearest_in_other_fold]
NEEDS = Needs("classes", min_rows=10, max_rows=300, max_classes=8)

REPEATS, FRESH_ROWS, NOISE = 30, 1000, 0.65
MOST_TALLIES, MOST_APART = 10, 60
# What a row can be in one fit, in the order of its code.
ROLES = {"train": FAINT, "right": GREEN, "wrong": RED}


@dataclass(frozen=True)
class Settings:
    method: str = pick("k_fold", "hold_out", "stratified", "leave_one_out", "bootstrap")
    k: int = slider(2, 10, 5)
    n: int = slider(20, 120, 40, builtin=True)
    redraw: str = pick("splits", "data", builtin=True)
    sample: int = reshuffle()
    repeat: float | None = swept()


def generated(n: int, count: int, sample: int) -> tuple[list[NearestNeighborRule], float]:
    """Tables sorted by class, and the mean error on fresh rows of 1-NN trained on a whole table."""
    first = sample * (REPEATS + 1)
    fresh, truth = cloud("moons", FRESH_ROWS, NOISE, first)
    rules, errors = [], []
    for index in range(count):
        X, y = cloud("moons", n, NOISE, first + REPEATS - index)
        rules.append(NearestNeighborRule(X[y.argsort(kind="stable")], np.sort(y)))
        # Only their mean error is shown, so the tables share out the fresh rows.
        errors.append(1 - accuracy(truth[index::count], fit_knn(X, y, 1).predict(fresh[index::count])))
    return rules, float(np.mean(errors))


def legend(t: Words) -> list[Mark]:
    return [dots([(np.nan, np.nan)], color, t(role), symbol="square") for role, color in ROLES.items()]


def held_rows(estimate: Estimate) -> np.ndarray:
    """For each fit and each row, whether the row is held out."""
    splits, n = estimate.splits, len(estimate.wrong)
    if isinstance(splits, Folds):
        return splits.fold == np.arange(splits.k)[:, None]
    return np.bincount(splits[0].test, minlength=n)[None] > 0


def cells(roles: np.ndarray) -> list[Mark]:
    """Rectangles in each role's color, as they redraw faster than a heatmap. Narrow cells run together."""
    count, n = roles.shape
    is_apart = n <= MOST_APART
    fit, first = np.nonzero(np.diff(roles, prepend=-1).astype(bool) | is_apart)
    _, last = np.nonzero(np.diff(roles, append=-1).astype(bool) | is_apart)
    across, down = 0.42 if is_apart else 0.5, 0.42 if count <= MOST_APART else 0.5
    x = np.column_stack([first - across, last + across])[:, [0, 1, 1, 0]]
    corners = 1 + np.stack([x, fit[:, None] + [-down, -down, down, down]], axis=-1)
    return [
        paths(corners[roles[fit, first] == code], color, width=0, fill="toself", fillcolor=color)
        for code, color in enumerate(ROLES.values())
    ]


def strips(estimate: Estimate, y: Indices, t: Words) -> Plot:
    """A strip per fit. The rows are grouped by fold, so that the held-out block walks across."""
    held = held_rows(estimate)
    count, n = held.shape
    order = np.lexsort((y, np.where(held.any(axis=0), held.argmax(axis=0), count)))
    key = np.column_stack([np.arange(1, n + 1), np.full(n, 0.5 - 0.04 * max(count, 3))])
    marks: list[Marks | Mark] = [
        cells((held * (1 + estimate.wrong))[:, order]),
        classes(key, y[order]),
        legend(t),
    ]
    is_short = count <= MOST_TALLIES
    if is_short:
        tallies = [f" {np.count_nonzero(rows & estimate.wrong)}/{rows.sum()}" for rows in held]
        ends = [(n + 0.5, fit + 1) for fit in range(count)]
        marks.append(dots(ends, labels=tallies, mode="text", textposition="middle right"))
    # A lone strip keeps the height that it would have among three.
    room = max(3 - count, 0) / 2
    ticks = {fit: str(fit) for fit in (range(1, count + 1) if is_short else (1, count))}
    down = Axis(t("fit"), (count + 0.6 + room, 0.5 - 0.08 * max(count, 3) - room), ticks=ticks)
    return Plot(
        marks, Axis(t("rows"), (0.3, 0.7 + n * (1.16 if is_short else 1)), ticks={}), down, width=1.15
    )


def bag(estimate: Estimate, y: Indices, t: Words) -> Plot:
    """How often the bootstrap drew each row. Those that it missed hang below the line."""
    assert not isinstance(estimate.splits, Folds)
    draws = np.bincount(estimate.splits[0].train, minlength=len(y))
    order = np.lexsort((estimate.wrong, draws))
    roles = ((draws == 0) * (1 + estimate.wrong))[order]
    places, heights = np.arange(1, len(y) + 1), np.where(roles, -0.7, draws[order])
    piles = [
        bars(places[roles == i], heights[roles == i], c, width=0.9) for i, c in enumerate(ROLES.values())
    ]
    top = max(5, int(draws.max()))
    up = Axis(t("drawn"), (-0.9, top + 0.3), ticks={times: str(times) for times in range(top + 1)})
    across = Axis(t("rows_by_draws"), (0.3, len(y) + 0.7), ticks={})
    return Plot([piles, legend(t)], across, up, width=1.15, layout={"barmode": "overlay"})


def draw(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    truth = None
    if own:
        rules = [NearestNeighborRule(own.X[own.y.argsort(kind="stable")], np.sort(own.y))]
    else:
        rules, truth = generated(s.n, REPEATS if s.redraw == "data" else 1, s.sample)
    rng, n = np.random.default_rng(s.sample), rules[0].n
    runs = [rules[i % len(rules)].estimates(s.k, rng) for i in range(REPEATS)]
    errors = np.array([[run[method].error for run in runs] for method in METHODS])
    spreads = {method: mean_and_sd(row) for method, row in zip(METHODS, errors, strict=True)}
    fits, chosen = {method: len(runs[0][method].splits) for method in METHODS}, METHODS.index(s.method)

    lanes = np.arange(len(METHODS))[:, None] + np.linspace(-0.25, 0.25, REPEATS)
    points = np.stack([errors, lanes], axis=-1)
    clouds = [dots(lane, tint(VIOLET, 0.9 if i == chosen else 0.6), size=6) for i, lane in enumerate(points)]
    ends = np.array([[(mean - sd, i), (mean + sd, i)] for i, (mean, sd) in enumerate(spreads.values())])
    bands = segments(ends[:, 0], ends[:, 1], tint(VIOLET, 0.18), width=32)
    target = [] if truth is None else [vline(truth), legend_line(t("truth"), INK, "dash", 1.5)]
    names = [t(f"short.{method}", k=s.k) for method in METHODS]
    spread = (
        Axis(t("estimate"), padded([errors.max(), truth or 0, 0])),
        Axis(range=(4.5, -0.5), ticks=dict(enumerate(names))),
    )
    summary = table(
        [t("column.method"), t("column.fits"), t("column.mean"), t("column.sd")],
        [[name, fits[m], *map(fixed, spreads[m])] for name, m in zip(names, METHODS, strict=True)],
        marked={chosen},
    )

    what = t(f"about.{s.method}", k=s.k, n=n)
    what += t("new_data" if len(rules) > 1 else "new_splits", repeats=REPEATS)
    picture = bag if s.method == "bootstrap" else strips

    def frame(index: int) -> Frame:
        estimate = runs[index][s.method]
        ring = dots(points[chosen, index], INK, t("this_repeat"), 13, "circle-open")
        panels = [
            picture(estimate, rules[index % len(rules)].y, t),
            Plot([bands, clouds, target, ring], *spread),
        ]
        held = held_rows(estimate)
        wrong = (held & estimate.wrong).sum(axis=1)
        is_short = len(held) <= MOST_TALLIES
        parts = list(zip(wrong, held.sum(axis=1), strict=True)) if is_short else [(wrong.sum(), n)]
        return Frame(panels, t("readout", parts=parts, error=estimate.error) + summary, what)

    return Sweep("repeat", range(1, REPEATS + 1), frame, start=0)
