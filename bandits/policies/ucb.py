"""UCB1, and the relatives that change only its bonus."""

from dataclasses import dataclass

import numpy as np

from bandits.arrays import Floats
from bandits.policies.contract import IndexPolicy, Time, check_parameter


@dataclass(frozen=True)
class UCB1(IndexPolicy):
    """μ̂ + sqrt(c·ln t / N). Auer, Cesa-Bianchi and Fischer (2002) prove their bound for c = 2."""

    c: float = 2.0

    def __post_init__(self) -> None:
        check_parameter(self, "c")

    def bonus(self, counts: Floats, sums: Floats, t: Time) -> Floats:
        return np.sqrt(self.c * np.log(t) / counts)


@dataclass(frozen=True)
class UCB1Tuned(IndexPolicy):
    """μ̂ + sqrt((ln t / N)·min(¼, V + sqrt(2·ln t / N))), with V = μ̂(1 − μ̂).

    Auer, Cesa-Bianchi and Fischer (2002), section 4.
    """

    needs_unit_rewards = True

    def bonus(self, counts: Floats, sums: Floats, t: Time) -> Floats:
        mean, rate = sums / counts, np.log(t) / counts
        return np.sqrt(rate * np.minimum(0.25, mean * (1 - mean) + np.sqrt(2 * rate)))


@dataclass(frozen=True)
class UCBV(IndexPolicy):
    """μ̂ + sqrt(2V·ln t / N) + 3·ln t / N, with V = μ̂(1 − μ̂).

    Audibert, Munos and Szepesvári (2009).
    """

    needs_unit_rewards = True

    def bonus(self, counts: Floats, sums: Floats, t: Time) -> Floats:
        mean, rate = sums / counts, np.log(t) / counts
        return np.sqrt(2 * mean * (1 - mean) * rate) + 3 * rate


@dataclass(frozen=True)
class MOSS(IndexPolicy):
    """μ̂ + sqrt(max(0, ln(t / (K·N))) / N).

    Audibert and Bubeck (2009), with t in place of the horizon: the anytime form.
    """

    def bonus(self, counts: Floats, sums: Floats, t: Time) -> Floats:
        shortfall: Floats = np.maximum(0.0, np.log(t / (counts.shape[-1] * counts)))
        return np.sqrt(shortfall / counts)
