import math
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.arrays import Matrix, Vector
from engine.data.dataset import Dataset, Needs
from engine.ensembles.boosting.curves import gain_curve
from engine.ensembles.boosting.leaves import leaf_value
from engine.ensembles.boosting.losses import (
    derivatives,
    initial_score,
    mean_loss,
    pseudo_residuals,
    sigmoid,
)
from engine.ensembles.boosting.rounds import Round, boost
from quizzes.exact import as_typed
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import ROUNDING, settled, size_of
from quizzes.steps import Solution, largest, number, vector


def first_stump(loss: str, y: np.ndarray, rng: np.random.Generator) -> Givens | None:
    """Rows at x = 1, 2, …, with the stump that the demo would grow, if its leaves are the textbook's."""
    x, y, rate = np.arange(1.0, len(y) + 1), y.astype(float), rng.choice([0.1, 0.2, 0.3, 0.5])
    if np.ptp(y) == 0:
        return None
    step = next(boost(x, y, loss, 1, rate, 1, second_order=False))
    threshold, row = step.tree["threshold"][0], rng.integers(len(y))
    if not 2 < threshold < len(y) - 1:
        return None
    mates = step.leaves == step.leaves[row]
    if not math.isclose(step.tree["value"][step.leaves[row]], leaf_value(loss, y[mates], step.before[mates])):
        return None
    return {"loss": loss, "y": y, "threshold": threshold, "rate": rate, "row": row + 1}


def solve_stump(loss: str, y: list[float], threshold: float, rate: float, row: int) -> Solution:
    targets, x = np.array(y, float), np.arange(1, len(y) + 1)
    mates, own = targets[(x <= threshold) == (row <= threshold)], targets[row - 1 : row]

    def residuals(of: Vector, start: float, kind: str = loss) -> Vector:
        return pseudo_residuals(kind, of, np.full(len(of), start))

    def leaf(initial: float) -> float:
        return leaf_value(loss, mates, np.full(len(mates), initial))

    start = initial_score(loss, targets)
    wrong_starts: dict[str, Any] = {"from_zero": lambda: 0}
    wrong_residuals: dict[str, Any] = {"raw": lambda initial: residuals(own, initial, "squared")[0]}
    wrong_leaves: dict[str, Any] = {"mean_leaf": lambda initial: residuals(mates, initial).mean()}
    if loss == "squared":
        wrong_residuals = {"sign": lambda initial: -residuals(own, initial)[0]}
        wrong_leaves = {"sign": lambda initial: -leaf(initial)}
    elif loss == "absolute":
        wrong_starts = {"mean_start": lambda: targets.mean()}
    else:
        wrong_starts |= {"share": lambda: targets.mean(), "log10": lambda: start / math.log(10)}
    return Solution(
        number("initial", lambda: start, **wrong_starts),
        number("residual", lambda initial: residuals(own, initial)[0], **wrong_residuals),
        number("leaf", leaf, **wrong_leaves),
        number(
            "new", lambda initial, leaf: initial + rate * leaf, no_rate=lambda initial, leaf: initial + leaf
        ),
        x=x,
        ordered=np.sort(targets),
        positives=targets.sum(),
        negatives=len(y) - targets.sum(),
        p=sigmoid(np.array([start]))[0],
        gaps=np.sort(mates - start),
        pulls=residuals(mates, start),
    )


def show_stump(loss: str, y: list[float], rate: float, row: int, **_: object) -> Givens:
    points = list(enumerate(y, 1))
    return {"loss": loss, "points": points, "rate": rate, "depth": 1, "followed": row - 1, "trees": 0}


def draw_newton(rng: np.random.Generator) -> Givens | None:
    y, scores = rng.integers(0, 2, 3), rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], 3, replace=False)
    # A sum near 0 would magnify honest rounding.
    return (
        {"y": y, "scores": scores}
        if abs(pseudo_residuals("logistic", y.astype(float), scores).sum()) > 0.5
        else None
    )


def solve_newton(y: list[int], scores: list[float]) -> Solution:
    labels, F = np.array(y, float), np.array(scores, float)
    g, h = derivatives("logistic", labels, F)
    return Solution(
        vector("r", lambda: -g, len(y), sign=lambda: g, raw=lambda: pseudo_residuals("squared", labels, F)),
        number("leaf", lambda r: r.sum() / h.sum(), mean_leaf=lambda r: r.mean()),
        p=sigmoid(F),
        h=h,
        total=-g.sum(),
        H=h.sum(),
    )


def first_order_rounds(X: Matrix, y: Vector, loss: str, **settings: Any) -> Iterator[Round]:
    """`boost` as GBDT runs it, where a gain that is only rounding error makes no split."""
    return boost(X, y, loss, gamma=(ROUNDING * size_of(y)) ** 2, second_order=False, **settings)


def exact_rounds(
    X: Matrix, y: Any, loss: str, n_rounds: int, initial: float | None, rate: float, depth: int
) -> Iterator[Round]:
    """The rounds with y and the scores in fractions, so that a residual of 0 gets no sign from rounding."""
    center = statistics.mean if loss == "squared" else statistics.median
    F = np.full(len(y), center(y) if initial is None else as_typed(initial))
    for _ in range(n_rounds):
        g, _ = derivatives(loss, y, F)
        # Least squares finds the same splits without the mean, which could swamp the gains.
        step = next(first_order_rounds(X, (g.mean() - g).astype(float), "squared", max_depth=depth))
        values = {leaf: center((y - F)[step.leaves == leaf]) for leaf in set(step.leaves)}
        step.tree["value"][list(values)] = list(values.values())
        before, F = F, F + as_typed(rate) * np.array([values[leaf] for leaf in step.leaves])
        yield step._replace(before=before, after=F)


