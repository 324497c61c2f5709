from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from engine.arrays import Vector
from engine.data.dataset import Dataset, Needs
from engine.statistics.permutation import deal, permutation_p, permutation_test, shuffled_labels
from engine.statistics.significance import rejections, t_p_value
from engine.statistics.simulation import compare_normal_groups, repeat_t_tests
from pages.kit.marks import bars, classes, dots, hline, line, note, segments, vline
from pages.kit.palette import FAINT, INK, MUTED, RED, tint
from pages.kit.plane import padded, shown_rows
from pages.kit.point_data import sample_remark
from pages.kit.scene import Axis, Frame, Mark, Plot, Sweep
from pages.kit.settings import Coordinate, hidden, notches, pick, reshuffle, slider, swept
from pages.kit.words import Words

SOURCES = [permutation_p, deal, permutation_test, t_p_value, compare_normal_groups]
NEEDS = Needs("binary", max_features=1, max_rows=10_000, role="samples")

SHUFFLES = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000]
EFFECTS = np.round(np.arange(0, 15.5, 0.5), 1)
EXPERIMENTS = 2000
MEAN, SD = 60, 10
MOST_DOTS = 120
TITLES: dict[str, Any] = {"mode": "text", "textposition": "middle right", "textfont": {"color": MUTED}}

Group = Annotated[list[Coordinate], Meta(min_length=1, max_length=30)]


@dataclass(frozen=True)
class Settings:
    view: str = pick("one", "many", builtin=True)
    size: int = notches([5, 10, 20, 50, 100, 1000], 20, builtin=True)
    effect: int = slider(0, 15, 6, when=lambda s: s.view == "one", builtin=True)
    alpha: float = notches([0.01, 0.05, 0.1], 0.05)
    sample: int = reshuffle()
    groups: tuple[Group, Group] | None = hidden(reset_by=["size", "effect", "sample"])
    shuffles: float | None = swept()
    truth: float | None = swept()


