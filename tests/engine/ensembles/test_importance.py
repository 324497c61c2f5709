import numpy as np

from engine.data.points import cloud
from engine.ensembles.importance import impurity_removed
from engine.impurity import gini, weighted_impurity
from engine.trees import fit_cart


def test_the_formula_gives_what_the_grower_adds_up():
    model = fit_cart(*cloud("moons", 100, 0.6))
    tree = model.tree
    t = np.flatnonzero(tree.left >= 0)
    after = weighted_impurity(tree.value[tree.left[t, None] + [0, 1]], gini)
    removed = impurity_removed(tree.feature[t], tree.weight[t], gini(tree.value[t]), after, 2)
    np.testing.assert_allclose(removed.sum(), tree.gain.sum())
    np.testing.assert_allclose(removed / removed.sum(), model.importances)


def test_a_tree_that_never_splits_finds_nothing_important():
    assert fit_cart([[0, 1], [1, 0]], [1, 1]).importances.tolist() == [0, 0]
