from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from markupsafe import Markup
from msgspec import Meta

from engine.arrays import Vector
from engine.data.dataset import Dataset, Needs
from engine.ensembles.voting import (
    majority,
    majority_error,
    performance_weights,
    plurality,
    tally,
    threshold_vote,
    unanimity,
    weighted_rating,
    wrong_counts,
)
from pages.kit.html import button, swatch, table
from pages.kit.marks import bars, dots, hline, line, vline
from pages.kit.palette import BLUE, INK, MUTED, ORANGE, RED, class_color, class_symbol
from pages.kit.plane import padded
from pages.kit.scene import Axis, Frame, Html, Plot, Sweep
from pages.kit.settings import hidden, pick, slider, swept
from pages.kit.words import Words
from quizzes.templating import amount, fixed

SOURCES = [
    wrong_counts,
    majority_error,
    tally,
    plurality,
    majority,
    threshold_vote,
    unanimity,
    performance_weights,
    weighted_rating,
]
NEEDS = Needs("number", max_features=1)

SIZES = np.arange(1, 52, 2)
CLASSES = "ABC"
ACCURACIES = [0.95, 0.9, 0.7, 0.6, 0.55, 0.5, 0.45]
BALLOTS = [1, 1, 2, 0, 0, 2, 0]
QUOTAS = range(1, len(BALLOTS) + 1)
# Each film's votes and mean rating, and the mean over a whole imagined catalogue.
FILMS, CATALOGUE_MEAN = [(3, 10.0), (40, 9.3), (400, 8.9), (9000, 8.5), (2500, 7.4), (5, 4.0)], 6.5
PRIORS = [0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]
MOST_FILMS = 8
Rating = Annotated[float, Meta(ge=0, le=10)]


@dataclass(frozen=True)
class Settings:
    view: str = pick("size", "rules", "films", builtin=True)
    error: float = slider(0.05, 0.7, 0.3, 0.05, when=lambda s: s.view == "size", builtin=True)
    rho: float = slider(0.0, 0.9, 0.0, 0.05, when=lambda s: s.view == "size", builtin=True)
    ballots: Annotated[list[Annotated[int, Meta(ge=0, le=2)]], Meta(min_length=1, max_length=7)] | None = (
        hidden()
    )
    weights: Annotated[list[Annotated[float, Meta(ge=0, le=100)]], Meta(max_length=7)] | None = hidden()
    films: (
        Annotated[list[tuple[Annotated[int, Meta(ge=1, le=10**9)], Rating]], Meta(min_length=1, max_length=8)]
        | None
    ) = hidden()
    overall: Rating | None = hidden()
    voters: int | None = swept()
    quota: int | None = swept()
    m: float | None = swept()


