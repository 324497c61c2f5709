"""Graph cuts: the three objectives, their exact optimum on small graphs, and the spectral relaxation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from engine.arrays import Indices, Matrix, Vector
from engine.checks import encode_labels, one_of, same_length
from engine.clustering.edges import leaving, leaving_rows
from engine.clustering.graphs import Graph, as_graph, row_sums, to_dense
from engine.clustering.lanes import compressed
from engine.clustering.laplacians import find_spectrum
from engine.compiling import kernel
from engine.errors import InputError

OBJECTIVES = ("cut", "ratio_cut", "normalized_cut")
# Each further node doubles the number of splits.
MAX_EXACT_NODES = 16


@dataclass(frozen=True, eq=False)
class Split:
    """Two sides, with node 0 on side 0, and the objective's value for them."""

    labels: Indices
    value: float


@dataclass(frozen=True, eq=False)
class Relaxation:
    """The second eigenpair, which solves the relaxed problem, and the split that rounds it.

    The eigenvalue is a lower bound on the objective of every split.
    """

    eigenvalue: float
    vector: Vector
    split: Split


def _totals(codes: Indices, values: Vector) -> Vector:
    """The sum of the nodes' values in each cluster."""
    return np.asarray(np.bincount(codes, values), np.float64)


def _boundaries(W: Graph, codes: Indices) -> Vector:
    """cut(A, Ā) = Σ wᵢⱼ over i in A and j outside it, for each cluster A."""
    return _totals(codes, leaving_rows(compressed(W), codes) if sparse.issparse(W) else leaving(W, codes))


def _per(boundary: Vector, measure: Vector) -> Vector:
    """A set with no edges at all has no volume, and costs nothing."""
    return boundary / np.where(measure > 0, measure, 1)


def _node_weights(W: Graph, objective: str) -> Vector:
    """What each node adds to the measure of its side: 1 to |A|, or its degree to vol(A)."""
    return np.ones(W.shape[0]) if objective == "ratio_cut" else row_sums(W)


def _balanced_cut(W: Graph, codes: Indices, objective: str) -> float:
    return float(_per(_boundaries(W, codes), _totals(codes, _node_weights(W, objective))).sum())


def _partition(W: Any, labels: ArrayLike) -> tuple[Graph, Indices]:
    W, (_, codes) = as_graph(W), encode_labels(labels, "labels")
    same_length(W=range(W.shape[0]), labels=codes)
    return W, codes


def boundaries(W: Any, labels: ArrayLike) -> Vector:
    """cut(A, Ā) for each cluster A, in the sorted order of the labels."""
    return _boundaries(*_partition(W, labels))


def volumes(W: Any, labels: ArrayLike) -> Vector:
    """vol(A) = Σ dᵢ over i in A, for each cluster in the sorted order of the labels."""
    W, codes = _partition(W, labels)
    return _totals(codes, row_sums(W))


def cut(W: Any, labels: ArrayLike) -> float:
    """The total weight of the edges between clusters, each counted once."""
    return float(boundaries(W, labels).sum() / 2)


def ratio_cut(W: Any, labels: ArrayLike) -> float:
    """RatioCut = Σ_A cut(A, Ā) / |A|, with no factor ½."""
    return _balanced_cut(*_partition(W, labels), "ratio_cut")


def normalized_cut(W: Any, labels: ArrayLike) -> float:
    """Ncut = Σ_A cut(A, Ā) / vol(A), with no factor ½."""
    return _balanced_cut(*_partition(W, labels), "normalized_cut")


def partition_vector(labels: ArrayLike) -> Vector:
    """f = √(b/a) on the side of the lower label, of size a, and −√(a/b) on the other, of size b.

    Then f ⊥ 1, ‖f‖ = √n and fᵀLf = n·RatioCut.
    """
    classes, side = encode_labels(labels, "labels")
    if len(classes) != 2:
        raise InputError("clustering.two_sides", found=len(classes))
    a, b = np.bincount(side)
    return np.where(side == 0, np.sqrt(b / a), -np.sqrt(a / b))


def _splittable(W: Any) -> Graph:
    W = as_graph(W)
    if W.shape[0] < 2:
        raise InputError("clustering.one_node")
    return W


@kernel
def _subset_sums(values: Vector) -> Vector:
    """Entry s sums the values that the bits of s name. Read backwards, the entries sum all the others."""
    sums = np.zeros(1 << len(values))
    for bit, value in enumerate(values):
        for s in range(1 << bit):
            sums[(1 << bit) + s] = sums[s] + value
    return sums


@kernel
def _subset_cuts(W: Matrix) -> Vector:
    """Entry s is the cut of the nodes that the bits of s name. Each node in turn joins either side."""
    cuts = np.zeros(1 << len(W))
    for node in range(len(W)):
        toward = _subset_sums(W[node, :node])
        for s in range(len(toward)):
            cuts[len(toward) + s] = cuts[s] + toward[len(toward) - 1 - s]
            cuts[s] += toward[s]
    return cuts


def exact_split(W: Any, objective: str) -> Split:
    """The best of all 2ⁿ⁻¹ − 1 ways to split a small graph in two, by one of `OBJECTIVES`."""
    W = _splittable(W)
    n = W.shape[0]
    if n > MAX_EXACT_NODES:
        raise InputError("clustering.too_many_splits", n=n, limit=MAX_EXACT_NODES)
    # The bits of each even number name the nodes on side 1.
    splits = slice(2, None, 2)
    values = _subset_cuts(to_dense(W))[splits]
    if one_of(objective, "objective", OBJECTIVES) != "cut":
        measures = _subset_sums(_node_weights(W, objective))
        values = _per(values, measures[splits]) + _per(values, measures[::-1][splits])
    best = (values <= values.min() * (1 + 1e-12)).argmax()
    return Split(2 * (best + 1) >> np.arange(n) & 1, float(values[best]))


def relaxed_split(W: Any, objective: str) -> Relaxation:
    """Split by the sign of the second eigenvector: of L for "ratio_cut", of L_rw for "normalized_cut".

    A node whose entry is zero goes with the negative ones.
    """
    W = _splittable(W)
    plain = one_of(objective, "objective", OBJECTIVES[1:]) == "ratio_cut"
    spectrum = find_spectrum(W, "plain" if plain else "random_walk", 2)
    f = spectrum.vectors[:, 1]
    side = f > 1e-9 * f.max()
    if spectrum.n_components > 1:
        # Eigenvalue 0 repeats. Of its eigenvectors, take one at right angles to the constant.
        d = row_sums(W)
        weights = np.ones(len(f)) if plain else np.where(d > 0, d, 1)
        f = np.where(side, -weights[~side].sum(), weights[side].sum())
        f = f / np.abs(f).max()
        f = f * np.sign(f[0]) / np.sqrt(weights @ f**2)
    labels = (side != side[0]).astype(np.int64)
    return Relaxation(float(spectrum.values[1]), f, Split(labels, _balanced_cut(W, labels, objective)))
