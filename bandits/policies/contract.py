"""What a policy is: a pure function from what has been seen to a score for each arm."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from bandits import limits
from bandits.arrays import Floats

Time = int | Floats
"""The number of the pull being chosen, from 1. Only built-in policies are given an array."""


class Policy(ABC):
    """The engine pulls the arm with the highest score, and the lowest-numbered one in a tie."""

    warm_up: ClassVar[bool] = True
    """Whether each arm is pulled once first, in order, so that `scores` never meets N = 0."""

    def draws(self, arms: int) -> int:
        """How many uniform random numbers `scores` needs for one pull."""
        return 0

    @abstractmethod
    def scores(self, counts: Floats, sums: Floats, t: Time, noise: Floats) -> Floats:
        """Score each arm, remembering nothing and changing nothing.

        `counts`, `sums` and the result are (..., arms), and `noise` is (..., draws).
        The leading axes hold separate runs.
        """


class IndexPolicy(Policy):
    """An optimistic policy, whose score is the empirical mean plus a bonus."""

    @abstractmethod
    def bonus(self, counts: Floats, sums: Floats, t: Time) -> Floats:
        """How far above its empirical mean each arm might be: (..., arms)."""

    def scores(self, counts: Floats, sums: Floats, t: Time, noise: Floats) -> Floats:
        return sums / counts + self.bonus(counts, sums, t)


def is_built_in(policy: Policy) -> bool:
    """A subclass written elsewhere may break what the fast path assumes, so it does not count."""
    return type(policy).__module__.startswith("bandits.policies.")


def check_parameter(
    policy: Any, name: str, low: float = 0, high: float = limits.MAX_PARAMETER
) -> None:
    """Hold a field of a frozen policy to its range, and store it as a plain float."""
    object.__setattr__(policy, name, limits.real(name, getattr(policy, name), low, high))
