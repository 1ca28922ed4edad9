"""What a built-in policy tells the look-ahead engine: how well a leader must do to stay one."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from bandits.arrays import Floats, Ints
from bandits.policies.contract import IndexPolicy, Policy


@dataclass(slots=True)
class Lead:
    """The arm that each lane has just chosen. Fields are (lanes, 1), or (lanes, arms) if plural."""

    counts: Floats
    sums: Floats
    t: Floats
    arm: Ints
    count: Floats
    rivals: Floats
    """The scores, with 0 in place of the leader's."""
    reach: Floats
    """How many further pulls the hurdle must cover."""

    @property
    def rival(self) -> Floats:
        """The highest score among the other arms."""
        highest: Floats = self.rivals.max(axis=-1, keepdims=True)
        return highest


class HurdlePolicy(Policy):
    """A policy whose choice can be foreseen from the leader's successes alone."""

    @abstractmethod
    def hurdle(self, lead: Lead) -> tuple[Floats, Floats]:
        """Total successes that suffice for the leader, after 0 and after `reach` more pulls.

        The promise: if the leader alone is pulled j ≤ reach times, and its successes are then
        above the straight line between these two numbers, it has the highest score again,
        unless the policy explores at random.
        """


class ConcaveIndex(IndexPolicy, HurdlePolicy):
    """An index whose bonus never falls with t, never rises with N, and is concave in the mean."""

    def hurdle(self, lead: Lead) -> tuple[Floats, Floats]:
        # Rivals are highest at the end of the reach. The leader's bonus is lowest with every
        # pull made, no time passed, and its mean at an extreme: all failures or all successes.
        leads = np.arange(lead.counts.shape[-1]) == lead.arm
        pulled = leads * lead.reach
        counts, t = lead.counts + pulled, lead.t + lead.reach - pulled
        bonus = self.bonus(counts, lead.sums, t)
        rival = np.where(leads, -1.0, lead.sums / counts + bonus).max(axis=-1, keepdims=True)
        bonus = np.minimum(bonus, self.bonus(counts, lead.sums + pulled, t))
        mean = rival - np.take_along_axis(bonus, lead.arm, axis=-1)
        return mean * lead.count, mean * (lead.count + lead.reach)
