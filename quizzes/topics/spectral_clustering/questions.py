import numpy as np

from engine.clustering.graphs import gaussian_affinity, gaussian_graph
from engine.clustering.kmeans import squared_distances
from engine.clustering.laplacians import spectrum
from engine.clustering.spectral import eigengap, normalize_rows
from engine.data.dataset import Needs
from quizzes.common.clusters import Rows, distinct_points
from quizzes.own_numbers import Between, OneOf, OwnNumbers
from quizzes.question import Givens, QuestionType
from quizzes.steps import Solution, count, largest, number, vector


def draw_affinity(rng: np.random.Generator) -> Givens:
    sigma = rng.choice([1, 2, 3])
    return {"points": distinct_points(rng, 3, sigma + 2), "width": sigma, "form": "sigma"}


def solve_affinity(points: Rows, width: float, form: str) -> Solution:
    sigma = width if form == "sigma" else (2 * width) ** -0.5
    squared, W = squared_distances(points, points), gaussian_graph(points, sigma)
    others = squared[0, 1:]
    slips = {"not_squared": lambda: gaussian_affinity(np.sqrt(others), sigma)}
    if form == "sigma":
        slips["no_two"] = lambda: gaussian_affinity(2 * others, sigma)
    return Solution(
        vector("w", lambda: W[0, 1:], len(others), **slips),
        number("degree", lambda w: w.sum(), self_loop=lambda w: 1 + w.sum()),
        squared=squared,
        W=W,
    )


def draw_spectrum(rng: np.random.Generator) -> Givens:
    """Seven eigenvalues with one clear jump, listed largest first."""
    k = rng.integers(2, 6)
    rises = np.concatenate([rng.integers(1, 6, k - 1), [rng.integers(25, 50)], rng.integers(2, 12, 6 - k)])
    return {"listed": np.append(0, rises.cumsum())[::-1] / 100}


def solve_spectrum(listed: list[float]) -> Solution:
    values, k = np.sort(listed), eigengap(listed)
    return Solution(
        count("k", lambda: k, one_more=lambda: k + 1, from_the_top=lambda: len(values) - k),
        number("kept", lambda k: values[: round(k)].max(), no_zero=lambda k: values[1 : round(k) + 1].max()),
        tie=len(largest(np.diff(values))) > 1,
        values=values,
        gaps=np.diff(values),
    )


def draw_embedding(rng: np.random.Generator) -> Givens:
    """The two leading eigenvectors of a triangle joined weakly to a pair, whose rows differ in length."""
    W = np.diag([*rng.integers(2, 10, 2), 1, rng.integers(2, 10)], 1)
    W[0, 2] = rng.integers(2, 10)
    return {"U": spectrum(W + W.T, "symmetric", 2).vectors.round(2), "row": rng.integers(1, 6)}


def solve_embedding(U: Rows, row: int) -> Solution:
    u = np.array(U[row - 1])
    return Solution(
        vector(
            "t",
            lambda: normalize_rows(U)[row - 1],
            2,
            no_root=lambda: u / (u @ u),
            by_sum=lambda: u / np.abs(u).sum(),
            columns=lambda: u,
        ),
        u=u,
        length=np.linalg.norm(u),
    )


def show_graph(points: Rows, width: float, form: str) -> Givens:
    return {"points": points, "graph": "full", "sigma": width, "stage": 2}


TYPES = [
    QuestionType(
        "affinity",
        draw_affinity,
        solve_affinity,
        demo=show_graph,
        own=OwnNumbers(
            Needs(None, max_features=6, max_rows=8),
            lambda table, **settings: {"points": table.X, **settings},
            {"form": OneOf(("sigma", "gamma")), "width": Between(1e-15, 1e15, 1.0)},
        ),
    ),
    QuestionType("eigengap", draw_spectrum, solve_spectrum),
    QuestionType("embedding", draw_embedding, solve_embedding),
]
