"""Decision trees: CART, ID3 and C4.5, the scores of their splits, and pruning."""

import numpy as np

from engine.trees.cart import Cart, fit_cart
from engine.trees.multiway import MultiwayTree, fit_multiway, sapling
from engine.trees.pruning import cost_complexity_path, pre_prune, reduced_error_prune
from engine.trees.table import feature_score, gain_ratio, information_gain, read_columns
from engine.trees.thresholds import category_splits, impurity_curve

__all__ = [
    "Cart",
    "MultiwayTree",
    "category_splits",
    "cost_complexity_path",
    "feature_score",
    "fit_cart",
    "fit_multiway",
    "gain_ratio",
    "impurity_curve",
    "information_gain",
    "pre_prune",
    "read_columns",
    "reduced_error_prune",
    "sapling",
    "warm_up",
]


def warm_up() -> None:
    x, y = [0.0, 1.0], [0, 1]
    cost_complexity_path(fit_cart(x, y), x, y).subtree(0)
    numbers = fit_cart(x, y, "squared_error")
    reduced_error_prune(numbers, x, y)
    numbers.boxes()
    _ = numbers.importances
    impurity_curve(x, y)
    fit_multiway(np.array(y), y)
    fit_multiway([["a", 0.0], ["b", 1.0]], y)
