"""Proximal gradient descent on ½ wᵀGw − cᵀw + λ‖w‖₁: the lasso, with G = XᵀX / n and c = Xᵀy / n."""

import numpy as np

from engine.arrays import Matrix, Vector
from engine.compiling import kernel
from engine.products import aligned


@kernel
def shrink(z: float, threshold: float) -> float:
    """S(z, t) = sign(z) · max(|z| − t, 0), the soft threshold."""
    if abs(z) <= threshold:
        return 0.0
    return z - threshold if z > 0 else z + threshold


@kernel
def shrunken_step(w: float, gradient: float, rate: float, penalty: float) -> float:
    """w ← S(w − η ∂J/∂w, ηλ): a gradient step on the squared error, then the soft threshold."""
    return shrink(w - rate * gradient, rate * penalty)


@kernel
def _gradient(G: Matrix, c: Vector, w: Vector, gradient: Vector) -> None:
    """Gw − c, skipping the weights that are zero."""
    for k in range(len(w)):
        gradient[k] = -c[k]
    for j in range(len(w)):
        weight = w[j]
        if weight != 0:
            for k in range(len(w)):
                gradient[k] += G[j, k] * weight


@kernel
def is_optimal(w: Vector, gradient: Vector, penalties: Vector, tolerance: float) -> bool:
    """At the minimum, ∂J/∂w_j = −λ sign(w_j) where w_j ≠ 0, and |∂J/∂w_j| ≤ λ where w_j = 0."""
    for j in range(len(w)):
        pull = (
            abs(gradient[j]) - penalties[j] if w[j] == 0 else abs(gradient[j] + np.sign(w[j]) * penalties[j])
        )
        if pull > tolerance:
            return False
    return True


@kernel(fastmath={"reassoc"})
def accelerate(G: Matrix, c: Vector, penalties: Vector, w: Vector, tolerance: float, steps: int) -> bool:
    """Improve w in place, and say whether it is optimal. G has a unit diagonal.

    This is FISTA (Beck and Teboulle, 2009): each step starts from a point v that momentum has carried
    ahead of w. Momentum restarts when it points uphill (O'Donoghue and Candès, 2015).
    """
    d = len(w)
    v, new, at_w, at_v, at_new = aligned(d), aligned(d), aligned(d), aligned(d), aligned(d)
    _gradient(G, c, w, at_w)
    for j in range(d):
        v[j], at_v[j] = w[j], at_w[j]
    rate, run = 1.0, 0
    for _ in range(steps):
        if is_optimal(w, at_w, penalties, tolerance):
            return True
        for j in range(d):
            new[j] = shrunken_step(v[j], at_v[j], rate, penalties[j])
        _gradient(G, c, new, at_new)
        length = curvature = uphill = 0.0
        for j in range(d):
            length += (new[j] - v[j]) ** 2
            curvature += (new[j] - v[j]) * (at_new[j] - at_v[j])
            uphill += (v[j] - new[j]) * (new[j] - w[j])
        # Too long a step for this curvature. No eigenvalue of G exceeds d, so 1/d is always safe.
        if rate * curvature > 1.001 * length and rate * d > 1:
            rate *= 0.7
            continue
        run = 0 if uphill > 0 else run + 1
        momentum = run / (run + 3)
        for j in range(d):
            v[j], w[j] = new[j] + momentum * (new[j] - w[j]), new[j]
        for j in range(d):
            at_v[j], at_w[j] = at_new[j] + momentum * (at_new[j] - at_w[j]), at_new[j]
    return is_optimal(w, at_w, penalties, tolerance)
