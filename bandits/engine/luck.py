"""The random numbers of a block of runs."""

from collections.abc import Iterator

import numpy as np

from bandits import streams
from bandits.arrays import Floats

_ALL = slice(None)
_CACHE_FLOATS = 2**16


class Luck:
    """Hands out each run's numbers in order, so the size of the helpings makes no difference."""

    def __init__(self, seed: int, runs: range, width: int) -> None:
        self.runs, self.width = len(runs), width
        self._rewards = [streams.rewards(seed, run) for run in runs]
        self._noise = [streams.noise(seed, run) for run in runs] if width else []

    def draws(self, steps: int, runs: slice = _ALL) -> Floats:
        """(runs, steps): the uniforms that decide the next rewards."""
        return _fill(self._rewards[runs], (steps,))

    def noise(self, steps: int, runs: slice = _ALL) -> Floats:
        """(runs, steps, width): the policy's uniforms for the next pulls."""
        if not self.width:
            return np.empty((self.runs, steps, 0))[runs]
        return _fill(self._noise[runs], (steps, self.width))

    def helpings(self, steps: int) -> Iterator[slice]:
        """The runs, a few at a time, so that `steps` numbers for each stay in the CPU's cache."""
        size = max(1, _CACHE_FLOATS // steps)
        return (slice(first, first + size) for first in range(0, self.runs, size))


def _fill(generators: list[np.random.Generator], shape: tuple[int, ...]) -> Floats:
    numbers = np.empty((len(generators), *shape))
    for generator, row in zip(generators, numbers, strict=True):
        generator.random(out=row)
    return numbers
