"""Choosing features: filters score each one alone, and wrappers score subsets with a model."""

from engine.selection.filters import correlations, pearson


def warm_up() -> None:
    correlations([0, 1], [0, 1])
    pearson([0, 1], [0, 1])
