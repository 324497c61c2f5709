from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from markupsafe import Markup
from msgspec import Meta

from engine.arrays import Matrix, Vector
from engine.crosses import (
    cross_parameters,
    cross_weight,
    factor_parameters,
    factorize,
    leaf_encoding,
    leaf_positions,
    path_bounds,
    with_crosses,
)
from engine.data.dataset import Dataset, Needs
from engine.data.points import cloud
from engine.ensembles.boosting import fit_boosting
from engine.linear.logistic import fit_logistic
from engine.monomials import with_products
from engine.trees.tree import Tree
from pages.kit.html import button, chip, table
from pages.kit.marks import handles, line
from pages.kit.palette import BLUE, GREEN, INK, MUTED, PINK, RED, VIOLET
from pages.kit.point_data import PointData
from pages.kit.scene import Frame, Html, Plot, Scene, Sweep
from pages.kit.settings import Points, hidden, pick, reshuffle, slider, swept
from pages.kit.words import Words
from quizzes.templating import fixed, num

SOURCES = [
    with_crosses,
    with_products,
    cross_weight,
    factor_parameters,
    factorize,
    leaf_positions,
    leaf_encoding,
]

# Made-up ratings of three action films and then three love stories.
RATINGS = np.array(
    [
        [5, 5, 4, 1, 1, 2],
        [4, 5, 5, 2, 1, 1],
        [5, 4, 5, 1, 2, 1],
        [1, 2, 1, 5, 5, 4],
        [2, 1, 1, 4, 5, 5],
        [1, 1, 2, 5, 4, 5],
        [4, 4, 4, 4, 5, 4],
        [2, 2, 2, 2, 2, 2],
    ]
)
TREE_COLORS = (VIOLET, GREEN, RED, PINK, INK)
MOST_USERS = 8
# A light penalty keeps the weights finite where the crosses separate the classes.
L2 = 1.0
Place = Annotated[int, Meta(ge=0)]
Embedding = Annotated[list[Annotated[float, Meta(ge=-100, le=100)]], Meta(min_length=3, max_length=3)]


@dataclass(frozen=True)
class Settings:
    view: str = pick("product", "rank", "leaves")
    data: str = pick("xor", "rings", "diagonal", when=lambda s: s.view != "rank", builtin=True)
    noise: float = slider(0.0, 0.8, 0.15, 0.05, when=lambda s: s.view != "rank", builtin=True)
    sample: int = reshuffle(when=lambda s: s.view != "rank")
    query: Points | None = hidden()
    cell: tuple[Place, Place] | None = hidden()
    # A question's embeddings, whose products stand in for the ratings.
    users: Annotated[list[Embedding], Meta(min_length=1, max_length=MOST_USERS)] | None = hidden(["view"])
    items: Annotated[list[Embedding], Meta(min_length=1, max_length=6)] | None = hidden(["view"])
    k: float | None = swept()
    trees: float | None = swept()


def needs(s: Settings) -> Needs:
    target: Literal["binary"] | None = None if s.view == "rank" else "binary"
    return Needs(target, min_features=2, max_features=10, min_rows=4, max_rows=10_000)


NEEDS = needs


def draw(s: Settings, t: Words, own: Dataset | None) -> Scene:
    if s.view == "rank":
        return rank(s, t, own)
    data = PointData.own(own, t) if own else PointData.generated(*cloud(s.data, 200, s.noise, s.sample), t)
    return product(t, data) if s.view == "product" else leaves(s, t, data)


def product(t: Words, data: PointData) -> Frame:
    # Standard units keep the penalty fair, and the products' digits on data far from the origin.
    center, spread = data.X.mean(axis=0), np.where(np.ptp(data.X, axis=0) > 0, data.X.std(axis=0), 1)
    Z, cells = (data.X - center) / spread, (data.cells - center) / spread
    plots, fits = [], []
    for title, expand in (("without", np.asarray), ("with", with_crosses)):
        model = fit_logistic(expand(Z), data.y, L2)
        background = data.grid.shading(model.probability(expand(cells)), 0, 1)
        plots.append(Plot([background, data.dots], *data.axes, t(title)))
        fits.append({"accuracy": (model.predict(expand(Z)) == data.y).mean(), "w": model.weights})
    plain, crossed = fits
    helps = crossed["accuracy"] - plain["accuracy"] > 0.1
    state = "helps" if helps else "needless" if plain["accuracy"] > 0.85 else "not_enough"
    readout = t("fits", plain=plain, crossed=crossed, d=Z.shape[1])
    return Frame(plots, readout, t(f"cross.{state}") + data.remark(background=True))


