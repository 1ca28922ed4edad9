"""Every random number, as a function of the seed and the run's number alone."""

import numpy as np


def rewards(seed: int, run: int) -> np.random.Generator:
    """One uniform a pull; the pull pays 1 when it is below the arm's mean."""
    return np.random.default_rng([seed, run])


def noise(seed: int, run: int) -> np.random.Generator:
    """The uniforms that a randomised policy spends, `Policy.draws` of them a pull."""
    return np.random.default_rng([seed, run, 1])


def arm_order(seed: int, arms: int) -> list[int]:
    """A shuffle of the arms that owes nothing to any run's luck."""
    return [int(arm) for arm in np.random.default_rng([seed, 0, 2]).permutation(arms)]