def draw(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    if own:
        return ranking(t, own.X[:, 0], own.values, float(own.values.mean()), own)
    if s.view == "films":
        votes, ratings = np.array(s.films or FILMS, float).T
        return ranking(t, votes, ratings, CATALOGUE_MEAN if s.overall is None else s.overall)
    return size(s, t) if s.view == "size" else rules(s, t)


def size(s: Settings, t: Words) -> Sweep:
    alone, errors = ([majority_error(n, s.error, rho) for n in SIZES.tolist()] for rho in (0, s.rho))
    curves = [
        line(SIZES[[0, -1]], [s.error] * 2, MUTED, t("one_voter"), 1.5, "dot"),
        line(SIZES, alone, BLUE, t("independent")),
        line(SIZES, errors, ORANGE, t("correlated", rho=s.rho)) if s.rho else None,
    ]
    axes = Axis(t("voters"), (0, SIZES[-1] + 1)), Axis(t("vote_error"), (0, 1.1 * max(*alone, *errors)))
    state = (
        "coin" if np.isclose(s.error, 0.5) else "worse" if s.error > 0.5 else "floor" if s.rho else "better"
    )

    def frame(i: int) -> Frame:
        n = int(SIZES[i])
        chances, k, needed = wrong_counts(n, s.error, s.rho), np.arange(n + 1), n // 2 + 1
        outcomes = [
            bars(k[:needed], chances[:needed], MUTED, t("vote_right")),
            bars(k[needed:], chances[needed:], RED, t("vote_wrong")),
            vline(n / 2),
        ]
        counts = Axis(
            t("wrong_voters"), (-0.6, n + 0.6), ticks={j: str(j) for j in k[:: n // 12 + 1].tolist()}
        )
        panels = [
            Plot(outcomes, counts, Axis(t("chance"), (0, 1.1 * chances.max()))),
            Plot([curves, dots([(n, errors[i])], RED, size=12)], *axes, scrub="x"),
        ]
        readout = t(
            "size.readout",
            n=n,
            needed=needed,
            terms=chances[needed:],
            total=errors[i],
            error=s.error,
            rho=s.rho,
        )
        return Frame(panels, readout, t(f"size.{state}"))

    return Sweep("voters", SIZES, frame, start=5)


def rules(s: Settings, t: Words) -> Sweep:
    ballots = s.ballots or BALLOTS
    accuracies = ACCURACIES[: len(ballots)]
    weights = s.weights or performance_weights(accuracies, len(CLASSES))
    votes, weighted = tally(ballots, len(CLASSES)), tally(ballots, len(CLASSES), weights)
    rows = [
        [
            i + 1,
            *([weights[i]] if s.weights else [fixed(accuracies[i], 2), fixed(weights[i], 2)]),
            Markup(" ").join(
                button(
                    swatch(k) + " " + name if k == ballot else name,
                    {"ballots": [*ballots[:i], k, *ballots[i + 1 :]]},
                    k == ballot,
                )
                for k, name in enumerate(CLASSES)
            ),
        ]
        for i, ballot in enumerate(ballots)
    ]
    header = [t("voter"), *([] if s.weights else [t("accuracy")]), t("weight"), t("ballot")]
    colors, places = [class_color(k) for k in range(len(CLASSES))], np.arange(len(CLASSES))
    # Above a bar, its label could fall on the line at one half.
    inside: dict[str, Any] = {"textposition": "auto", "insidetextanchor": "start", "textangle": 0}
    shares = [
        bars(places, votes / votes.sum(), colors, labels=[f"{value:g}" for value in votes], **inside),
        bars(
            places + 4,
            weighted / weighted.sum(),
            colors,
            labels=[fixed(value, 2) for value in weighted],
            **inside,
        ),
        hline(0.5, MUTED, "dot"),
    ]
    ticks = dict(zip([*places.tolist(), *(places + 4).tolist()], CLASSES * 2, strict=True))
    plot = Plot(shares, Axis(t("two_tallies"), ticks=ticks), Axis(t("share"), (0, 1.1)))
    panels: list[Plot | Html] = [Html(table(header, rows), t("click")), plot]
    weighing = "" if s.weights else t("rules.weights", a=accuracies[0], w=weights[0])

    def frame(i: int) -> Frame:
        winners = {
            "plurality": plurality(votes),
            "majority": majority(votes),
            "threshold": threshold_vote(votes, QUOTAS[i]),
            "unanimity": unanimity(votes),
            "weighted": plurality(weighted),
        }
        results = [
            [
                t(f"rule.{rule}", quota=QUOTAS[i]),
                t("undecided") if k is None else swatch(k) + " " + CLASSES[k],
            ]
            for rule, k in winners.items()
        ]
        caption = t("rules.agree" if len(set(winners.values())) == 1 else "rules.differ")
        return Frame(panels, table([t("rule"), t("result")], results) + weighing, caption)

    return Sweep("quota", QUOTAS, frame, start=QUOTAS.index(3))


def ranking(t: Words, votes: Vector, ratings: Vector, overall: float, own: Dataset | None = None) -> Sweep:
    priors = PRIORS[1:] if votes.min() == 0 else PRIORS
    leaders = [
        np.argsort(-weighted_rating(votes, ratings, m, overall), kind="stable")[:MOST_FILMS].copy()
        for m in priors
    ]
    # The plot follows those that lead at some m, then those that come second, and so on.
    followed = sorted(list(dict.fromkeys(np.transpose(leaders).ravel().tolist()))[:MOST_FILMS])
    tracks, places = (
        np.array([weighted_rating(votes[followed], ratings[followed], m, overall) for m in priors]),
        np.arange(len(priors)),
    )
    lines = [line(places, track, class_color(k), width=1.8) for k, track in enumerate(tracks.T)]
    lines.append(line(places[[0, -1]], [overall] * 2, INK, t("overall"), 1.2, "dot"))
    across = Axis(t("m"), (-0.5, len(priors) - 0.5), ticks={i: str(priors[i]) for i in places[::2].tolist()})
    heights = Axis(t("rating"), padded([tracks.min(), tracks.max(), overall]))
    colors, symbols = ([style(k) for k in range(len(followed))] for style in (class_color, class_symbol))

    def name(row: int) -> Markup:
        return (swatch(followed.index(row)) + " " if row in followed else Markup()) + t(
            "row" if own else "film", number=row + 1
        )

    def frame(i: int) -> Frame:
        rows = leaders[i]
        scores = weighted_rating(votes[rows], ratings[rows], priors[i], overall)
        ranked = table(
            ["", "v", "R", t("rating")],
            [
                [name(r), votes[r], ratings[r], amount(score)]
                for r, score in zip(rows.tolist(), scores, strict=True)
            ],
            [0],
        )
        now = dots(np.column_stack([np.full(len(followed), i), tracks[i]]), colors, size=10, symbol=symbols)
        panels: list[Plot | Html] = [
            Plot([lines, vline(i, MUTED), now], across, heights),
            Html(ranked, t("ranking")),
        ]
        v = votes[rows[0]]
        readout = t(
            "films.readout",
            name=name(rows[0]),
            v=v,
            R=ratings[rows[0]],
            m=priors[i],
            C=overall,
            score=scores[0],
            trust=v / (v + priors[i]),
        )
        remark = (
            t("films.own", votes=own.feature_names[0], rating=own.target_name, most=MOST_FILMS) if own else ""
        )
        return Frame(panels, readout, t("films.caption", m=priors[i], C=overall) + remark)

    return Sweep("m", priors, frame, start=priors.index(10))
