"""Coloring the plane: a grid to predict on, and heatmaps of one byte per cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Matrix
from pages.kit.palette import BLUE, ORANGE, class_color, tint
from pages.kit.scene import Mark

# More points than this draw slowly and show nothing more.
MOST_DOTS = 500
DIVERGING = (tint(BLUE, 0.36), tint(BLUE, 0.0), tint(ORANGE, 0.0), tint(ORANGE, 0.36))
SEQUENTIAL = (tint(BLUE, 0.0), tint(BLUE, 0.75))


def padded(values: ArrayLike, margin: float = 0.07) -> tuple[float, float]:
    """An axis range that holds `values` with some room to spare."""
    low, high = float(np.min(values)), float(np.max(values))
    room = margin * (high - low) or max(0.5, 1e-6 * abs(high))
    return low - room, high + room


def round_up(top: float) -> float:
    """The next number with one significant digit."""
    unit = 10 ** np.floor(np.log10(top))
    return float(np.ceil(top / unit) * unit)


def shown_rows(n: int, most: int = MOST_DOTS) -> Indices:
    """The rows to plot: all of them, or always the same random sample, in order."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(0).choice(n, most, replace=False))


@dataclass(frozen=True)
class Grid:
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    size: int = 120

    @classmethod
    def around(cls, X: Matrix, size: int = 120) -> "Grid":
        return cls(padded(X[:, 0]), padded(X[:, 1]), size)

    @cached_property
    def points(self) -> Matrix:
        """The cells' centers (size², 2), row by row from the bottom left."""
        x, y = (np.linspace(*ends, 2 * self.size + 1)[1::2] for ends in (self.x_range, self.y_range))
        return np.column_stack([np.tile(x, self.size), np.repeat(y, self.size)])

    def through(self, X: Matrix) -> Matrix:
        """The cells as rows for a model fitted on X: features past the second stand at their medians."""
        rest = np.median(X[shown_rows(len(X), 5000), 2:], axis=0) if X.shape[1] > 2 else np.empty(0)
        return np.column_stack([self.points, np.tile(rest, (len(self.points), 1))])

    def regions(self, codes: ArrayLike, n_classes: int, opacity: float = 0.2) -> Mark:
        """Each cell in its class's color."""
        top = max(n_classes - 1, 1)
        scale = [[k / top, tint(class_color(k), opacity)] for k in range(top + 1)]
        return self._heatmap(np.asarray(codes).astype(np.uint8), top, scale)

    def shading(
        self, values: ArrayLike, low: float, high: float, colors: Sequence[str] = DIVERGING, levels: int = 64
    ) -> Mark:
        """Each cell shaded from `low` to `high`. A few `levels` make contour bands."""
        share = np.clip((np.asarray(values, float) - low) / ((high - low) or 1), 0, 1)
        bands = np.minimum(np.nan_to_num(share) * levels, levels - 1).astype(np.uint8)
        stops = [0, 0.5, 0.5, 1] if colors is DIVERGING else np.linspace(0, 1, len(colors)).tolist()
        return self._heatmap(bands, levels - 1, [list(stop) for stop in zip(stops, colors, strict=True)])

    def _heatmap(self, cells: np.ndarray, top: int, scale: list[list]) -> Mark:
        (x0, y0), (x1, y1) = self.points[0], self.points[self.size + 1]
        return {
            "type": "heatmap",
            "z": cells.reshape(self.size, self.size),
            "x0": x0, "dx": x1 - x0, "y0": y0, "dy": y1 - y0,
            "zmin": 0, "zmax": top, "colorscale": scale,
            "zsmooth": "fast", "showscale": False, "hoverinfo": "skip", "meta": {"backdrop": True},
        }  # fmt: skip
