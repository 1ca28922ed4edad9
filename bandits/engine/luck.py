"""The random numbers of a block of runs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandits import streams
from bandits.arrays import Floats
from bandits.problems import truth
from bandits.problems.laws import Dice
from bandits.problems.problem import Problem

Stream = Callable[[int, int], np.random.Generator]

_ALL = slice(None)


class Luck:
    """Hands out each run's numbers in order, so the size of the helpings makes no difference."""

    def __init__(self, problem: Problem, seed: int, runs: range, width: int) -> None:
        self.problem, self.seed, self.numbers = problem, seed, runs
        self.runs, self.width = len(runs), width
        self._seeded: dict[Stream, list[np.random.Generator]] = {}

    def generators(self, stream: Stream) -> list[np.random.Generator]:
        """Each run's generator for a stream."""
        if stream not in self._seeded:
            self._seeded[stream] = [stream(self.seed, run) for run in self.numbers]
        return self._seeded[stream]

    def draws(self, done: int, steps: int, runs: slice = _ALL) -> NDArray[Any]:
        """(runs, steps): the luck that decides the rewards after the first `done`."""
        dice = Dice(self.seed, self.numbers[runs], done, self.generators(streams.rewards)[runs])
        return self.problem.law.luck(dice, steps)

    def noise(self, steps: int, runs: slice = _ALL, out: Floats | None = None) -> Floats:
        """(runs, steps, width): the policy's uniforms for the next pulls."""
        noise = np.empty((len(self.numbers[runs]), steps, self.width)) if out is None else out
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
