"""K-means and its variants, choosing K, graph Laplacians, graph cuts and spectral clustering."""

import numpy as np

from engine.clustering.choosing import (
    GapStatistic,
    Silhouette,
    elbow,
    gap,
    gap_error,
    gap_rule,
    gap_statistic,
    kmeans_path,
    silhouette,
    silhouette_value,
)
from engine.clustering.cuts import (
    MAX_EXACT_NODES,
    OBJECTIVES,
    Relaxation,
    Split,
    boundaries,
    cut,
    exact_split,
    normalized_cut,
    partition_vector,
    ratio_cut,
    relaxed_split,
    volumes,
)
from engine.clustering.graphs import (
    Graph,
    components,
    degrees,
    epsilon_graph,
    gaussian_affinity,
    gaussian_graph,
    gaussian_kernel,
    knn_graph,
    nearest_others,
    to_dense,
)
from engine.clustering.inverses import factored_inverse, polynomial_inverse, product
from engine.clustering.kernel_kmeans import KernelKMeans, fit_kernel_kmeans, kernel_distances, kernel_lloyd
from engine.clustering.kmeans import KMeans, fit_kmeans, kmeans_loss, lloyd, squared_distances
from engine.clustering.lanes import LANES
from engine.clustering.laplacians import KINDS, Spectrum, laplacian, quadratic_form, spectrum
from engine.clustering.seeding import (
    SEEDINGS,
    Seeding,
    best_kmeans,
    plus_plus,
    restart_losses,
    seeding_probabilities,
    starting_centers,
)
from engine.clustering.spectral import Spectral, cluster_graph, eigengap, fit_spectral, normalize_rows
from engine.clustering.splitting import (
    Isodata,
    IsodataRules,
    fit_isodata,
    isodata,
    merged_center,
    split_centers,
)

__all__ = [
    "KINDS",
    "MAX_EXACT_NODES",
    "OBJECTIVES",
    "SEEDINGS",
    "GapStatistic",
    "Graph",
    "Isodata",
    "IsodataRules",
    "KMeans",
    "KernelKMeans",
    "Relaxation",
    "Seeding",
    "Silhouette",
    "Spectral",
    "Spectrum",
    "Split",
    "best_kmeans",
    "boundaries",
    "cluster_graph",
    "components",
    "cut",
    "degrees",
    "eigengap",
    "elbow",
    "epsilon_graph",
    "exact_split",
    "fit_isodata",
    "fit_kernel_kmeans",
    "fit_kmeans",
    "fit_spectral",
    "gap",
    "gap_error",
    "gap_rule",
    "gap_statistic",
    "gaussian_affinity",
    "gaussian_graph",
    "gaussian_kernel",
    "isodata",
    "kernel_distances",
    "kernel_lloyd",
    "kmeans_loss",
    "kmeans_path",
    "knn_graph",
    "laplacian",
    "lloyd",
    "merged_center",
    "nearest_others",
    "normalize_rows",
    "normalized_cut",
    "partition_vector",
    "plus_plus",
    "quadratic_form",
    "ratio_cut",
    "relaxed_split",
    "restart_losses",
    "seeding_probabilities",
    "silhouette",
    "silhouette_value",
    "spectrum",
    "split_centers",
    "squared_distances",
    "starting_centers",
    "to_dense",
    "volumes",
    "warm_up",
]


def warm_up() -> None:
    """Compile every kernel, those for large graphs included."""
    X = np.array([[0.0, 0.0], [0.0, 1.0], [3.0, 0.0], [3.0, 1.0]])
    silhouette(X, fit_isodata(X, X[:1], IsodataRules(1.0, 0.0)).labels)
    kmeans_loss(X, X[:2], fit_kmeans(X, X[:2]).predict(X))
    fit_spectral(X, 2, sigma=1.0)
    W = knn_graph(X, 2)
    for graph in (W, to_dense(W)):
        relaxed_split(graph, "ratio_cut")
    quadratic_form(W, X[:, 0])
    normalize_rows(X)
    exact_split(W, "ratio_cut")
    L = laplacian(W, "symmetric")
    product(to_dense(L))(np.ones((len(X), LANES)))
    product(L)(factored_inverse(L)(polynomial_inverse(L, 0.0)(np.ones((len(X), LANES)))))
