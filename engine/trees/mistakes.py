"""What each node would get wrong if it were a leaf, given the leaves that some rows reach."""

import numpy as np

from engine.arrays import Indices, Vector
from engine.compiling import kernel


@kernel
def node_mistakes(
    parents: Indices, answers: Indices, leaves: Indices, y: Vector, w: Vector, K: int
) -> Vector:
    """The weight of the rows at or below each node whose class is not its answer. An unknown class is −1."""
    counts, mistakes = np.zeros((len(parents), K + 1)), np.zeros(len(parents))
    for i in range(len(y)):
        counts[leaves[i], int(y[i])] += w[i]
    for t in range(len(parents) - 1, -1, -1):
        for k in range(K + 1):
            mistakes[t] += counts[t, k] * (k != answers[t])
            if t > 0:
                counts[parents[t], k] += counts[t, k]
    return mistakes


@kernel
def node_squared_errors(parents: Indices, means: Vector, leaves: Indices, y: Vector) -> Vector:
    """Σ (y − the node's mean)² over the rows at or below each node."""
    errors = np.zeros(len(parents))
    for i in range(len(y)):
        t = leaves[i]
        while t >= 0:
            errors[t] += (y[i] - means[t]) ** 2
            t = parents[t]
    return errors
