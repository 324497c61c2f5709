import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import PolynomialFeatures

from engine.crosses import (
    cross_parameters,
    cross_weight,
    factor_parameters,
    factorize,
    leaf_encoding,
    leaf_positions,
    path_bounds,
    with_crosses,
)
from engine.ensembles.boosting import fit_boosting
from engine.errors import InputError

X = np.random.default_rng(0).normal(size=(120, 5))


@pytest.mark.parametrize("table", [X, X[:, :1], X * [1e-8, 1, 1e8, 1, 1], X + 1e9])
def test_crosses_match_scikit_learn(table):
    peer = PolynomialFeatures(interaction_only=True, include_bias=False)
    assert np.array_equal(with_crosses(table), peer.fit_transform(table))


@pytest.mark.parametrize("k", [1, 2, 4])
def test_factors_match_scikit_learn(k):
    U, V = factorize(X, k)
    peer = TruncatedSVD(k, algorithm="arpack", random_state=0)
    assert np.allclose(U @ V.T, peer.inverse_transform(peer.fit_transform(X)))
    assert cross_weight(U[3], V[2]) == pytest.approx((U @ V.T)[3, 2])
    assert U.size + V.size == factor_parameters(*X.shape, k) and X.size == cross_parameters(*X.shape)


def test_a_table_of_zeros_has_zero_factors():
    assert not any(factor.any() for factor in factorize(np.zeros((3, 2)), 2))


def boosted(y):
    model = fit_boosting(X, y, n_rounds=4, max_depth=3)
    return model, [model.as_tree(m) for m in range(4)]


@pytest.mark.parametrize("y", [X[:, 0] * X[:, 1], np.ones(120)])
def test_a_booster_is_linear_in_its_leaves(y):
    model, trees = boosted(y)
    values = np.concatenate([tree.value[tree.leaves, 0] for tree in trees])
    codes = leaf_encoding(trees, X)
    assert np.allclose(model.initial + model.learning_rate * (codes @ values), model.predict(X))
    assert (codes.sum(axis=1) == 4).all()
    assert np.array_equal(
        leaf_positions(trees, np.tile(X, (40, 1))), np.tile(leaf_positions(trees, X), (40, 1))
    )


def test_a_leaf_holds_exactly_the_rows_within_its_bounds():
    tree = boosted(X[:, 0] * X[:, 1])[1][0]
    for leaf in tree.leaves:
        low, high = path_bounds(tree, leaf, 5)
        assert np.array_equal(((low < X) & (high >= X)).all(axis=1), tree.apply(X) == leaf)


@pytest.mark.parametrize(
    "call",
    [
        lambda: with_crosses([[1, np.nan]]),
        lambda: with_crosses(np.ones((3, 10_000))),
        lambda: factorize(X, 6),
        lambda: cross_weight([1, 2], [1]),
        lambda: leaf_positions([], X),
        lambda: leaf_positions(boosted(X[:, 4])[1], X[:, :2]),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize(
    "W", [X * [1e-9, 1, 1e9, 1, 1], X + 1e6, np.outer(np.arange(30.0), [1, 2, 0, 3]), X.T, X * 1e-170]
)
def test_factors_of_awkward_tables_match_the_truncated_svd(W):
    (U, V), (left, strengths, right) = factorize(W, 4), np.linalg.svd(W, full_matrices=False)
    error = 1e-11 * strengths[0]
    assert np.allclose(U @ V.T, left[:, :4] * strengths[:4] @ right[:4], rtol=0, atol=error)
    assert np.allclose(U.T @ U, V.T @ V, rtol=0, atol=error)
