"""One histogram booster behind GBDT and XGBoost. Start reading at `rounds.add_rounds`."""

import numpy as np

from engine.ensembles.boosting.curves import GainCurve, gain_curve
from engine.ensembles.boosting.formulas import (
    leaf_weight,
    missing_gains,
    missing_goes_left,
    node_score,
    split_gain,
)
from engine.ensembles.boosting.leaves import leaf_value
from engine.ensembles.boosting.losses import (
    LOSSES,
    derivatives,
    initial_score,
    mean_loss,
    pseudo_residuals,
    sigmoid,
)
from engine.ensembles.boosting.model import POINTS_TO_PAINT, Booster
from engine.ensembles.boosting.rounds import Round, boost, fit_boosting

__all__ = [
    "LOSSES",
    "Booster",
    "GainCurve",
    "Round",
    "boost",
    "derivatives",
    "fit_boosting",
    "gain_curve",
    "initial_score",
    "leaf_value",
    "leaf_weight",
    "mean_loss",
    "missing_gains",
    "missing_goes_left",
    "node_score",
    "pseudo_residuals",
    "sigmoid",
    "split_gain",
    "warm_up",
]


def warm_up() -> None:
    """Compile every kernel of the package."""
    X = np.eye(2)
    model = fit_boosting(X, [0, 1], "logistic", n_rounds=1, second_order=False, row_share=0.5)
    model.predict(X)
    model.predict(np.zeros((POINTS_TO_PAINT, 2)))
    gain_curve([0], [0], [1])
    list(model.staged_grid([0], [0]))
