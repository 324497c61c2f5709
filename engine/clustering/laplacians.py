"""The three graph Laplacians and their spectra."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike
from scipy import sparse

from engine.arrays import Indices, Matrix, Vector
from engine.checks import as_vector, one_of, same_length, whole_number
from engine.clustering.edges import SHARD_CELLS, as_csr, squared_gaps
from engine.clustering.eigen import smallest_eigenpairs
from engine.clustering.graphs import Graph, as_graph, find_components, row_sums
from engine.clustering.lanes import Compressed, compressed
from engine.compiling import kernel
from engine.pool import shards, spread

KINDS = ("plain", "symmetric", "random_walk")
# An entry of a unit eigenvector below this may be nothing but the solver's error.
NOISE = 1e-6


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The smallest eigenvalues, ascending, and their eigenvectors as columns (n, count).

    Eigenvalue 0 comes exactly, once per connected component, the largest component first; its vector is
    zero outside that component. Vectors have unit length, except that uᵀDu = 1 for the random walk.
    The first entry that is clearly not zero is positive.
    """

    values: Vector
    vectors: Matrix
    # The connected component of each node.
    components: Indices

    @property
    def n_components(self) -> int:
        return int(self.components.max()) + 1

    @property
    def isolated(self) -> list[int]:
        """The nodes with no neighbor."""
        return np.flatnonzero(np.bincount(self.components)[self.components] == 1).tolist()


def laplacian(W: Any, kind: str = "plain") -> Graph:
    """L = D − W ("plain"), D^(−½) L D^(−½) ("symmetric") or D⁻¹L ("random_walk"); sparse if W is.

    An isolated node has a row of zeros in all three, so eigenvalue 0 still counts the components.
    """
    W = as_graph(W)
    return _laplacian(W, row_sums(W), one_of(kind, "kind", KINDS))


