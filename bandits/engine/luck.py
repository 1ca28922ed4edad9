"""The random numbers of a block of runs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandits import streams
from bandits.arrays import Floats
from bandits.engine.fast.pool import Pool
from bandits.problems import truth
from bandits.problems.laws import Dice
from bandits.problems.problem import Problem

Stream = Callable[[int, int], np.random.Generator]

_ALL = slice(None)
_CACHE_FLOATS = 2**16


class Luck:
    """Hands out each run's numbers in order, so the size of the helpings makes no difference."""

    def __init__(
        self, problem: Problem, seed: int, runs: range, width: int, pool: Pool | None = None
    ) -> None:
        self.problem, self.seed, self.numbers = problem, seed, runs
        self.runs, self.width, self._pool = len(runs), width, pool or Pool()
        self._streams: list[Stream] = [streams.rewards]
        if width:
            self._streams.append(streams.noise)
        if truth.is_random(problem):
            self._streams.append(streams.means)
        unseeded = (stream(seed, run) for stream in self._streams for run in runs)
        self._bookmarks: list[int] = []
        self.seeding = self._pool.enrol(unseeded, self._bookmarks)
        """Step through this to seed a few streams at a time. The first draw seeds the rest."""

    def draws(self, done: int, steps: int, runs: slice = _ALL) -> NDArray[Any]:
        """(runs, steps): the luck that decides the rewards after the first `done`."""
        dice = Dice(self.seed, self.numbers[runs], done, self.generators(streams.rewards)[runs])
        return self.problem.law.luck(dice, steps)

    def noise(self, steps: int, runs: slice = _ALL) -> Floats:
        """(runs, steps, width): the policy's uniforms for the next pulls."""
        noise = np.empty((len(self.numbers[runs]), steps, self.width))
        if self.width:
            for generator, row in zip(self.generators(streams.noise)[runs], noise, strict=True):
                generator.random(out=row)
        return noise

    def first_offsets(self) -> Floats:
        """(runs, arms): draw each run's means. This comes first, and once."""
        self.offsets = truth.first_offsets(self.problem, self.runs, self.generators(streams.means))
        return self.offsets

    def moving_means(self, done: int, steps: int) -> Floats:
        """(steps, runs, arms): the true means at the pulls after the first `done`."""
        generators = self.generators(streams.means)
        means, self.offsets = truth.moving_means(
            self.problem, self.offsets, generators, done, steps
        )
        return means

    def helpings(self, steps: int) -> Iterator[slice]:
        """The runs, a few at a time, so that `steps` numbers for each stay in the CPU's cache."""
        size = max(1, _CACHE_FLOATS // steps)
        return (slice(first, first + size) for first in range(0, self.runs, size))

    def generators(self, stream: Stream) -> list[np.random.Generator]:
        """Each run's generator for a stream; none if these runs have no use for it."""
        if stream not in self._streams:
            return []
        for _ in self.seeding:
            pass
        first = self._streams.index(stream) * self.runs
        return self._pool.lend(self._bookmarks)[first : first + self.runs]
