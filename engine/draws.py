"""Random draws inside kernels. Draw i of a stream depends on i alone, so there is no state to share."""

import numpy as np

from engine.arrays import Indices, Vector
from engine.compiling import kernel


def new_stream(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))


@kernel
def uniform(stream: int, i: int) -> float:
    """Draw i of a stream, from [0, 1): SplitMix64 (Steele, Lea and Flood, 2014)."""
    z = np.uint64(stream) + np.uint64(i) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


def guided(cumulative: Vector) -> tuple[Vector, Indices]:
    """Cumulative weights scaled to end at 1, and for evenly spaced u, where `outcome` may start looking."""
    cdf = cumulative / cumulative[-1]
    size = 4 << len(cdf).bit_length()
    return cdf, np.searchsorted(cdf, np.arange(size) / size, side="right")


@kernel
def outcome(cdf: Vector, guide: Indices, u: float) -> int:
    """The first k with cdf[k] > u: for a uniform u, a draw from that distribution."""
    k = guide[np.uint64(int(u * len(guide)))]
    # The guide is seldom short by more than one, so a first step without a branch spares most wrong guesses.
    k += cdf[np.uint64(k)] <= u
    while cdf[np.uint64(k)] <= u:
        k += 1
    return k


def warm_up() -> None:
    outcome(*guided(np.ones(1)), uniform(0, 0))
