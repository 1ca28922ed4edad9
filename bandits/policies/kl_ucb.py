"""KL-UCB: a confidence bound that knows the rewards are Bernoulli."""

from dataclasses import dataclass

import numpy as np

from bandits.arrays import Floats
from bandits.policies.contract import IndexPolicy, Time

NEWTON_STEPS = 5  # Fixed, so that an arm's bound cannot depend on what else is in the array.


@dataclass(frozen=True)
class KLUCB(IndexPolicy):
    """The largest q with N·kl(μ̂, q) ≤ ln t. Garivier and Cappé (2011)."""

    needs_unit_rewards = True

    def bonus(self, counts: Floats, sums: Floats, t: Time) -> Floats:
        mean = sums / counts
        return kl_upper_bound(mean, np.log(t) / counts) - mean


def kl_upper_bound(mean: Floats, level: Floats) -> Floats:
    """The q ≥ mean with kl(mean, q) = level, for level > 0.

    Newton's method runs on y = −ln(1 − q), in which kl is convex and has no pole.
    From a start above the root it therefore descends without overshooting.
    """
    p = np.where(mean < 1, mean, 0.5)  # A mean of 1 has the bound 1; keep it out of the logs.
    rest = 1 - p
    target = level - p * np.log(np.maximum(p, 1e-300)) - rest * np.log1p(-p)
    # Each of these comes from a lower bound on kl, so each is above the root.
    excess = np.minimum(level + np.sqrt(level * (level + 2 * p)), np.sqrt(2 * rest * level))
    with np.errstate(divide="ignore"):
        y = np.minimum(target / rest, -np.log1p(-np.minimum(p + excess, 1.0)))
    for _ in range(NEWTON_STEPS):
        q = -np.expm1(-y)
        y = y - (rest * y - p * np.log(q) - target) * q / (q - p)
    return np.where(mean < 1, -np.expm1(-y), 1.0)
