import numpy as np
import pytest

from engine.groups import Groups
from engine.monomials import with_products
from engine.products import solve_in_place


def noise(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape)


def test_elimination_solves_or_says_that_it_cannot():
    A, b = noise(30, 20), noise(20)
    w = b.copy()
    assert solve_in_place(A.T @ A, w, 0.0) and np.allclose(A.T @ A @ w, b)
    assert not solve_in_place(np.ones((2, 2)), np.ones(2), 0.0)


@pytest.mark.parametrize(("n", "d"), [(3, 1), (8, 2), (264, 5), (265, 13), (70_001, 10)])
def test_scatter_of_groups_far_from_the_origin(n, d):
    X, codes, beside = np.round(8 * noise(n, d)), np.arange(n) % 3, noise(n, 2)
    means = np.array([X[codes == k].mean(axis=0) for k in range(3)])
    both = np.hstack([X - means[codes], beside])
    scatter = Groups(X + 1e12, codes, 3).scatter(beside)
    assert np.allclose(scatter, both.T @ both, rtol=1e-10) and np.array_equal(scatter, scatter.T)


def test_products_of_a_table_that_threads_share():
    X = noise(100_001, 2)
    a, b = X.T
    assert np.array_equal(with_products(X, [(0, 1), (0, 1, 1)]).T, [a, b, a * b, a * b * b])
