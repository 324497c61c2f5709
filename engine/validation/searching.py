"""Grid search and random search over hyperparameters, and the arithmetic of their budgets."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.checks import real_number, whole_number
from engine.errors import InputError
from engine.validation.splitters import Seed, generator

Candidate = dict[str, Any]


def grid_fits(sizes: Iterable[int], k: int = 1) -> int:
    """k · m₁ · m₂ · …: every combination of values is fitted once per fold."""
    return whole_number(k, "k") * math.prod(whole_number(size, "size") for size in sizes)


def hit_chance(share: float, trials: int) -> float:
    """1 − (1 − q)ⁿ: the chance that at least one of n random trials lands in a share q of the space."""
    return 1 - (1 - real_number(share, "share", 0, 1)) ** whole_number(trials, "trials", 0)


def trials_bound(share: float, chance: float) -> float:
    """ln(1 − c) / ln(1 − q): the n at which `hit_chance` reaches c."""
    if not (0 < real_number(share, "share") < 1 and 0 < real_number(chance, "chance") < 1):
        raise InputError("validation.open_shares")
    return math.log1p(-chance) / math.log1p(-share)


def trials_needed(share: float, chance: float) -> int:
    """`trials_bound` rounded up. Its last digits are dropped, so that an exact 2 does not become 3."""
    return math.ceil(float(f"{trials_bound(share, chance):.12g}"))


@dataclass(frozen=True)
class Range:
    """The values that a hyperparameter may take. On a log scale, each power of ten gets equal room."""

    low: float
    high: float
    log: bool = True

    def __post_init__(self) -> None:
        real_number(self.low, "low", 0 if self.log else -math.inf, above_low=True)
        real_number(self.high, "high", self.low, above_low=True)

    def at(self, share: ArrayLike) -> Any:
        """The value that lies this share of the way from `low` to `high`."""
        if self.log:
            return self.low * (self.high / self.low) ** np.asarray(share)
        return self.low + (self.high - self.low) * np.asarray(share)

    def share_below(self, value: ArrayLike) -> Any:
        """The inverse of `at`, and so the chance that a random draw falls below `value`."""
        if self.log:
            return np.log(np.divide(value, self.low)) / math.log(self.high / self.low)
        return np.subtract(value, self.low) / (self.high - self.low)

    def spaced(self, count: int) -> list[float]:
        """Evenly spaced values, both ends included."""
        return self.at(np.linspace(0, 1, whole_number(count, "count", 2))).tolist()


def grid_candidates(values: Mapping[str, Sequence[Any]]) -> Iterator[Candidate]:
    """Every combination of the listed values. The last name varies fastest."""
    candidates: Iterator[Candidate] = iter([{}])
    for name, options in values.items():
        candidates = _with_each(candidates, name, options)
    return candidates


def _with_each(candidates: Iterator[Candidate], name: str, options: Sequence[Any]) -> Iterator[Candidate]:
    for candidate in candidates:
        for option in options:
            extended = candidate.copy()
            extended[name] = option
            yield extended


def random_candidates(ranges: Mapping[str, Range], trials: int, seed: Seed = 0) -> list[Candidate]:
    """Independent draws from each range. More trials from the same seed begin with the same ones."""
    shares = generator(seed).random((whole_number(trials, "trials"), len(ranges)))
    columns = [span.at(column).tolist() for span, column in zip(ranges.values(), shares.T, strict=True)]
    return [dict(zip(ranges, chosen, strict=True)) for chosen in zip(*columns, strict=True)]


class Trial(NamedTuple):
    candidate: Candidate
    loss: float
    # The first candidate to reach the lowest loss so far.
    best: Candidate
    best_loss: float


def search_steps(loss_of: Callable[..., float], candidates: Iterable[Candidate]) -> Iterator[Trial]:
    """Try each candidate in turn, as keyword arguments of `loss_of`. Lower is better."""
    best, best_loss = {}, math.inf
    for candidate in candidates:
        loss = real_number(loss_of(**candidate), "loss")
        if loss < best_loss:
            best, best_loss = candidate, loss
        yield Trial(candidate, loss, best, best_loss)
    if best_loss == math.inf:
        raise InputError("validation.no_candidates")


def search(loss_of: Callable[..., float], candidates: Iterable[Candidate]) -> Trial:
    """The last trial, whose `best` and `best_loss` are the result."""
    *_, last = search_steps(loss_of, candidates)
    return last