def describe_round(step: Round, X: Matrix, y: Vector, loss: str, names: list[str]) -> dict[str, Any]:
    """A round's splits, each with those that tie with it, and its leaves with their arithmetic."""
    splits, leaves = [], []
    # The other losses are worked exactly.
    size = len(y) + size_of(step.before) if loss == "logistic" else 0
    residuals, gaps = pseudo_residuals(loss, y, step.before), (y - step.before).astype(float)
    values = settled(step.tree["value"][step.leaves], size)
    reach: dict[int, tuple[np.ndarray, list]] = {0: (np.arange(len(y)), [])}
    for k, node in enumerate(step.tree):
        if k not in reach:
            continue
        rows, path = reach[k]
        if node["is_leaf"]:
            plain = settled(leaf_value(loss, y[rows], step.before[rows]), size)
            leaves.append(
                {"path": path, "rows": rows + 1, "value": values[rows[0]], "plain": plain}
                | {"total": settled(float(residuals[rows].sum()), size), "H": step.h[rows].sum()}
                | {
                    "gaps": np.sort(gaps[rows]),
                    "shortened": abs(node["value"]) < 0.99 * abs(plain),
                }
            )
            continue
        curves = [gain_curve(column, step.g[rows], np.ones(len(rows))) for column in X[rows].T]
        gain_size = size_of(step.g[rows]) ** 2
        gains = {
            (j, cut): settled(gain, gain_size)
            for j, c in enumerate(curves)
            for cut, gain in zip(c.thresholds, c.gains, strict=True)
        }
        feature, threshold = int(node["feature"]), float(node["threshold"])
        rivals = [(names[j], cut) for j, cut in largest(gains) if (j, cut) != (feature, threshold)]
        splits.append({"rows": rows + 1, "name": names[feature], "threshold": threshold})
        splits[-1] |= {"drop": 2 * settled(node["gain"], gain_size), "rivals": rivals[:3]}
        left = X[rows, feature] <= threshold
        for child, (side, sign) in enumerate([(left, "≤"), (~left, ">")], int(node["left"])):
            reach[child] = rows[side], [*path, (names[feature], sign, threshold)]
    before, after = settled(np.array([step.before, step.after], float), size)
    scores = [before, sigmoid(before)] if loss == "logistic" else [before]
    columns = [np.arange(1, len(y) + 1), y.astype(float), *scores, residuals.astype(float), values, after]
    # Books report Σ(y − F)², without the ½.
    total = len(y) * mean_loss(loss, y, step.after) * (2 if loss == "squared" else 1)
    return {"splits": splits, "leaves": leaves, "table": list(zip(*columns, strict=True)), "total": total}


def solve_rounds(
    names: list[str],
    rows: Matrix,
    y: Vector,
    loss: str,
    n_rounds: int,
    rate: float,
    depth: int,
    start: str,
    positive: str = "",
) -> Solution:
    X, initial = np.array(rows, float), 0.0 if start == "zero" else None
    if loss == "logistic":
        targets = np.array(y, float)
        settings = {"n_rounds": n_rounds, "learning_rate": rate, "max_depth": depth, "initial": initial}
        steps = list(first_order_rounds(X, targets, loss, **settings))
    else:
        targets = as_typed(y)
        steps = list(exact_rounds(X, targets, loss, n_rounds, initial, rate, depth))
    rounds = [describe_round(step, X, targets, loss, names) for step in steps]
    return Solution(
        number("initial", lambda: steps[0].before[0]),
        vector("total", lambda: [each["total"] for each in rounds], n_rounds),
        tie=any(split["rivals"] for each in rounds for split in each["splits"]),
        rounds=rounds,
        y_sum=float(targets.sum()),
        rest=len(y) - float(targets.sum()),
    )


def own_rounds(table: Dataset, **settings: Any) -> Givens:
    # `boost` refuses an unsuitable table at once.
    boost(table.X, table.values, settings["loss"])
    return {"names": table.feature_names, "rows": table.X, "y": table.values, **settings}


def own_class_rounds(table: Dataset, **settings: Any) -> Givens:
    target = {"y": table.y, "positive": table.class_names[1], "loss": "logistic"}
    return {"names": table.feature_names, "rows": table.X, **target, **settings}


SCHEDULE: dict[str, Any] = {
    "start": OneOf(("best", "zero")),
    "n_rounds": Between(1, 7, 2),
    "rate": Between(0.01, 1.0, 0.1),
    "depth": Between(1, 3, 1),
}
OWN_ROUNDS = OwnNumbers(
    Needs("number", max_features=6, max_rows=30),
    own_rounds,
    {"loss": OneOf(("squared", "absolute"))} | SCHEDULE,
)
OWN_CLASS_ROUNDS = OwnNumbers(Needs("binary", max_features=6, max_rows=30), own_class_rounds, SCHEDULE)

TYPES = [
    QuestionType(
        "squared", lambda rng: first_stump("squared", rng.integers(1, 21, 5), rng), solve_stump, show_stump
    ),
    QuestionType(
        "absolute",
        lambda rng: first_stump("absolute", rng.choice(40, 7, False) + 1, rng),
        solve_stump,
        show_stump,
    ),
    QuestionType(
        "log_odds",
        lambda rng: first_stump("logistic", rng.integers(0, 2, rng.integers(7, 11)), rng),
        solve_stump,
        show_stump,
    ),
    QuestionType("newton", draw_newton, solve_newton),
    QuestionType("rounds", None, solve_rounds, own=OWN_ROUNDS),
    QuestionType("class_rounds", None, solve_rounds, own=OWN_CLASS_ROUNDS),
]
