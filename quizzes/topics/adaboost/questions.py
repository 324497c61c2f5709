import math
from typing import Any

import numpy as np

from engine import InputError
from engine.arrays import Indices, Matrix
from engine.data.dataset import Dataset, Needs
from engine.ensembles.adaboost import (
    Round,
    Stump,
    adaboost_rounds,
    reweight,
    stump_alpha,
    vote_score,
    weighted_error,
)
from engine.trees.midpoint import midpoint
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.steps import Solution, choice, number, vector


def draw_weighted(rng: np.random.Generator) -> Givens | None:
    weights, y = (1 + rng.multinomial(14, np.full(6, 1 / 6))) / 20, rng.choice([-1, 1], 6)
    wrong = rng.permutation([True, True, False, False, False, False])
    fair = weighted_error(weights, wrong) < 0.45
    return {"weights": weights, "y": y, "h": np.where(wrong, -y, y)} if fair else None


def solve_alpha(weights: list[float], y: list[int], h: list[int]) -> Solution:
    wrong = np.not_equal(y, h)
    return Solution(
        number("error", lambda: weighted_error(weights, wrong), unweighted=lambda: wrong.mean()),
        number(
            "alpha",
            lambda error: stump_alpha(error),
            no_half=lambda error: 2 * stump_alpha(error),
            log10=lambda error: stump_alpha(error) / math.log(10),
        ),
        missed=np.flatnonzero(wrong) + 1,
        terms=np.array(weights)[wrong],
    )


def draw_reweight(rng: np.random.Generator) -> Givens | None:
    givens = draw_weighted(rng)
    return givens and givens | {
        "rows": np.sort([rng.choice(np.flatnonzero(sign * givens["y"] == givens["h"])) for sign in (1, -1)])
        + 1
    }


def solve_reweight(weights: list[float], y: list[int], h: list[int], rows: list[int]) -> Solution:
    wrong, asked = np.not_equal(y, h), np.subtract(rows, 1)
    error = weighted_error(weights, wrong)
    alpha = stump_alpha(error)
    new, Z = reweight(weights, wrong, alpha)
    scaled = (new * Z)[asked]
    return Solution(
        number("Z", lambda: Z, swapped=lambda: reweight(weights, ~wrong, alpha)[1]),
        vector(
            "w",
            lambda Z: scaled / Z,
            2,
            unnormalized=lambda: scaled,
            swapped=lambda: reweight(weights, ~wrong, alpha)[0][asked],
        ),
        error=error,
        alpha=alpha,
        wrong=wrong,
    )


def draw_second(rng: np.random.Generator) -> Givens | None:
    y = rng.choice([-1, 1], rng.integers(7, 11))
    rounds = adaboost_rounds(np.arange(len(y)), y, 2) if np.ptp(y) else []
    if len(rounds) < 2:
        return None
    return {"y": y, "stumps": [(each.stump.threshold, 2 * each.stump.left - 1) for each in rounds]}


def solve_second(y: list[int], stumps: list[tuple[float, int]]) -> Solution:
    x, equal = np.arange(len(y)), np.full(len(y), 1 / len(y))
    first, second = (np.where(x <= threshold, left, -left) != y for threshold, left in stumps)

    def error_after(alpha_one: float, normalized: bool = True) -> float:
        weights, Z = reweight(equal, first, alpha_one)
        return weighted_error(weights, second) * (1 if normalized else Z)

    alpha = stump_alpha(weighted_error(equal, first))
    weights, Z = reweight(equal, first, alpha)
    return Solution(
        number("alpha_one", lambda: alpha, no_half=lambda: 2 * alpha),
        number(
            "error",
            lambda alpha_one: error_after(alpha_one),
            unweighted=lambda: second.mean(),
            unnormalized=lambda: error_after(alpha, normalized=False),
        ),
        # Books that double α leave the right rows' weights alone, and so reach the same second error.
        number(
            "alpha_two", lambda error: stump_alpha(error), no_half=lambda: 2 * stump_alpha(error_after(alpha))
        ),
        x=x,
        missed=[x[first], x[second]],
        Z=Z,
        heavy=weights.max(),
        light=weights.min(),
        terms=weights[second],
    )


