"""Ways to part rows 0 … n − 1 into some to train on and some to score on.

`seed` is a whole number or a NumPy generator. Where it may be None, the rows keep their order.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices
from engine.checks import encode_labels, real_number, whole_number
from engine.compiling import kernel
from engine.errors import InputError

Seed: TypeAlias = int | np.random.Generator

# Short splits are made many at a time, with up to this many row numbers in all.
BATCH_CELLS = 2**16
# A stretch of this many rows with none held out is listed at one go.
STRETCH = 256


class Split(NamedTuple):
    train: Indices
    test: Indices


@dataclass(frozen=True, eq=False)
class Folds:
    """Iterating gives k splits, each of which holds out one fold. It can be iterated again."""

    # The fold of each row, from 0 to k − 1.
    fold: Indices
    k: int

    def __len__(self) -> int:
        return self.k

    def __iter__(self) -> Iterator[Split]:
        sizes, batch = np.bincount(self.fold, minlength=self.k), max(1, BATCH_CELLS // len(self.fold))
        for first in range(0, self.k, batch):
            cuts = len(self.fold) - sizes[first : first + batch]
            lists = np.empty((len(cuts), len(self.fold)), np.int64)
            _part(self.fold, first, cuts, lists)
            for rows, cut in zip(lists, cuts.tolist(), strict=True):
                yield Split(rows[:cut], rows[cut:])


@kernel(_nrt=False)
def _part(fold: Indices, first: int, cuts: Indices, lists: Indices) -> None:
    """For each fold from `first` on, list the rows outside it, and from its cut on those inside."""
    for i in range(len(lists)):
        rows, train, test = lists[i], 0, cuts[i]
        for start in range(0, len(fold), STRETCH):
            stretch, inside = fold[start : start + STRETCH], 0
            for j in range(len(stretch)):
                inside += stretch[j] == first + i
            if inside:
                for j in range(len(stretch)):
                    held = stretch[j] == first + i
                    rows[np.uint64(test if held else train)] = start + j
                    train, test = train + 1 - held, test + held
            else:
                for j in range(len(stretch)):
                    rows[np.uint64(train + j)] = start + j
                train += len(stretch)


def generator(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(whole_number(seed, "seed", 0))


def fold_sizes(n: int, k: int) -> Indices:
    """⌊n/k⌋ rows in each fold, and one more in the first n mod k of them."""
    n, k = whole_number(n, "n", 2), whole_number(k, "k", 2)
    if k > n:
        raise InputError("validation.many_folds", k=k, n=n)
    return n // k + (np.arange(k) < n % k)


def k_fold(n: int, k: int, seed: Seed | None = None) -> Folds:
    """k folds of nearly equal size: `for train, test in k_fold(len(X), 5, seed=0)`."""
    sizes = fold_sizes(n, k)
    fold = np.arange(k).repeat(sizes)
    if seed is not None:
        generator(seed).shuffle(fold)
    return Folds(fold, len(sizes))


def stratified_k_fold(y: ArrayLike, k: int, seed: Seed | None = None) -> Folds:
    """Deal the rows out like cards, class after class, so that each fold has the same mix to within a row."""
    classes, codes = encode_labels(y)
    n, k = len(codes), len(fold_sizes(len(codes), k))
    rows = np.arange(n) if seed is None else generator(seed).permutation(n)
    # NumPy sorts small integers by radix, in linear time.
    by_class = rows[codes.astype(np.min_scalar_type(len(classes)))[rows].argsort(kind="stable")]
    fold = np.empty(n, np.int64)
    fold[by_class] = np.tile(np.arange(k), n // k + 1)[:n]
    return Folds(fold, k)


def leave_one_out(n: int) -> Folds:
    """n folds of one row each."""
    return k_fold(n, n)


def hold_out(n: int, share: float, seed: Seed = 0) -> Split:
    """Hold out ⌈share · n⌉ random rows."""
    n = whole_number(n, "n", 2)
    # Rounding first keeps 0.07 × 100 = 7.000000000000001 from becoming 8.
    size = math.ceil(round(real_number(share, "share", 0, 1) * n, 8))
    if not 0 < size < n:
        raise InputError("validation.empty_part", share=share, n=n)
    held = np.zeros(n, bool)
    held[generator(seed).choice(n, size, replace=False, shuffle=False)] = True
    return Split((~held).nonzero()[0], held.nonzero()[0])


def bootstrap(n: int, seed: Seed = 0) -> Split:
    """Train on n rows drawn with replacement, and hold out those never drawn: about 36.8% of them."""
    n, rng = whole_number(n, "n", 2), generator(seed)
    while True:
        drawn = rng.integers(0, n, n)
        missed = np.ones(n, bool)
        missed[drawn] = False
        # A draw from a tiny table may take every row, which leaves nothing to score.
        if missed.any():
            return Split(drawn, missed.nonzero()[0])
