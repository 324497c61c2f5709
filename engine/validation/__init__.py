"""Estimating how a model does on new data, and searching for its hyperparameters."""

from engine.validation.estimates import NearestNeighborRule
from engine.validation.scoring import cross_validate, mean_and_sd
from engine.validation.searching import (
    Range,
    Trial,
    grid_candidates,
    grid_fits,
    hit_chance,
    random_candidates,
    search,
    search_steps,
    trials_bound,
    trials_needed,
)
from engine.validation.splitters import (
    Folds,
    Split,
    bootstrap,
    fold_sizes,
    hold_out,
    k_fold,
    leave_one_out,
    stratified_k_fold,
)
from engine.validation.surface import Surface, validation_surface

__all__ = [
    "Folds",
    "NearestNeighborRule",
    "Range",
    "Split",
    "Surface",
    "Trial",
    "bootstrap",
    "cross_validate",
    "fold_sizes",
    "grid_candidates",
    "grid_fits",
    "hit_chance",
    "hold_out",
    "k_fold",
    "leave_one_out",
    "mean_and_sd",
    "random_candidates",
    "search",
    "search_steps",
    "stratified_k_fold",
    "trials_bound",
    "trials_needed",
    "validation_surface",
    "warm_up",
]


def warm_up() -> None:
    NearestNeighborRule([0, 1], [0, 1]).estimates(2)
    list(k_fold(2, 2))
