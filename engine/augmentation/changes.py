"""Changes to an RGB picture. Each keeps its size, and at strength 0 all but the mirror leave it as it is."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageEnhance, ImageOps

from engine.arrays import Matrix, Vector
from engine.checks import real_number


def color_shift(pixels: Matrix, alphas: ArrayLike) -> Vector:
    """Σ αᵢ λᵢ pᵢ, where pᵢ and λᵢ are the eigenvectors and eigenvalues of the RGB covariance."""
    channels = np.ascontiguousarray(pixels.T)
    eigenvalues, eigenvectors = np.linalg.eigh(np.cov(channels, ddof=min(1, len(pixels) - 1)))
    return eigenvectors @ (eigenvalues * np.asarray(alphas))


def _levels(shares: ArrayLike) -> NDArray[np.uint8]:
    return np.rint(255 * np.clip(shares, 0, 1)).astype(np.uint8)


def amounts(strength: float) -> dict[str, float]:
    """What a strength from 0 to 1 means for each change: degrees, a share, an SD or a factor."""
    s = real_number(strength, "strength", 0, 1)
    return {
        "rotate": 45 * s,
        "shift": 0.3 * s,
        "crop": 1 - 0.4 * s,
        "noise": 0.25 * s,
        "color": 1.5 * s,
        "brightness": 1 - 0.8 * s,
        "contrast": 1 + 2 * s,
        "sharpness": 1 + 10 * s,
    }


def changed_pictures(picture: Image.Image, strength: float, seed: int = 0) -> dict[str, Image.Image]:
    """One copy per change. The seed decides directions, the crop's place, the noise and the color shift."""
    by, rng = amounts(strength), np.random.default_rng(seed)
    values = np.asarray(picture) / np.float32(255)
    size, smooth = np.array(picture.size), Image.Resampling.BILINEAR
    turn, *slide = rng.choice([-1, 1], 3)
    corner = rng.random(2) * (1 - by["crop"]) * size
    window = np.concatenate([corner, np.minimum(corner + by["crop"] * size, size)])
    dx, dy = np.rint(by["shift"] * size * slide).tolist()
    tint = color_shift(values.reshape(-1, 3), by["color"] * rng.standard_normal(3))
    return {
        "flip": ImageOps.mirror(picture),
        "rotate": picture.rotate(turn * by["rotate"], smooth, fillcolor="gray"),
        "shift": picture.rotate(0, translate=(dx, dy), fillcolor="gray"),
        "crop": picture.resize(picture.size, smooth, tuple(window)),
        "noise": Image.fromarray(
            _levels(values + by["noise"] * rng.standard_normal(values.shape, np.float32))
        ),
        "color": picture.point(_levels(np.arange(256) / 255 + tint[:, None]).ravel().tolist()),
        "brightness": ImageEnhance.Brightness(picture).enhance(by["brightness"]),
        "contrast": ImageEnhance.Contrast(picture).enhance(by["contrast"]),
        "sharpness": ImageEnhance.Sharpness(picture).enhance(by["sharpness"]),
    }
