"""Two distributions, and the terms of their KL divergence in both directions."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Vector
from engine.divergence import distribution, kl_divergence, kl_terms
from pages.kit.marks import bars
from pages.kit.palette import BLUE, ORANGE
from pages.kit.scene import Axis, Frame, Mark, Plot
from pages.kit.words import Words
from quizzes.templating import fixed

# Each outcome's two bars stand this far to either side of its tick.
SHIFT = 0.19
# With more outcomes than this, there is no room to write out each one.
MOST_WRITTEN = 4


def outcome_axis(title: str, names: Sequence[str]) -> Axis:
    ticks = dict(list(enumerate(names))[:: math.ceil(len(names) / 12)])
    return Axis(title, (-0.6, len(names) - 0.4), ticks=ticks)


def paired_bars(
    heights: Iterable[Vector], names: Iterable[str], labels: Sequence[list[str] | None] = (None, None)
) -> list[Mark]:
    pairs = zip(heights, names, labels, (-SHIFT, SHIFT), (BLUE, ORANGE), strict=True)
    return [
        bars(np.arange(len(height)) + shift, height, color, name, texts, width=2 * SHIFT)
        for height, name, texts, shift, color in pairs
    ]


def with_divergence(weights: Plot, p_weights: Vector, q_weights: Vector, t: Words) -> Frame:
    p, q = distribution(p_weights), distribution(q_weights)
    terms, is_short = np.array([kl_terms(p, q), kl_terms(q, p)]), len(p) <= MOST_WRITTEN
    finite = terms[np.isfinite(terms)]
    top, bottom = max(finite.max(initial=0), 0.5), min(finite.min(initial=0), 0)
    labels: list[list[str] | None] = [
        [fixed(term, 2) if is_short or np.isinf(term) else "" for term in row] for row in terms
    ]
    parts = paired_bars(np.minimum(terms, 1.2 * top), ("KL(P‖Q)", "KL(Q‖P)"), labels)
    heights = Axis(t("term"), (bottom - 0.2 * top, 1.4 * top))
    scaled = t("scaled", p=p.tolist(), q=q.tolist()) if is_short else t("scaled_many", outcomes=len(p))
    pairs = list(zip(p, q, strict=True)) if is_short else []
    sums = t("kl", pairs=pairs, forward=kl_divergence(p, q), backward=kl_divergence(q, p))
    state = "infinite" if np.isinf(terms).any() else "same" if np.allclose(p, q) else "differ"
    panels = [weights, Plot(parts, weights.x, heights, layout={"barmode": "overlay"})]
    return Frame(panels, scaled + sums, t(f"divergence.{state}"))
