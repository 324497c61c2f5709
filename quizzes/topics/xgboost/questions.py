from fractions import Fraction
from typing import Any

import numpy as np

from engine import InputError
from engine.data.dataset import Dataset, Needs
from engine.ensembles.boosting.curves import gain_curve
from engine.ensembles.boosting.formulas import leaf_weight, missing_gains, node_score, split_gain
from engine.ensembles.boosting.losses import derivatives, sigmoid
from engine.linear.log_odds import log_odds
from engine.trees.midpoint import midpoint
from quizzes.exact import as_typed
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.steps import Solution, choice, largest, number, vector

LAMBDAS = [0.5, 1, 2, 3]


def draw_derivatives(rng: np.random.Generator) -> Givens:
    return {"y": rng.integers(2), "score": rng.choice([-1, 1]) * rng.integers(2, 21) / 10}


def solve_derivatives(y: int, score: float) -> Solution:
    label, F = np.array([float(y)]), np.array([score])

    def at(p: float) -> tuple[np.ndarray, np.ndarray]:
        return derivatives("logistic", label, log_odds([p]))

    return Solution(
        number("p", lambda: sigmoid(F)[0]),
        number(
            "g",
            lambda p: at(p)[0][0],
            sign=lambda p: -at(p)[0][0],
            raw=lambda: derivatives("squared", label, F)[0][0],
        ),
        number("h", lambda p: at(p)[1][0], unit=lambda: 1),
    )


def draw_leaf(rng: np.random.Generator) -> Givens:
    return {"y": rng.integers(0, 2, 4), "p": rng.integers(1, 10, 4) / 10, "l2": rng.choice(LAMBDAS)}


def solve_leaf(y: list[int], p: list[float], l2: float) -> Solution:
    g, h = derivatives("logistic", np.array(y, float), log_odds(p))
    return Solution(
        number("G", lambda: g.sum(), sign=lambda: -g.sum()),
        number("H", lambda: h.sum(), unit=lambda: len(y)),
        number(
            "w",
            lambda G, H: leaf_weight(G, H, l2),
            no_lambda=lambda G, H: leaf_weight(G, H),
            sign=lambda: -leaf_weight(g.sum(), h.sum(), l2),
        ),
        g=g,
        h=h,
    )


def draw_split(rng: np.random.Generator) -> Givens | None:
    g = rng.integers(-9, 10, 5) / 10
    # Logistic loss ties h to g.
    h = np.round(np.abs(g) * (1 - np.abs(g)), 2)
    size, l2, gamma = rng.integers(2, 4), rng.choice(LAMBDAS[:3]), rng.choice([0.1, 0.2, 0.5, 1])
    if not h.all():
        return None
    gain = gain_curve(np.arange(5), g, h, l2, gamma).gains[size - 1]
    # A gain near 0, with or without γ, would magnify honest rounding.
    fair = abs(gain) > 0.1 and gain + gamma > 0.15
    return {"g": g, "h": h, "threshold": size + 0.5, "l2": l2, "gamma": gamma} if fair else None


def solve_split(g: list[float], h: list[float], threshold: float, l2: float, gamma: float) -> Solution:
    size = int(threshold)
    G, H = (np.array([sum(column[:size]), sum(column[size:]), sum(column)]) for column in (g, h))

    def bracket(score: np.ndarray) -> float:
        return score[0] + score[1] - score[2]

    return Solution(
        vector("score", lambda: node_score(G, H, l2), 3, no_lambda=lambda: node_score(G, H)),
        number(
            "gain",
            lambda score: bracket(score) / 2 - gamma,
            no_half=lambda score: bracket(score) - gamma,
            no_gamma=lambda score: bracket(score) / 2,
        ),
        choice("verdict", lambda gain: "split" if gain > 0 else "keep", ["split", "keep"]),
        G=G,
        H=H,
        x=np.arange(1, len(g) + 1),
        before_gamma=split_gain(G[0], H[0], G[1], H[1], l2),
    )


def show_split(g: list[float], h: list[float], **settings: float) -> Givens:
    return {"rows": list(zip(range(1, len(g) + 1), g, h, strict=True)), **settings}


def draw_missing(rng: np.random.Generator) -> Givens | None:
    G, H = rng.integers(1, 10, 3) * [-1, 1, rng.choice([-1, 1])], rng.integers(1, 7, 3)
    G[:2] *= rng.choice([-1, 1])
    l2 = rng.choice([1, 2])
    gains = missing_gains(G[0], H[0], G[1], H[1], G[2], H[2], l2)
    return {"G": G, "H": H, "l2": l2} if min(gains) > max(1, node_score(G.sum(), H.sum(), l2) / 2) else None