def _laplacian(W: Graph, d: Vector, kind: str) -> Graph:
    ones, divisor = np.ones(len(d)), np.where(d > 0, d, 1)
    left, right = {"plain": (ones, ones), "symmetric": (divisor**0.5,) * 2, "random_walk": (divisor, ones)}[
        kind
    ]
    diagonal = d if kind == "plain" else d / divisor
    if sparse.issparse(W):
        return as_csr(subtract_scaled_rows(diagonal, compressed(W), left, right))
    L = np.empty(W.shape)
    spread(partial(subtract_scaled, diagonal, W, left, right, L), shards(len(W), SHARD_CELLS // len(W)))
    return L


@register_jitable
def divided(w: Any, a: Any, b: Any) -> Any:
    """w / (ab), the same for (b, a), and accurate where ab would underflow."""
    return w / np.maximum(a, b) / np.minimum(a, b)


@kernel
def subtract_scaled(
    diagonal: Vector, W: Matrix, left: Vector, right: Vector, L: Matrix, rows: tuple[int, int]
) -> None:
    """L = diag(diagonal) − diag(left)⁻¹ W diag(right)⁻¹."""
    for i in range(rows[0], rows[1]):
        own = left[i]
        for j in range(len(W)):
            L[i, j] = 0.0 - divided(W[i, j], own, right[j])
        L[i, i] += diagonal[i]


@kernel
def subtract_scaled_rows(diagonal: Vector, W: Compressed, left: Vector, right: Vector) -> Compressed:
    """`subtract_scaled` for a sparse W with sorted rows."""
    n, size = len(diagonal), len(W.values) + len(diagonal)
    L, end = Compressed(np.zeros(n + 1, np.uint32), np.empty(size, np.uint32), np.empty(size)), 0
    for i in range(n):
        own, before = diagonal[i], end
        for entry in range(W.starts[i], W.starts[i + 1]):
            j, value = W.places[entry], divided(W.values[entry], left[i], right[W.places[entry]])
            if j == i:
                own -= value
            else:
                # The entries after the diagonal leave one place free for it.
                place = np.uint64(end + (j > i))
                L.places[place], L.values[place] = j, -value
                end, before = end + 1, before + (j < i)
        L.places[before], L.values[before] = i, own
        L.starts[i + 1] = end = end + 1
    return L


def quadratic_form(W: Any, f: ArrayLike) -> float:
    """fᵀLf = ½ Σᵢⱼ wᵢⱼ (fᵢ − fⱼ)², which counts each edge once."""
    W, f = as_graph(W), as_vector(f, "f")
    same_length(W=range(W.shape[0]), f=f)
    if sparse.issparse(W):
        return squared_gaps(compressed(W), f) / 2
    return float(np.einsum("ij,ij", W, (f[:, None] - f) ** 2) / 2)


def spectrum(W: Any, kind: str = "plain", count: int | None = None) -> Spectrum:
    """The `count` smallest eigenpairs of a Laplacian, or all of them."""
    W = as_graph(W)
    n = W.shape[0]
    return find_spectrum(
        W, one_of(kind, "kind", KINDS), n if count is None else whole_number(count, "count", 1, n)
    )


def find_spectrum(W: Graph, kind: str, count: int) -> Spectrum:
    """`spectrum` for input that is already validated.

    The random-walk form is not symmetric, but L_sym v = λv gives L_rw u = λu with u = D^(−½) v.
    """
    d, component = row_sums(W), find_components(W)
    root = np.ones(len(d)) if kind == "plain" else np.sqrt(np.where(d > 0, d, 1))
    vectors = _null_vectors(component, root, count)
    values = np.zeros(vectors.shape[1])
    if len(values) < count:
        L = _laplacian(W, d, "plain" if kind == "plain" else "symmetric")
        if kind == "plain":
            # No eigenvalue of L is above twice the largest degree.
            (L.data if sparse.issparse(L) else L)[:] /= d.max()
        more, V = smallest_eigenpairs(L, count - len(values), vectors)
        # An isolated node has no part in these. Its rounding error would dwarf entries divided by a large √d.
        V[d == 0] = 0
        if kind == "plain":
            more *= d.max()
        else:
            _mend_faint_nodes(L, d, more, V)
        leading = V[(np.abs(V) > NOISE).argmax(axis=0), np.arange(len(more))]
        values, vectors = np.concatenate([values, more]), np.hstack([vectors, V * np.sign(leading)])
    return Spectrum(values, vectors / root[:, None] if kind == "random_walk" else vectors, component)


def _null_vectors(component: Indices, root: Vector, most: int) -> Matrix:
    """Unit eigenvectors of eigenvalue 0: `root` on one component and zero elsewhere."""
    largest = np.argsort(-np.bincount(component), kind="stable")[:most]
    entries = root / np.sqrt(np.bincount(component, root**2))[component]
    return (component[:, None] == largest) * entries[:, None]


def _mend_faint_nodes(L: Graph, d: Vector, values: Vector, V: Matrix) -> None:
    """Recompute the entries of outliers from their neighbors', by (1 − λ)v = (I − L_sym)v.

    An entry is of the order of √dᵢ, so at a node of tiny degree it drowns in the solver's error. Dividing
    by √dᵢ or normalizing the row would then blow that error up and spoil the clusters.
    """
    faint = np.flatnonzero((d > 0) & (d < NOISE * d.max()))
    if not len(faint):
        return
    drowned = (np.abs(V[faint]) < NOISE) & (np.abs(1 - values) > NOISE)
    own = sparse.eye_array(len(d), format="csr")[faint]
    pull = own - L[faint]
    V[faint] = np.where(drowned, 0, V[faint])
    # Each sweep reaches one node farther along a chain of outliers.
    for _ in range(8):
        mended = np.divide(pull @ V, 1 - values, out=V[faint], where=drowned)
        V[faint] = np.where(drowned, mended.clip(-NOISE, NOISE), mended)
