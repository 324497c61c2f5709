"""Encoding one column of text categories, beside scikit-learn."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder

from benchmarks.workload import Race, Workload
from engine.encoding import binary, bits_needed, code_distances, hashed, one_hot, ordinal, target_codes

BUCKETS = 2**20


def race(name: str, n: int, m: int) -> Race:
    rng = np.random.default_rng(0)
    values = np.array([f"city {i}" for i in range(m)], dtype=object)[rng.permutation(np.arange(n) % m)]
    column, y, samples = values[:, None], rng.normal(size=n), values[:, None].tolist()
    powers = np.arange(bits_needed(m))[::-1]
    ours, peer, agree = {
        "Ordinal": (
            lambda: ordinal(values)[1],
            lambda: OrdinalEncoder().fit_transform(column)[:, 0],
            np.array_equal,
        ),
        "One-hot": (
            lambda: one_hot(values).indices,
            lambda: OneHotEncoder().fit_transform(column).indices,
            np.array_equal,
        ),
        # scikit-learn has no binary encoder, so its ids are split into bits with NumPy.
        "Binary": (
            lambda: binary(values),
            lambda: (OrdinalEncoder(dtype=np.int64).fit_transform(column) + 1) >> powers & 1,
            np.array_equal,
        ),
        # The hash functions differ, so only the numbers of buckets in use can agree.
        "Hashing": (
            lambda: hashed(values, BUCKETS).indices,
            lambda: FeatureHasher(BUCKETS, input_type="string").transform(samples).indices,
            lambda a, b: abs(len(set(a)) - len(set(b))) <= m / 100,
        ),
        "Target": (
            lambda: target_codes(values, y, 10)[1],
            lambda: TargetEncoder(smooth=10.0, target_type="continuous").fit(column, y).encodings_[0],
            np.allclose,
        ),
    }[name]
    return Race(ours, {"scikit-learn": peer}, agree)


def ordered(n: int, m: int) -> Race:
    order = [f"size {i}" for i in range(m)]
    values = np.array(order, dtype=object)[np.random.default_rng(0).integers(m, size=n)]
    peers = {"scikit-learn": lambda: OrdinalEncoder(categories=[order]).fit_transform(values[:, None])[:, 0]}
    return Race(lambda: ordinal(values, order)[1], peers, np.array_equal)


def distances(m: int) -> Race:
    codes = binary(range(m))
    return Race(lambda: code_distances(codes), {"SciPy": lambda: cdist(codes, codes)}, np.allclose)


SIZES = (1_000, 10), (100_000, 1_000)
WORKLOADS = [
    *(
        Workload(f"{name} encoding, {n:,} rows of {m:,} categories", 2, partial(race, name, n, m))
        for name in ("Ordinal", "One-hot", "Binary", "Hashing", "Target")
        for n, m in SIZES
    ),
    *(
        Workload(
            f"Ordinal encoding in a given order, {n:,} rows of {m:,} categories", 2, partial(ordered, n, m)
        )
        for n, m in SIZES
    ),
    *(Workload(f"Distances between {m:,} binary codes", 2, partial(distances, m)) for m in (10, 1_000)),
]