def solve_missing(G: list[float], H: list[float], l2: float) -> Solution:
    gains = np.array(missing_gains(G[0], H[0], G[1], H[1], G[2], H[2], l2))
    ways = [
        [
            (G[0] + G[2] * to_left, H[0] + H[2] * to_left),
            (G[1] + G[2] * (1 - to_left), H[1] + H[2] * (1 - to_left)),
        ]
        for to_left in (1, 0)
    ]
    return Solution(
        vector("gain", lambda: gains, 2, no_half=lambda: 2 * gains),
        choice("side", lambda gain: largest({"left": gain[0], "right": gain[1]}), ["left", "right"]),
        ways=ways,
        parent=node_score(sum(G), sum(H), l2),
    )


def show_missing(G: list[float], H: list[float], l2: float) -> Givens:
    return {"rows": list(zip([1, 2, None], G, H, strict=True)), "l2": l2}


def solve_thresholds(
    names: list[str],
    rows: list[list[float]],
    y: list[float],
    loss: str,
    start: str,
    l2: float,
    gamma: float,
    half: str,
    positive: str = "",
) -> Solution:
    targets, n, penalty = as_typed(y), len(y), as_typed(l2)
    # Every row has the same first prediction, a fraction, so all the sums and gains are exact.
    p: Any = targets.mean() if start == "best" else Fraction(start == "half" or loss == "logistic", 2)
    initial, h = (float(p), 1) if loss == "squared" else (log_odds([float(p)])[0], p * (1 - p))
    g = p - targets
    G, H = g.sum(), n * h
    # The library's gain is twice the paper's, with the same γ taken off.
    factor = 1 if half == "paper" else 2
    candidates: list[list[Any]] = []
    gains: list[float] = []
    for name, column in zip(names, np.transpose(rows), strict=True):
        values = np.unique(column)
        for threshold in midpoint(values[:-1], values[1:]):
            left = g[column <= threshold]
            sums = (G_L := left.sum()), (H_L := len(left) * h), G - G_L, H - H_L
            gains.append(factor * split_gain(*sums, penalty))
            candidates.append([name, threshold, *map(float, sums), gains[-1] - gamma])
    # Compared before γ is taken off, which would swamp small gains.
    best, *rivals = (candidates[i] for i in largest(gains))
    _, _, G_L, H_L, G_R, H_R, top = best
    return Solution(
        number("parent", lambda: node_score(G, H, penalty)),
        number("gain", lambda: top),
        vector("w", lambda: [leaf_weight(G_L, H_L, l2), leaf_weight(G_R, H_R, l2)], 2),
        tie=bool(rivals),
        initial=initial,
        derivatives=[(i + 1, float(y[i]), float(g[i]), float(h)) for i in range(n)],
        G=float(G),
        H=float(H),
        candidates=candidates,
        best=best,
        rivals=rivals[:5],
    )


def own_features(table: Dataset) -> Givens:
    if not np.ptp(table.X, axis=0).any():
        raise InputError("ensembles.no_threshold")
    return {"names": table.feature_names, "rows": table.X}


def own_thresholds(table: Dataset, **settings: Any) -> Givens:
    return own_features(table) | {"loss": "squared", "y": table.values, **settings}


def own_class_thresholds(table: Dataset, **settings: Any) -> Givens:
    return own_features(table) | {
        "loss": "logistic",
        "y": table.y,
        "positive": table.class_names[1],
        **settings,
    }


CONVENTIONS: dict[str, Any] = {
    "start": OneOf(("best", "half", "zero")),
    "half": OneOf(("paper", "library")),
    "l2": Between(0.0, 1000.0, 1.0),
    "gamma": Between(0.0, 1e6, 0.0),
}
OWN_THRESHOLDS = OwnNumbers(Needs("number", max_features=5, max_rows=30), own_thresholds, CONVENTIONS)
OWN_CLASS_THRESHOLDS = OwnNumbers(
    Needs("binary", max_features=5, max_rows=30), own_class_thresholds, CONVENTIONS
)

TYPES = [
    QuestionType("derivatives", draw_derivatives, solve_derivatives),
    QuestionType("leaf", draw_leaf, solve_leaf),
    QuestionType("split", draw_split, solve_split, demo=show_split),
    QuestionType("missing", draw_missing, solve_missing, demo=show_missing),
    QuestionType("thresholds", None, solve_thresholds, own=OWN_THRESHOLDS),
    QuestionType("class_thresholds", None, solve_thresholds, own=OWN_CLASS_THRESHOLDS),
]
