from typing import Any

import numpy as np

from engine.bayes.formulas import gaussian_density, smoothed
from engine.bayes.likelihoods import Gaussian
from engine.bayes.model import fit_naive_bayes
from engine.bayes.working import estimates, scientific
from engine.data.dataset import Dataset, Needs
from quizzes.exact import difference
from quizzes.own_numbers import Between, NewRow, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.rounding import settled, settled_ratio
from quizzes.steps import Solution, choice, largest, number, vector

Row = list[Any]


def draw_posterior(rng: np.random.Generator) -> Givens | None:
    y = rng.permutation(np.arange(10) < rng.choice([3, 4, 6, 7]))
    X = np.column_stack([rng.choice(list("123"), 10), rng.choice(list("SML"), 10)])
    query = X[rng.integers(10)]
    is_seen = (query == X)[y].any(axis=0).all() and (query == X)[~y].any(axis=0).all()
    return {"rows": np.column_stack([X, np.where(y, "A", "B")]), "query": query} if is_seen else None


def solve_posterior(rows: list[list[str]], query: list[str]) -> Solution:
    X, y = np.array(rows)[:, :2], np.array(rows)[:, 2]
    model = fit_naive_bayes(X, y, smoothing=0)
    found = model.evidence(query)
    return Solution(
        vector("joint", lambda: found.joint, 2, no_prior=lambda: found.factors.prod(axis=0)),
        number("posterior", lambda joint: joint[0] / joint.sum(), not_normalized=lambda joint: joint[0]),
        sizes=model.sizes,
        counts=[(X[y == c] == query).sum(axis=0) for c in model.classes],
    )


def draw_smoothing(rng: np.random.Generator) -> Givens | None:
    counts = rng.integers(0, 7, (2, rng.choice([3, 4])))
    if not counts.any(axis=0).all() or counts.sum(axis=1).min() < 3:
        return None
    settings = {"smoothing": rng.choice([1, 1, 2]), "smooth_prior": rng.random() < 0.5}
    return {"counts": counts, "value": rng.integers(counts.shape[1]), **settings}


def solve_smoothing(counts: list[list[int]], value: int, smoothing: float, smooth_prior: bool) -> Solution:
    count, size, n, n_values = counts[0][value], sum(counts[0]), int(np.sum(counts)), len(counts[0])
    prior, other = (smoothing, 0) if smooth_prior else (0, smoothing)
    return Solution(
        number(
            "likelihood",
            lambda: smoothed(count, size, n_values, smoothing),
            top_only=lambda: smoothed(count, size, 0, smoothing),
            one_lambda=lambda: smoothed(count, size, 1, smoothing),
            by_classes=lambda: smoothed(count, size, 2, smoothing),
            unsmoothed=lambda: smoothed(count, size, n_values, 0),
        ),
        number("prior", lambda: smoothed(size, n, 2, prior), other_prior=lambda: smoothed(size, n, 2, other)),
        size=size,
        n=n,
        n_values=n_values,
    )


def draw_gaussian(rng: np.random.Generator) -> Givens | None:
    values = np.sort(rng.choice(np.arange(1, 13), 4, replace=False))
    x = values.sum() // 4 + rng.choice([-4, -3, -2, 2, 3, 4])
    return {"values": values, "x": x} if values.sum() % 4 == 0 else None


def solve_gaussian(values: list[float], x: float) -> Solution:
    def fitted(ddof: int) -> Gaussian:
        found = fit_naive_bayes(values, [0] * len(values), "gaussian", ddof=ddof).likelihoods["gaussian"]
        assert isinstance(found, Gaussian)
        return found

    curve = fitted(1)
    mu, sigma2 = curve.means.item(), curve.variances.item()
    return Solution(
        number("mean", lambda: mu),
        number("variance", lambda: sigma2, over_n=lambda: fitted(0).variances.item()),
        number(
            "density",
            lambda mean, variance: gaussian_density(x, mean, variance),
            variance_as_sigma=lambda mean, variance: gaussian_density(x, mean, variance**2),
            no_constant=lambda mean, variance: (
                gaussian_density(x, mean, variance) / gaussian_density(mean, mean, variance)
            ),
        ),
        squares=(np.array(values) - mu) ** 2,
        peak=gaussian_density(mu, mu, sigma2),
        fall=gaussian_density(x, mu, sigma2) / gaussian_density(mu, mu, sigma2),
    )


def solve_table(
    features: list[str],
    rows: list[Row],
    labels: list[int],
    classes: list[str],
    query: Row,
    kinds: list[str],
    smoothing: float,
    prior: str,
    divisor: str,
) -> Solution:
    X, row, origins = np.array(rows, object), list(query), {}
    for j in (j for j, kind in enumerate(kinds) if kind == "gaussian"):
        # Measured from the new row, classes that lie equally far from it stay tied.
        column = X[:, j].astype(float)
        origins[j] = np.clip(query[j], column.min(), column.max())
        X[:, j], row[j] = difference(column, origins[j]), float(difference(query[j], origins[j]))
    model = fit_naive_bayes(X, labels, kinds, smoothing, prior == "smoothed", int(divisor == "sample"))
    found = model.evidence(row)
    shares, names = found.posterior, [f"c{c}" for c in range(len(classes))]
    parts = [estimates(model, j, value) for j, value in enumerate(row)]
    for j, origin in origins.items():
        means = settled(parts[j]["means"] + origin, len(rows) * abs(origin))
        parts[j]["means"] = settled_ratio(means, np.sqrt(parts[j]["variances"]))
    return Solution(
        vector("posterior", lambda: shares, len(classes)),
        choice("winner", lambda: [names[c] for c in largest(shares)], names),
        sizes=model.sizes,
        priors=model.prior,
        parts=parts,
        ignored=found.ignored,
        factors=[list(map(scientific, column)) for column in found.log_factors],
        joints=list(map(scientific, found.running[-1])),
        total=scientific(np.logaddexp.reduce(found.running[-1])),
        leaders=[classes[c] for c in largest(shares)],
    )


def own_table(table: Dataset, query: Row, numbers: str, **settings: Any) -> Givens:
    kinds = [numbers if column.dtype.kind == "f" else "categorical" for column in table.columns]
    about = {"features": table.feature_names, "labels": table.y, "classes": table.class_names}
    return about | {"rows": table.rows(), "query": query, "kinds": kinds, **settings}


def show_posterior(rows: list[list[str]], query: list[str]) -> Givens:
    chosen = [list(dict.fromkeys(row[j] for row in rows)).index(value) for j, value in enumerate(query)]
    return {"model": "categorical", "rows": rows, "chosen": chosen, "smoothing": 0.0}


TABLE = OwnNumbers(
    Needs("classes", "mixed", max_features=12, max_rows=2000, max_classes=6),
    own_table,
    {
        "query": NewRow(),
        "smoothing": Between(0, 100, 1.0),
        "prior": OneOf(("plain", "smoothed")),
        "numbers": OneOf(("gaussian", "categorical", "multinomial")),
        "divisor": OneOf(("sample", "population")),
    },
)

TYPES = [
    QuestionType("posterior", draw_posterior, solve_posterior, demo=show_posterior),
    QuestionType("smoothing", draw_smoothing, solve_smoothing),
    QuestionType("gaussian", draw_gaussian, solve_gaussian),
    QuestionType("table", None, solve_table, own=TABLE),
]