def rank(s: Settings, t: Words, own: Dataset | None) -> Sweep:
    given = (np.array(s.users), np.array(s.items)) if s.users and s.items and not own else None
    W = own.X if own else given[0] @ given[1].T if given else RATINGS
    (m, n), rows = W.shape, min(len(W), MOST_USERS)
    U, V = given or factorize(W, min(m, n))
    i, j = (s.cell[0] % rows, s.cell[1] % n) if s.cell else (0, 0)
    header = ["", *(own.feature_names if own else "ABCDEF"[:n])]
    low, span = W[:rows].min(), np.ptp(W[:rows]) or 1

    def heat(values: Matrix, clickable: bool) -> Markup:
        def cell(a: int, b: int) -> Markup:
            text = fixed(values[a, b], 1) if clickable and not own else num(values[a, b], 3 if own else None)
            tinted = chip(text, BLUE, 0.6 * np.clip((values[a, b] - low) / span, 0, 1))
            return button(tinted, {"cell": [a, b]}, (a, b) == (i, j)) if clickable else tinted

        return table(header, [[a + 1, *(cell(a, b) for b in range(n))] for a in range(rows)])

    source = Html(
        heat(W, False), t("table.own" if own else "table.weights" if given else "table.ratings"), 0.8
    )
    remark = t("first_rows", rows=rows, m=m) if rows < m else ""

    def frame(index: int) -> Frame:
        k = index + 1
        u, v, rebuilt = U[i, :k], V[j, :k], U[:, :k] @ V[:, :k].T
        counts = {"full": cross_parameters(m, n), "factored": factor_parameters(m, n, k), "k": k}
        error = np.sqrt(np.mean((W - rebuilt) ** 2))
        pair = {"terms": list(zip(u, v, strict=True)), "weight": cross_weight(u, v), "row": i + 1}
        readout = t("factors", m=m, n=n, column=header[j + 1], **pair, **counts)
        panels = [source, Html(heat(rebuilt, True), t("rebuilt"), 1.25)]
        return Frame(panels, readout, t("saving", error=round(error, 9), **counts) + remark)

    return Sweep("k", range(1, U.shape[1] + 1), frame, start=min(1, U.shape[1] - 1))


def conditions(low: Vector, high: Vector, names: tuple[str, ...]) -> list[Markup]:
    above = [
        Markup("{} &gt; {}").format(name, num(x, 3))
        for name, x in zip(names, low, strict=True)
        if x > -np.inf
    ]
    below = [
        Markup("{} ≤ {}").format(name, num(x, 3)) for name, x in zip(names, high, strict=True) if x < np.inf
    ]
    return above + below


def leaves(s: Settings, t: Words, data: PointData) -> Sweep:
    booster = fit_boosting(data.X, data.y, "logistic", len(TREE_COLORS), 0.7, max_depth=2, l2=L2)
    trees: list[Tree] = [booster.as_tree(m) for m in range(len(booster.trees))]
    corners = np.transpose([data.grid.x_range, data.grid.y_range])
    place = np.clip(s.query[0], *corners) if s.query else corners[0] + 0.72 * (corners[1] - corners[0])
    query = np.concatenate([place, data.cells[0, 2:]])[None]
    codes, cell_codes = leaf_encoding(trees, data.X).toarray(), leaf_encoding(trees, data.cells)
    ends = np.cumsum([tree.n_leaves for tree in trees])
    blocks = np.split(leaf_encoding(trees, query).toarray()[0].astype(int), ends[:-1])

    boxes, rules = [], []
    for m, (tree, color) in enumerate(zip(trees, TREE_COLORS, strict=False)):
        bounds = path_bounds(tree, tree.apply(query)[0], data.X.shape[1])
        (x0, y0), (x1, y1) = np.clip(np.array(bounds)[:, :2], *corners)
        # Each box is thinner than the one before, so that a shared edge shows both colors.
        boxes.append(line([x0, x1, x1, x0, x0], [y0, y0, y1, y1, y0], color, width=7 * 0.62**m))
        bits = Markup("").join(chip(bit, color if bit else MUTED, 0.4 if bit else 0.06) for bit in blocks[m])
        rules.append([m + 1, t("rule", parts=conditions(*bounds, data.feature_names)), bits])
    handle = handles("query", [place], symbol="star", size=17)

    def frame(index: int) -> Frame:
        width = int(ends[index])
        model = fit_logistic(codes[:, :width], data.y, L2)
        scores = cell_codes[:, :width] @ model.weights + model.intercept
        marks = [data.grid.regions(scores >= 0, 2), data.dots, boxes[: index + 1], handle]
        panels: list[Plot | Html] = [
            Plot(marks, *data.axes, t("drag"), click="query"),
            Html(table([t("tree"), t("path"), t("leaves")], rules[: index + 1]), t("paths")),
        ]
        accuracy = (model.predict(codes[:, :width]) == data.y).mean()
        readout = t("encoded", blocks=[block.tolist() for block in blocks[: index + 1]], accuracy=accuracy)
        return Frame(
            panels, readout, t("learned", width=width, ones=index + 1) + data.remark(background=True)
        )

    return Sweep("trees", range(1, len(trees) + 1), frame, start=min(2, len(trees) - 1))