def draw(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    if own:
        a, b = (own.X[own.y == k, 0] for k in range(2))
        return one_experiment(s, t, a, b, own.class_names, own.feature_names[0])
    if s.view == "many":
        return many_experiments(s, t)
    scores = np.random.default_rng([s.sample, 7]).normal([[MEAN], [MEAN + s.effect]], SD, (2, s.size))
    a, b = map(np.array, s.groups or scores)
    return one_experiment(s, t, a, b, ["A", "B"], t("score"))


def histogram(values: Vector, marked: np.ndarray, edges: Vector, name: str, unit: float = 1) -> list[Mark]:
    """Stacked bars, with the `marked` values in red."""
    every, red = (np.histogram(part, edges)[0] * unit for part in (values, values[marked]))
    middles, width = (edges[1:] + edges[:-1]) / 2, 0.92 * (edges[1] - edges[0])
    return [
        bars(middles, red, RED, name, width=width),
        bars(middles, every - red, tint(MUTED, 0.5), width=width),
    ]


def one_experiment(s: Settings, t: Words, a: Vector, b: Vector, names: list[str], feature: str) -> Sweep:
    null = permutation_test(a, b, SHUFFLES[-1])
    replay = enumerate(shuffled_labels(len(a), len(b), SHUFFLES[-1]), 1)
    dealt = [is_b for done, is_b in replay if done in SHUFFLES]
    values = np.concatenate([a, b])
    really_b, rows = np.arange(len(values)) >= len(a), shown_rows(len(values), MOST_DOTS)
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(rows))

    def lanes(is_b: np.ndarray, top: float) -> list[Mark]:
        points = np.column_stack([values[rows], top - is_b[rows] + jitter])
        means = np.array([(values[~is_b].mean(), top), (values[is_b].mean(), top - 1)])
        reach = np.array([0, 0.42])
        return [
            *classes(points, really_b[rows].astype(int)),
            segments(means - reach, means + reach, INK, width=3),
        ]

    across = Axis(feature, padded(values))
    heights = Axis(range=(-0.6, 4.9), ticks=dict(zip([4, 3, 1, 0], names * 2, strict=True)))
    real = [lanes(really_b, 4), hline(2.25, FAINT, "solid")]
    corners = [(padded(values)[0], height) for height in (4.7, 1.8)]
    gap, extreme = abs(null.observed), null.extreme
    edge = 1.1 * max(gap, np.abs(null.differences).max()) or 1
    inward = "right" if null.observed > 0 else "left"
    cuts = [
        vline(null.observed, RED, "solid"),
        vline(-null.observed, RED, "dot"),
        note(null.observed, 1, t("observed"), RED, yref="y domain", yanchor="top", xanchor=inward),
    ]
    remark = sample_remark(t, len(values), len(rows))

    def frame(index: int) -> Frame:
        m = SHUFFLES[index]
        titles = dots(corners, labels=[t("real"), t("shuffle", number=m)], **TITLES)
        data = Plot([real, lanes(dealt[index], 1), titles], across, heights, t("groups_title"))
        piles = histogram(null.differences[:m], extreme[:m], np.linspace(-edge, edge, 42), t("extreme"))
        tallest = max(5, 1.15 * (piles[0]["y"] + piles[1]["y"]).max())
        latest = dots([(null.differences[m - 1], 0)], INK, "", 11, "triangle-up", cliponaxis=False)
        axes = Axis(t("difference"), (-edge, edge)), Axis(t("shuffles"), (0, tallest))
        chance = Plot([piles, cuts, latest], *axes, t("null"), layout={"barmode": "stack"})
        found = int(extreme[:m].sum())
        p = permutation_p(found, m)
        numbers = {"observed": null.observed, "latest": null.differences[m - 1], "found": found, "m": m}
        state = "early" if m < 200 else "keep" if p > s.alpha else "reject" if found else "never"
        caption = t(f"one.{state}", p=p, alpha=s.alpha, m=m) + remark
        return Frame([data, chance], t("one.readout", p=p, names=names, **numbers), caption)

    return Sweep("shuffles", SHUFFLES, frame)


def many_experiments(s: Settings, t: Words) -> Sweep:
    runs = repeat_t_tests(s.size, EXPERIMENTS, s.sample)
    p_values = [runs.p_values(effect / SD) for effect in EFFECTS]
    rejected = [rejections(p, s.alpha) for p in p_values]
    shares = np.array([len(found) / EXPERIMENTS for found in rejected])
    curve = [hline(100 * s.alpha, MUTED, "dot"), line(EFFECTS, 100 * shares, RED)]
    curve.append(note(EFFECTS[-1], 100 * s.alpha, "α", MUTED, xanchor="right", yanchor="bottom"))

    def frame(i: int) -> Frame:
        piles = histogram(p_values[i], rejected[i], np.linspace(0, 1, 21), "p ≤ α", 100 / EXPERIMENTS)
        tallest = max(20, 1.08 * (piles[0]["y"] + piles[1]["y"]).max())
        axes = Axis(t("p_axis"), (0, 1)), Axis(t("percent"), (0, tallest))
        spread = Plot(piles, *axes, t("p_values", n=EXPERIMENTS), layout={"barmode": "stack"})
        here = dots([(EFFECTS[i], 100 * shares[i])], RED, size=12, cliponaxis=False)
        axes = Axis(t("truth"), (0, EFFECTS[-1])), Axis(t("percent"), (0, 103))
        power = Plot([curve, here], *axes, t("rejected"), scrub="x")
        numbers = {"found": len(rejected[i]), "n": EXPERIMENTS, "share": shares[i], "missed": 1 - shares[i]}
        readout = t("many.readout", effect=EFFECTS[i], size=s.size, sd=SD, alpha=s.alpha, **numbers)
        return Frame([spread, power], readout, t("many.real" if i else "many.null", **numbers))

    return Sweep("truth", EFFECTS, frame, start=0)
