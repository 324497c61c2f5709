"""Ensembles: bagging, random forests, boosting, voting and stacking."""

from engine.ensembles import adaboost, bagging, boosting, decomposition, forest
from engine.ensembles.adaboost import fit_adaboost
from engine.ensembles.boosting import fit_boosting
from engine.ensembles.forest import fit_forest

__all__ = ["fit_adaboost", "fit_boosting", "fit_forest", "warm_up"]


def warm_up() -> None:
    # Stacking draws on many other families, which the rest of this package does not need to load.
    from engine.ensembles import stacking

    for part in (forest, adaboost, bagging, boosting, decomposition, stacking):
        part.warm_up()
