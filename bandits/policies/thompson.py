"""Thompson sampling, with a Beta sampler that is a pure function of the run's own noise."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandits.arrays import Floats
from bandits.policies.contract import Policy, Time


@dataclass(frozen=True)
class Thompson(Policy):
    """Draw from each arm's posterior Beta(1 + S, 1 + N − S), and pull the highest draw.

    Thompson (1933).
    """

    warm_up: ClassVar[bool] = False

    def draws(self, arms: int) -> int:
        return 3 * arms

    def posterior(self, counts: Floats, sums: Floats) -> tuple[Floats, Floats]:
        """The two shapes of each arm's Beta distribution."""
        return 1 + sums, 1 + counts - sums

    def scores(self, counts: Floats, sums: Floats, t: Time, noise: Floats) -> Floats:
        # The sampler takes flat lists, arm by arm.
        arms = counts.shape[-1]
        shapes = np.array([shape.reshape(-1, arms).T for shape in self.posterior(counts, sums)])
        uniforms = noise.reshape(-1, 3 * arms).T.reshape(3, -1)
        return (
            sample_beta(shapes.reshape(2, -1), uniforms).reshape(arms, -1).T.reshape(counts.shape)
        )


def sample_beta(shapes: Floats, uniforms: Floats) -> Floats:
    """(2, n) shapes of 1 or more and (3, n) uniforms -> n draws from those Beta distributions.

    A draw is X / (X + Y) for two gamma variates, made as by Marsaglia and Tsang (2000). The two
    are accepted or rejected together, and a rejected pair tries again with scrambled uniforms.
    """
    log_u = np.log(1.0 - uniforms[:2])
    # Box–Muller gives two independent normals. Single-precision sines are many times faster.
    angle = (2 * np.pi * uniforms[2]).astype(np.float32)
    normal = np.array([np.cos(angle), np.sin(angle)], float)
    normal *= np.sqrt(log_u[0] * (-2 / 9))
    d = shapes - 1 / 3
    root = np.maximum(1.0 + normal / np.sqrt(d), 1e-100)  # The floor is as good as rejected.
    cube = root * root * root
    gamma = d * cube
    log_accept = d - gamma + d * np.log(cube)  # Without ½·normal², which adds up to −ln u.
    sample = gamma[0] / (gamma[0] + gamma[1])
    (again,) = (log_u[0] + log_u[1] > log_accept[0] + log_accept[1]).nonzero()
    if again.size:
        sample[again] = sample_beta(shapes.take(again, 1), _scramble(uniforms.take(again, 1)))
    return np.asarray(sample)


def _scramble(uniforms: Floats) -> Floats:
    """Fresh uniforms from spent ones, by the SplitMix64 mixing function."""
    bits = uniforms.view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(((bits ^ (bits >> 31)) >> 11) * 2.0**-53)
