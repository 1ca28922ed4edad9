"""A stretch of pulls that each lane crosses at its own pace."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial

import numpy as np

from bandits import streams
from bandits.arrays import Floats, Ints
from bandits.engine.fast.by_arm import TieLuck
from bandits.engine.lanes import Lanes
from bandits.engine.luck import Luck


class Window(ABC):
    """Takes `home` through `steps` pulls after the first `done`, which include the warm-up.

    Invariant: between rounds, each lane holds what lockstep would at that lane's own `clock`.
    """

    def __init__(self, home: Lanes, done: int, steps: int) -> None:
        self.home, self.done, self.steps = home, done, steps
        self.lanes = home
        self.lane = self._home_lane = np.arange(len(home))
        self.clock: Ints = np.zeros(len(home), np.int64)

    @staticmethod
    @abstractmethod
    def longest(lanes: Lanes, luck: Luck) -> int:
        """The most steps whose random numbers fit the memory set aside for one window."""

    @abstractmethod
    def draw(self, luck: Luck) -> Iterator[None]:
        """Take the window's random numbers, pausing often."""

    @abstractmethod
    def round(self) -> None:
        """Move every unfinished lane on by at least one pull, and none past the end."""

    def keep(self, going: Ints) -> None:
        """Drop all but these lanes from every array that has one entry a lane."""
        self.lanes, self.lane = self.lanes.select(going), self.lane[: len(going)]
        self.clock, self._home_lane = self.clock[going], self._home_lane[going]

    def tie_luck(self, t: Floats) -> TieLuck:
        """For the pulls with these numbers: (..., lanes)."""
        keys = self.lanes.tie_keys
        return None if keys is None else partial(streams.tie_luck, keys, t)

    def cross(self, luck: Luck) -> Iterator[float]:
        """Do the work, and after every round yield a recent mean of the lanes' t."""
        t = float(self.done)
        for _ in self.draw(luck):
            yield t
        while len(self.lanes):
            for _ in range(4):
                self.round()
                yield t
            going = np.flatnonzero(self.clock < self.steps)
            if len(going) <= 0.9 * len(self.lanes):  # Worth the copying.
                self.home.counts[self._home_lane] = self.lanes.counts
                self.home.sums[self._home_lane] = self.lanes.sums
                self.keep(going)
            t = self.done + self.steps - float((self.steps - self.clock).sum()) / len(self.home)