def draw_vote(rng: np.random.Generator) -> Givens:
    stumps = zip(rng.choice(9, 4, replace=False) + 0.5, rng.choice([-1, 1], 4), strict=True)
    return {"stumps": list(stumps), "alphas": rng.integers(15, 120, 4) / 100, "x": rng.integers(1, 9)}


def solve_vote(stumps: list[tuple[float, int]], alphas: list[float], x: int) -> Solution:
    votes = [left if x <= threshold else -left for threshold, left in stumps]
    score = vote_score(alphas, votes)
    return Solution(
        number("score", lambda: score, equal_votes=lambda: sum(votes)),
        choice("label", lambda score: "plus" if score > 0 else "minus", ["plus", "minus"]),
        tie=abs(score) < 1e-9,
        votes=votes,
    )


def rivals(step: Round, X: Matrix, y: Indices) -> list[Stump]:
    """The other stumps with the same weighted error."""
    stumps = [
        Stump(j, threshold, left, 1 - left)
        for j, values in enumerate(map(np.unique, X.T))
        for threshold in midpoint(values[:-1], values[1:])
        for left in (0, 1)
    ]
    tied = [
        each
        for each in stumps
        if math.isclose(weighted_error(step.weights, each.classify(X) != y), step.error)
    ]
    return [
        each
        for each in tied
        if each.feature != step.stump.feature or (each.classify(X) != step.stump.classify(X)).any()
    ]


def solve_rounds(
    names: list[str], rows: Matrix, y: Indices, classes: list[str], n_rounds: int, form: str
) -> Solution:
    X, codes, factor = np.array(rows, float), np.array(y), 1 if form == "half" else 2
    steps, rounds = adaboost_rounds(X, codes, n_rounds), []
    signs, votes = 2 * codes - 1, np.array([2 * step.stump.classify(X) - 1 for step in steps])
    alphas = factor * np.array([step.alpha for step in steps])
    for t, step in enumerate(steps):
        scores = vote_score(alphas[: t + 1], votes[: t + 1]).round(12)
        columns = range(1, len(y) + 1), signs, step.weights, votes[t], step.new_weights, scores
        rounds.append(
            step._asdict()
            | {"rivals": rivals(step, X, codes)[:3], "table": list(zip(*columns, strict=True))}
            | {"missed": np.flatnonzero(step.wrong) + 1, "terms": step.weights[step.wrong]}
            | {"alpha": alphas[t], "factor": math.exp(step.alpha), "mistakes": ((scores > 0) != codes).sum()}
        )
    finite = alphas[[step.error > 0 for step in steps]]
    return Solution(
        number("first_error", lambda: steps[0].error),
        vector("alpha", lambda: finite, len(finite)),
        tie=any(each["rivals"] for each in rounds),
        rounds=rounds,
    )


def own_rounds(table: Dataset, **settings: Any) -> Givens:
    if not adaboost_rounds(table.X, table.y, 1):
        raise InputError("ensembles.no_stump")
    return {
        "names": table.feature_names,
        "rows": table.X,
        "y": table.y,
        "classes": table.class_names,
        **settings,
    }


OWN_ROUNDS = OwnNumbers(
    Needs("binary", max_features=6, max_rows=30),
    own_rounds,
    {"n_rounds": Between(1, 7, 3), "form": OneOf(("half", "full"))},
)

TYPES = [
    QuestionType("alpha", draw_weighted, solve_alpha),
    QuestionType("reweight", draw_reweight, solve_reweight),
    QuestionType("second", draw_second, solve_second, demo=lambda y, **_: {"labels": y, "round": 2}),
    QuestionType("vote", draw_vote, solve_vote),
    QuestionType("rounds", None, solve_rounds, own=OWN_ROUNDS),
]
