"""The random numbers of a block of runs."""

from collections.abc import Iterator

import numpy as np

from bandits import streams
from bandits.arrays import Floats
from bandits.engine.pool import Pool

_ALL = slice(None)
_CACHE_FLOATS = 2**16


class Luck:
    """Hands out each run's numbers in order, so the size of the helpings makes no difference."""

    def __init__(self, seed: int, runs: range, width: int, pool: Pool) -> None:
        self.runs, self.width, self._pool = len(runs), width, pool
        kinds = (streams.rewards, streams.noise) if width else (streams.rewards,)
        self._bookmarks = pool.enrol(stream(seed, run) for stream in kinds for run in runs)

    def draws(self, steps: int, runs: slice = _ALL) -> Floats:
        """(runs, steps): the uniforms that decide the next rewards."""
        generators = self._pool.lend(self._bookmarks)[: self.runs]
        return _fill(generators[runs], (steps,))

    def noise(self, steps: int, runs: slice = _ALL) -> Floats:
        """(runs, steps, width): the policy's uniforms for the next pulls."""
        if not self.width:
            return np.empty((self.runs, steps, 0))[runs]
        generators = self._pool.lend(self._bookmarks)[self.runs :]
        return _fill(generators[runs], (steps, self.width))

    def helpings(self, steps: int) -> Iterator[slice]:
        """The runs, a few at a time, so that `steps` numbers for each stay in the CPU's cache."""
        size = max(1, _CACHE_FLOATS // steps)
        return (slice(first, first + size) for first in range(0, self.runs, size))


def _fill(generators: list[np.random.Generator], shape: tuple[int, ...]) -> Floats:
    numbers = np.empty((len(generators), *shape))
    for generator, row in zip(generators, numbers, strict=True):
        generator.random(out=row)
    return numbers
