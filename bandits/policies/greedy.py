"""Policies that trust the empirical means, and explore by chance, by optimism or by schedule."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandits import limits
from bandits.arrays import Floats
from bandits.policies.contract import Policy, Time, check_parameter


class RandomlyExploring(Policy):
    """With probability ε a uniformly random arm, and otherwise the highest μ̂."""

    @abstractmethod
    def rate(self, t: Time, arms: int) -> float | Floats:
        """ε at pull t."""

    def draws(self, arms: int) -> int:
        return 1

    def scores(self, counts: Floats, sums: Floats, t: Time, noise: Floats) -> Floats:
        # One uniform u does both jobs: u < ε explores, and then u/ε, again uniform, picks the arm.
        # With u ≥ ε it picks a number past the last arm. A score of 2 beats every mean.
        arms = counts.shape[-1]
        picked = np.floor(noise / np.maximum(self.rate(t, arms), 1e-300) * arms)
        return np.where(picked == np.arange(arms), 2.0, sums / counts)


@dataclass(frozen=True)
class EpsilonGreedy(RandomlyExploring):
    """Explore with the same probability ε for ever. Sutton and Barto (2018), section 2.2."""

    epsilon: float = 0.1

    def __post_init__(self) -> None:
        check_parameter(self, "epsilon", high=1)

    def rate(self, t: Time, arms: int) -> float:
        return self.epsilon


@dataclass(frozen=True)
class DecayingEpsilonGreedy(RandomlyExploring):
    """ε = min(1, c·K / (d²·t)), where d is a guess at the smallest gap.

    Auer, Cesa-Bianchi and Fischer (2002), figure 3.
    """

    c: float = 1.0
    d: float = 0.3

    def __post_init__(self) -> None:
        check_parameter(self, "c")
        check_parameter(self, "d", low=limits.MIN_POSITIVE)

    def rate(self, t: Time, arms: int) -> Floats:
        return np.asarray(np.minimum(1.0, self.c * arms / (self.d * self.d * t)))


@dataclass(frozen=True)
class OptimisticGreedy(Policy):
    """The highest (S + initial·pseudo_count) / (N + pseudo_count), from the first pull on.

    Each arm starts as if it had paid `initial` on `pseudo_count` pulls.
    After Sutton and Barto (2018), section 2.6.
    """

    initial: float = 1.0
    pseudo_count: float = 10.0
    warm_up: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_parameter(self, "initial")
        check_parameter(self, "pseudo_count", low=limits.MIN_POSITIVE)

    def scores(self, counts: Floats, sums: Floats, t: Time, noise: Floats) -> Floats:
        return (sums + self.initial * self.pseudo_count) / (counts + self.pseudo_count)


@dataclass(frozen=True)
class ExploreThenCommit(Policy):
    """Pull the arms in turn, m times each, then keep to the one that was best.

    Lattimore and Szepesvári (2020), chapter 6.
    """

    m: int = 100

    def __post_init__(self) -> None:
        object.__setattr__(self, "m", limits.whole("m", self.m, 1, limits.MAX_HORIZON))

    def scores(self, counts: Floats, sums: Floats, t: Time, noise: Floats) -> Floats:
        # The counts remember the commitment: no other arm is ever pulled more than m times.
        exploring = counts.min(axis=-1, keepdims=True) < self.m
        return np.where(exploring, -counts, 2 * (counts - self.m) + sums / counts)
