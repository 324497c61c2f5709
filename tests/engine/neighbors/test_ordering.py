import numpy as np
import pytest

from engine.neighbors.ordering import stable_order

VALUES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "ties of both signs": lambda rng, shape: rng.integers(-3, 4, shape) * 0.1,
    "zeros and their neighbors": lambda rng, shape: rng.choice([0.0, -0.0, 5e-324, -5e-324], shape),
    "all equal but for the last bits": lambda rng, shape: -1 - rng.integers(0, 9, shape) * 2.0**-52,
    "a few equal but for the last bits": lambda rng, shape: 1e11 + rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.choice([-1, 1], shape) * np.exp(80 * rng.normal(size=shape)),
}


@pytest.mark.parametrize("n", [1, 2, 64, 255, 3000])
@pytest.mark.parametrize("kind", VALUES)
def test_equals_numpys_stable_sort(kind, n):
    values = VALUES[kind](np.random.default_rng(n), (3, n))
    np.testing.assert_array_equal(stable_order(values), values.argsort(kind="stable"))
