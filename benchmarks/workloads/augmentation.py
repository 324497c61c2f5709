"""SMOTE beside the same steps on scikit-learn, and changed pictures beside SciPy's."""

from functools import partial

import numpy as np
from scipy import ndimage
from sklearn.metrics import recall_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import StandardScaler

from benchmarks.workload import Race, Workload
from engine.arrays import Matrix
from engine.augmentation.changes import amounts, changed_pictures
from engine.augmentation.oversampling import STAGES, VOTERS, oversampling_stages
from engine.augmentation.pictures import draw_picture
from engine.augmentation.smote import smote
from engine.validation import stratified_k_fold

STRENGTH, GREY = 0.5, 128


def peer_smote(X: Matrix, count: int) -> Matrix:
    rng, neighbors = np.random.default_rng(0), NearestNeighbors(n_neighbors=6).fit(X).kneighbors(X)[1]
    origins = rng.permutation(len(X))[np.arange(count) % len(X)]
    partners = neighbors[origins, rng.integers(1, 6, count)]
    return X[origins] + rng.random((count, 1)) * (X[partners] - X[origins])


def new_rows(n: int, d: int, count: int) -> Race:
    X = np.random.default_rng(1).normal(size=(n, d))
    return Race(lambda: smote(X, count).points, {"scikit-learn": lambda: peer_smote(X, count)}, np.allclose)


def stages(n: int, d: int) -> Race:
    """The recall of a class of one row in 15, as SMOTE brings it level."""
    y = (np.arange(n) % 15 == 0).astype(int)
    X = np.random.default_rng(1).normal(y[:, None] * 2 / np.sqrt(d), 1, (n, d))
    train, test = next(iter(stratified_k_fold(y, 2, 0)))

    def peer() -> list[float]:
        Z, lacking = StandardScaler().fit(X[train]).transform(X), len(train) - 2 * y[train].sum()
        rows = np.vstack([Z[train], peer_smote(Z[train[y[train] == 1]], lacking)])
        labels, model = np.append(y[train], np.ones(lacking, int)), KNeighborsClassifier(VOTERS)
        sizes = len(train) + np.rint(lacking * np.linspace(0, 1, STAGES) ** 2).astype(int)
        return [recall_score(y[test], model.fit(rows[:m], labels[:m]).predict(Z[test])) for m in sizes]

    return Race(
        lambda: [stage.outcomes.recall for stage in oversampling_stages(X, y)],
        {"scikit-learn": peer},
        np.allclose,
    )


def peer_pictures(pixels: np.ndarray) -> dict[str, np.ndarray]:
    """The nine changes, from the same random draws. SciPy is fastest on one channel at a time."""
    by, rng, size = amounts(STRENGTH), np.random.default_rng(0), np.array(pixels.shape[1::-1])
    turn, *slide = rng.choice([-1, 1], 3)
    corner = rng.random(2) * (1 - by["crop"]) * size + (by["crop"] - 1) / 2
    alphas, values = by["color"] * rng.standard_normal(3), pixels.astype(np.float32)
    eigenvalues, eigenvectors = np.linalg.eigh(np.cov(channels := pixels.reshape(-1, 3).T.copy()))
    grey = float(channels.mean(axis=1) @ [0.299, 0.587, 0.114])
    blur = ndimage.correlate(values, np.array([[1, 1, 1], [1, 5, 1], [1, 1, 1]]) / 13, axes=(0, 1))
    moves = {
        "rotate": partial(ndimage.rotate, angle=turn * by["rotate"], reshape=False, order=1, cval=GREY),
        "shift": partial(ndimage.shift, shift=np.rint(by["shift"] * size * slide)[::-1], order=0, cval=GREY),
        "crop": partial(ndimage.affine_transform, matrix=[by["crop"]] * 2, offset=corner[::-1], order=1),
    }
    tones = {
        "noise": values + 255 * by["noise"] * rng.standard_normal(pixels.shape, np.float32),
        "color": values + (eigenvectors @ (eigenvalues * alphas) / 255).astype(np.float32),
        "brightness": by["brightness"] * values,
        "contrast": grey + by["contrast"] * (values - grey),
        "sharpness": blur + by["sharpness"] * (values - blur),
    }
    return {
        "flip": pixels[:, ::-1].copy(),
        **{name: np.dstack([move(pixels[..., c]) for c in range(3)]) for name, move in moves.items()},
        **{name: np.rint(tone.clip(0, 255)).astype(np.uint8) for name, tone in tones.items()},
    }


def pictures(side: int) -> Race:
    picture = draw_picture("house").resize((side, side))
    pixels = np.asarray(picture)

    def agree(ours: dict, theirs: dict) -> bool:
        """The two round differently and treat the border differently: under one level of 255 on average."""
        return all(np.abs(np.asarray(ours[name], float) - theirs[name]).mean() < 1 for name in ours)

    return Race(lambda: changed_pictures(picture, STRENGTH), {"SciPy": lambda: peer_pictures(pixels)}, agree)


WORKLOADS = [
    *(
        Workload(f"SMOTE, {count:,} rows from {n:,}×{d}", 2, partial(new_rows, n, d, count))
        for n, d, count in [(100, 2, 900), (5_000, 20, 50_000)]
    ),
    *(
        Workload(f"Oversampling in {STAGES} stages, {n:,}×{d}", 2, partial(stages, n, d))
        for n, d in [(600, 2), (10_000, 20)]
    ),
    *(Workload(f"Nine changes of a picture, {n:,}×{n:,}", 2, partial(pictures, n)) for n in (128, 1024)),
]
