"""The two compiled steps of K-means. Each does only the work that can change the result."""

import math

import numpy as np

from engine.arrays import Indices, Matrix, Vector
from engine.clustering.distances import distances_to
from engine.clustering.sieve import sift
from engine.compiling import kernel
from engine.products import aligned

# Margins are shaved by far more than rounding can add, so a tie is always looked at again.
SHAVED = 1 - 1e-9


@kernel
def assign(
    X: Matrix, centers: Matrix, drift: Vector, labels: Indices, margins: Vector, sums: Matrix, sizes: Indices
) -> None:
    """Give each point to its nearest center, and keep each cluster's sum and size up to date.

    A point's margin is a lower bound on how much farther its second center is than its own
    (Hamerly's bound). While that stays positive, the point cannot change cluster and is skipped.
    """
    doubtful, nearest = spend_margins(margins, labels, drift), np.empty(len(X), np.int64)
    locate(X, centers, doubtful, nearest, margins)
    for i in doubtful:
        if nearest[i] != labels[i]:
            if labels[i] >= 0:
                tally(X, i, -1, labels[i], sums, sizes)
            labels[i] = nearest[i]
            tally(X, i, 1, labels[i], sums, sizes)


@kernel
def locate(X: Matrix, centers: Matrix, wanted: Indices, nearest: Indices, margins: Vector) -> None:
    """Write the nearest center and the margin of each `wanted` point."""
    doubtful = sift(X, centers, wanted, nearest, margins)
    d = X.shape[1]
    # A tile of points stays in the fastest cache while every center visits it.
    width = 256 if d <= 16 else 128
    # Padding keeps the tile's rows from competing for the same few places in the cache.
    tile, winners = aligned(d * (width + 8)).reshape(d, width + 8), aligned(width).view(np.int64)
    best, second = aligned(width), aligned(width)
    for start in range(0, len(doubtful), width):
        rows = doubtful[start : start + width]
        for t, i in enumerate(rows):
            for j in range(d):
                tile[j, t] = X[i, j]
        two_nearest(tile, centers, winners, best[: len(rows)], second)
        for t, i in enumerate(rows):
            nearest[i], margins[i] = winners[t], SHAVED * math.sqrt(second[t]) - math.sqrt(best[t])


@kernel
def spend_margins(margins: Vector, labels: Indices, drift: Vector) -> Indices:
    """Take each cluster's drift off the margins of its points, and list those with none left."""
    doubtful, count = np.empty(len(labels), np.int64), 0
    for i in range(len(labels)):
        margins[i] -= drift[max(labels[i], 0)]
        doubtful[np.uint64(count)] = i
        count += margins[i] <= 0
    return doubtful[:count]


@kernel
def two_nearest(tile: Matrix, centers: Matrix, nearest: Indices, best: Vector, second: Vector) -> None:
    """nearest[i] = argmin_c ‖xᵢ − μ_c‖², the first on a tie, with the two smallest of those values."""
    distances = aligned(len(best))
    nearest[:], best[:], second[:] = 0, np.inf, np.inf
    for c in range(len(centers)):
        distances_to(centers[c], tile, 0, distances)
        for i in range(len(best)):
            distance, lowest = distances[i], best[i]
            nearest[i] = max(nearest[i], c * (distance < lowest))
            second[i] = min(second[i], max(distance, lowest))
            best[i] = min(lowest, distance)


@kernel(inline="always")
def tally(X: Matrix, i: int, sign: int, c: int, sums: Matrix, sizes: Indices) -> None:
    """Add point i to cluster c, or take it out. `sums` is (2, k, d): totals, then their rounding errors.

    With the errors kept, a huge value can pass through a cluster without leaving a trace.
    """
    sizes[c] += sign
    for j in range(X.shape[1]):
        sums[0, c, j], lost = two_sum(sums[0, c, j], sign * X[i, j])
        sums[1, c, j] += lost


@kernel
def two_sum(a: float, b: float) -> tuple[float, float]:
    """a + b, and exactly what rounding took from it (Knuth)."""
    total = a + b
    added = total - a
    return total, (a - (total - added)) + (b - added)


@kernel
def exact_mean(total: float, error: float, size: float) -> float:
    """(total + error) / size, rounded once, so that the mean of equal values is that value."""
    rough = (total + error) / size
    # Cut to 26 bits (Veltkamp's split), its product with the size is exact.
    scaled = rough * (2.0**27 + 1)
    head = scaled - (scaled - rough)
    return head + (total - head * size + error) / size


@kernel
def recenter(centers: Matrix, sums: Matrix, sizes: Indices, moved: Matrix, drift: Vector) -> bool:
    """μ_c = (Σ of the points in c) / |c|, written to `moved`; an empty cluster keeps its center.

    `sums` (shards, 2, k, d) and `sizes` (shards, k) come from `assign`. Says whether any center
    moved. A margin in cluster c can shrink by drift[c]: the step of μ_c plus the longest other step.
    """
    k, d = centers.shape
    longest, runner_up, any_moved = 0.0, 0.0, False
    for c in range(k):
        size, step = 0, 0.0
        for shard in range(len(sizes)):
            size += sizes[shard, c]
        for j in range(d):
            total, error = 0.0, 0.0
            for shard in range(len(sizes)):
                total, lost = two_sum(total, sums[shard, 0, c, j])
                error += lost + sums[shard, 1, c, j]
            moved[c, j] = exact_mean(total, error, float(size)) if size else centers[c, j]
            any_moved |= moved[c, j] != centers[c, j]
            step += (moved[c, j] - centers[c, j]) ** 2
        drift[c] = math.sqrt(step)
        longest, runner_up = max(longest, drift[c]), max(runner_up, min(longest, drift[c]))
    for c in range(k):
        drift[c] += runner_up if drift[c] == longest else longest
    return any_moved


@kernel
def total_loss(X: Matrix, centers: Matrix, labels: Indices) -> float:
    """J = Σᵢ ‖xᵢ − μ_c(i)‖²."""
    loss = 0.0
    for i, c in enumerate(labels):
        squared = 0.0
        for j in range(X.shape[1]):
            squared += (X[i, j] - centers[c, j]) ** 2
        loss += squared
    return loss
