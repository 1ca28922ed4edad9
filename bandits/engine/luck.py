"""The random numbers of a block of runs."""

from collections.abc import Iterator

import numpy as np

from bandits import streams
from bandits.arrays import Floats
from bandits.engine.fast.pool import Pool

_ALL = slice(None)
_CACHE_FLOATS = 2**16


class Luck:
    """Hands out each run's numbers in order, so the size of the helpings makes no difference."""

    def __init__(self, seed: int, runs: range, width: int, pool: Pool | None = None) -> None:
        self.runs, self.width, self._pool = len(runs), width, pool or Pool()
        kinds = (streams.rewards, streams.noise) if width else (streams.rewards,)
        unseeded = (stream(seed, run) for stream in kinds for run in runs)
        self._bookmarks: list[int] = []
        self.seeding = self._pool.enrol(unseeded, self._bookmarks)
        """Step through this to seed a few streams at a time. The first draw seeds the rest."""

    def draws(self, steps: int, runs: slice = _ALL) -> Floats:
        """(runs, steps): the uniforms that decide the next rewards."""
        return _fill(self._generators()[: self.runs][runs], (steps,))

    def noise(self, steps: int, runs: slice = _ALL) -> Floats:
        """(runs, steps, width): the policy's uniforms for the next pulls."""
        if not self.width:
            return np.empty((self.runs, steps, 0))[runs]
        return _fill(self._generators()[self.runs :][runs], (steps, self.width))

    def helpings(self, steps: int) -> Iterator[slice]:
        """The runs, a few at a time, so that `steps` numbers for each stay in the CPU's cache."""
        size = max(1, _CACHE_FLOATS // steps)
        return (slice(first, first + size) for first in range(0, self.runs, size))

    def _generators(self) -> list[np.random.Generator]:
        """Every run's rewards, and then every run's noise."""
        for _ in self.seeding:
            pass
        return self._pool.lend(self._bookmarks)


def _fill(generators: list[np.random.Generator], shape: tuple[int, ...]) -> Floats:
    numbers = np.empty((len(generators), *shape))
    for generator, row in zip(generators, numbers, strict=True):
        generator.random(out=row)
    return numbers
