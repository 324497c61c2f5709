"""The second-order formulas of XGBoost. G and H are sums of gradients and hessians over a node.

Each is plain Python, on numbers or arrays, and kernels compile the same source into their loops.
"""

from typing import TypeVar

from numba.extending import register_jitable

from engine.arrays import Vector

Sum = TypeVar("Sum", float, Vector)
formula = register_jitable(error_model="numpy")


@formula
def leaf_weight(G: Sum, H: Sum, l2: float = 0.0) -> Sum:
    """w = −G / (H + λ), which minimizes Gw + ½(H + λ)w²."""
    return -G / (H + l2)


@formula
def node_score(G: Sum, H: Sum, l2: float = 0.0) -> Sum:
    """G² / (H + λ): twice the drop in the objective that the node's best weight brings."""
    return G * (G / (H + l2))


@formula
def split_gain(G_L: Sum, H_L: Sum, G_R: Sum, H_R: Sum, l2: float = 0.0, gamma: float = 0.0) -> Sum:
    """½ [G_L² / (H_L + λ) + G_R² / (H_R + λ) − G² / (H + λ)] − γ."""
    parent = node_score(G_L + G_R, H_L + H_R, l2)
    return 0.5 * (node_score(G_L, H_L, l2) + node_score(G_R, H_R, l2) - parent) - gamma


@formula
def missing_gains(
    G_L: Sum, H_L: Sum, G_R: Sum, H_R: Sum, G_M: float, H_M: float, l2: float = 0.0, gamma: float = 0.0
) -> tuple[Sum, Sum]:
    """The gain with the missing rows (G_M, H_M) sent left, and with them sent right."""
    return (
        split_gain(G_L + G_M, H_L + H_M, G_R, H_R, l2, gamma),
        split_gain(G_L, H_L, G_R + G_M, H_R + H_M, l2, gamma),
    )


@formula
def missing_goes_left(
    G_L: float, H_L: float, G_R: float, H_R: float, G_M: float, H_M: float, l2: float = 0.0
) -> bool:
    """Missing rows take the side with the larger gain. If it makes no difference, the heavier side."""
    left, right = missing_gains(G_L, H_L, G_R, H_R, G_M, H_M, l2, 0.0)
    return H_L >= H_R if left == right else left > right
