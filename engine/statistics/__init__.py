"""Significance tests, permutation tests and simulated experiments."""

from engine.statistics.permutation import exact_permutation_test, permutation_test, shuffled_labels
from engine.statistics.proportions import power, sample_size, two_proportion_z
from engine.statistics.significance import binomial_tail, paired_t_test, sign_test, z_p_value
from engine.statistics.simulation import repeat_t_tests, significant_once, simulate_ab_tests, stopping_days

__all__ = [
    "binomial_tail",
    "exact_permutation_test",
    "paired_t_test",
    "permutation_test",
    "power",
    "repeat_t_tests",
    "sample_size",
    "sign_test",
    "simulate_ab_tests",
    "two_proportion_z",
    "warm_up",
    "z_p_value",
]


def warm_up() -> None:
    """Compile every kernel of the package."""
    permutation_test([0, 1], [2, 3], 2)
    next(shuffled_labels(2, 2, 1))
    paired_t_test([0, 1], [0, 0])
    repeat_t_tests(2, 2)
    z = simulate_ab_tests(0.5, 0.5, 2, 2, 2)
    significant_once(z, 2)
    stopping_days(z, 2)
