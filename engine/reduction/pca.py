"""Principal component analysis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from engine.arrays import Matrix, Vector
from engine.checks import as_matrix, as_vector, real_number, whole_number
from engine.errors import InputError
from engine.groups import Groups
from engine.reduction.scatter import unit_directions

# An eigen-solver's error is about 1e-16 of the largest eigenvalue, so above this share 8 digits are left.
TRUSTED_SHARE = 1e-8


def _divisor(n: int, ddof: int) -> int:
    if n < 2:
        raise InputError("reduction.one_row")
    return n - whole_number(ddof, "ddof", 0, 1)


def covariance(X: ArrayLike, ddof: int = 1) -> Matrix:
    """C = Σ (x − μ)(x − μ)ᵀ / (n − 1), shape (d, d). With `ddof=0` it divides by n."""
    X = as_matrix(X)
    return Groups(X).scatter() / _divisor(len(X), ddof)


def principal_axes(C: ArrayLike) -> tuple[Vector, Matrix]:
    """The solutions of Cw = λw for a symmetric C: each λ, largest first, and each unit w as a row."""
    C = as_matrix(C, "C")
    if C.shape[0] != C.shape[1] or np.abs(C - C.T).max() > 1e-10 * np.abs(C).max():
        raise InputError("reduction.not_symmetric", name="C")
    values, vectors = np.linalg.eigh(C)
    return values[::-1], unit_directions(vectors.T[::-1])


def project(X: ArrayLike, mean: ArrayLike, w: ArrayLike) -> Matrix:
    """z = wᵀ(x − μ), for one or many points x and one or many directions w."""
    return np.subtract(X, mean) @ np.transpose(w)


def explained_shares(eigenvalues: ArrayLike) -> Vector:
    """λⱼ / Σλ: each component's share of the total variance."""
    values = as_vector(eigenvalues, "eigenvalues")
    if values.sum() <= 0:
        raise InputError("reduction.no_variance")
    return values / values.sum()


def retained_share(eigenvalues: ArrayLike, k: int) -> float:
    """(λ₁ + … + λₖ) / Σλ, for the k largest eigenvalues."""
    shares = np.sort(explained_shares(eigenvalues))[::-1]
    return float(shares[: whole_number(k, "k", 1, len(shares))].sum())


def components_needed(eigenvalues: ArrayLike, share: float) -> int:
    """The smallest k that retains at least `share` of the variance."""
    retained = np.sort(explained_shares(eigenvalues))[::-1].cumsum()
    return int(np.argmax(retained >= real_number(share, "share", 0, 1) - 1e-12)) + 1


@dataclass(frozen=True, eq=False)
class Pca:
    """All min(n, d) components, the largest variance first."""

    eigenvalues: Vector
    # One unit direction per row.
    components: Matrix
    mean: Vector
    # What each centered column was divided by: ones, unless it was standardized.
    scale: Vector

    @property
    def shares(self) -> Vector:
        return explained_shares(self.eigenvalues)

    def transform(self, X: ArrayLike, k: int | None = None) -> Matrix:
        """The rows' scores on the first k components, or on all."""
        kept = self.components[: k if k is None else whole_number(k, "k", 1, len(self.components))]
        return project(as_matrix(X, columns=len(self.mean)), self.mean, kept / self.scale)

    def reconstruct(self, X: ArrayLike, k: int) -> Matrix:
        """x̂ = μ + z₁w₁ + … + zₖwₖ, in the original units."""
        rebuilt = self.transform(X, k) @ (self.components[:k] * self.scale)
        rebuilt += self.mean
        return rebuilt


def _singular_axes(centered: Matrix) -> tuple[Vector, Matrix]:
    """The eigenpairs of XᵀX from the SVD of X, which does not square the rounding error."""
    n, d = centered.shape
    if n <= d:
        V, singular, _ = np.linalg.svd(centered.T, full_matrices=False)
    else:
        # Jacobi's method finds even the tiny singular values of a table with badly scaled columns.
        R = np.triu(lapack.dgeqrt(min(d, 32), centered)[0][:d])
        singular, _, V, work, _, _ = lapack.dgejsv(R, joba=0, jobu=3, jobv=0)
        singular *= work[0] / work[1]
    return singular**2, unit_directions(V.T)


def fit_pca(X: ArrayLike, standardize: bool = False, ddof: int = 1) -> Pca:
    """Center, form the covariance matrix, and find its eigenvectors.

    `standardize` also divides each varying column by its standard deviation, with the same `ddof`, so
    that the matrix is the correlation matrix.
    """
    X = as_matrix(X)
    (n, d), rows = X.shape, Groups(X)
    divisor, scale = _divisor(n, ddof), np.ones(d)
    C = rows.scatter() / divisor if n > d else None
    if standardize:
        variances = (rows.deviations() ** 2).sum(axis=0) / divisor if C is None else C.diagonal()
        scale = np.sqrt(np.where(variances > 0, variances, 1))
    if C is not None:
        values, axes = principal_axes(C / scale / scale[:, None])
        if values[-1] >= TRUSTED_SHARE * values[0]:
            return Pca(values, axes, rows.means[0], scale)
    values, axes = _singular_axes(rows.deviations() / scale)
    return Pca(values / divisor, axes, rows.means[0], scale)
