"""Linear models: least squares, ridge, lasso, logistic regression and support vector machines."""

from engine.linear.descent import DescentState, gradient_step
from engine.linear.lasso import (
    LassoFit,
    fit_lasso,
    lasso_objective,
    lasso_path,
    lasso_steps,
    proximal_step,
    soft_threshold,
    zeroing_penalty,
)
from engine.linear.least_squares import (
    LeastSquaresFit,
    fit_least_squares,
    largest_stable_rate,
    least_squares_steps,
    normal_equations,
    residuals,
    rss_surface,
    slope_and_intercept,
    squared_loss,
    squared_loss_gradient,
    with_ones,
)
from engine.linear.log_odds import (
    log_loss,
    log_odds,
    logistic_gradient,
    logistic_loss,
    odds,
    odds_ratio,
    sigmoid,
)
from engine.linear.logistic import LogisticFit, fit_logistic
from engine.linear.logistic_descent import logistic_steps
from engine.linear.model import LinearModel, Path, linear_score
from engine.linear.polynomial import (
    PolynomialFit,
    fit_polynomial,
    polynomial_features,
    polynomial_powers,
    polynomial_terms,
)
from engine.linear.ridge import fit_ridge, ridge_objective, ridge_path, ridge_shrinkage, ridge_weight
from engine.linear.similarity import Kernel
from engine.linear.smo import warm_up_shrinking
from engine.linear.svm import (
    SvmFit,
    fit_svm,
    hinge_loss,
    kernel_decision,
    margin_width,
    svm_objective,
    svm_steps,
    widest_street,
)

__all__ = [
    "DescentState",
    "Kernel",
    "LassoFit",
    "LeastSquaresFit",
    "LinearModel",
    "LogisticFit",
    "Path",
    "PolynomialFit",
    "SvmFit",
    "fit_lasso",
    "fit_least_squares",
    "fit_logistic",
    "fit_polynomial",
    "fit_ridge",
    "fit_svm",
    "gradient_step",
    "hinge_loss",
    "kernel_decision",
    "largest_stable_rate",
    "lasso_objective",
    "lasso_path",
    "lasso_steps",
    "least_squares_steps",
    "linear_score",
    "log_loss",
    "log_odds",
    "logistic_gradient",
    "logistic_loss",
    "logistic_steps",
    "margin_width",
    "normal_equations",
    "odds",
    "odds_ratio",
    "polynomial_features",
    "polynomial_powers",
    "polynomial_terms",
    "proximal_step",
    "residuals",
    "ridge_objective",
    "ridge_path",
    "ridge_shrinkage",
    "ridge_weight",
    "rss_surface",
    "sigmoid",
    "slope_and_intercept",
    "soft_threshold",
    "squared_loss",
    "squared_loss_gradient",
    "svm_objective",
    "svm_steps",
    "warm_up",
    "widest_street",
    "with_ones",
    "zeroing_penalty",
]


def warm_up() -> None:
    X, y = [[0.0], [1.0], [2.0]], [0, 1, 1]
    fit_ridge(X, y)
    fit_lasso(X, y, 0.1)
    rss_surface(X, y, [0], [0])
    fit_logistic(X, y, 1.0)
    soft_threshold(1, 1)
    proximal_step(1, 1, 1, 1)
    list(lasso_steps(X, y, 0.1, max_steps=1))
    list(logistic_steps(X, y, 0.1, max_steps=1))
    fit_svm(X, y, kernel="rbf").predict(X)
    warm_up_shrinking()
    Kernel()(1, 1)
