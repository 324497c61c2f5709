"""Dimensionality reduction: PCA, LDA and five manifold methods."""

import numpy as np

from engine.reduction.gram import Embedding, center_kernel, centered_product, fit_kernel_pca
from engine.reduction.isomap import fit_isomap, geodesic_distances, length_graph, shortest_route
from engine.reduction.lda import Lda, class_means, fisher_criterion, fisher_direction, fit_lda, within_scatter
from engine.reduction.local import Projection, fit_eigenmaps, fit_lle, fit_lpp, lle_weights, neighbors_kept
from engine.reduction.pca import (
    Pca,
    components_needed,
    covariance,
    explained_shares,
    fit_pca,
    principal_axes,
    project,
    retained_share,
)

__all__ = [
    "Embedding",
    "Lda",
    "Pca",
    "Projection",
    "center_kernel",
    "class_means",
    "components_needed",
    "covariance",
    "explained_shares",
    "fisher_criterion",
    "fisher_direction",
    "fit_eigenmaps",
    "fit_isomap",
    "fit_kernel_pca",
    "fit_lda",
    "fit_lle",
    "fit_lpp",
    "fit_pca",
    "geodesic_distances",
    "length_graph",
    "lle_weights",
    "neighbors_kept",
    "principal_axes",
    "project",
    "retained_share",
    "shortest_route",
    "warm_up",
    "within_scatter",
]


def warm_up() -> None:
    """Compile every kernel of the package."""
    X = [[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]]
    fit_pca(X)
    geodesic_distances(X, 2)
    lle_weights(X[0], X[1:])
    centered_product(np.eye(2))(np.ones(2))
