"""A few random generators that serve any number of streams, in turns.

With a generator for each of 100,000 runs, Python's garbage collector would stall the engine for
tenths of a second. So a stream that is waiting for its turn is only a *bookmark*: one int.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from bandits import streams
from bandits.arrays import Floats
from bandits.engine.luck import Luck, Stream
from bandits.problems import truth
from bandits.problems.problem import Problem

_HALF = 2**128
_STREAMS_A_YIELD = 128
_CACHE_FLOATS = 2**16


class Pool:
    """Invariant: the borrower's streams stand in the generators, and all others in bookmarks."""

    def __init__(self) -> None:
        self._generators: list[np.random.Generator] = []
        self._borrower: list[int] = []
        self.scratch: Floats = np.empty(0)

    def enrol(self, new: Iterable[np.random.Generator], bookmarks: list[int]) -> Iterator[None]:
        """Add these streams to `bookmarks`. The pool keeps as many generators as it lacks."""
        for generator in new:
            bookmarks.append(_bookmark(generator))
            if len(self._generators) < len(bookmarks):
                self._generators.append(generator)
            if len(bookmarks) % _STREAMS_A_YIELD == 0:
                yield

    def lend(self, bookmarks: list[int]) -> list[np.random.Generator]:
        """Generators that go on with these streams, until the pool is lent to others."""
        if bookmarks is not self._borrower:
            self._borrower[:] = map(_bookmark, self._generators[: len(self._borrower)])
            self._borrower = bookmarks
            for generator, bookmark in zip(self._generators, bookmarks, strict=False):
                _resume(generator, bookmark)
        return self._generators[: len(bookmarks)]


class PooledLuck(Luck):
    """The same numbers, from generators that are borrowed."""

    def __init__(
        self, problem: Problem, seed: int, runs: range, width: int, pool: Pool | None = None
    ) -> None:
        super().__init__(problem, seed, runs, width)
        self._pool = pool or Pool()
        self._streams: list[Stream] = [streams.rewards]
        if width:
            self._streams.append(streams.noise)
        if truth.is_random(problem):
            self._streams.append(streams.means)
        unseeded = (stream(seed, run) for stream in self._streams for run in runs)
        self._bookmarks: list[int] = []
        self.seeding = self._pool.enrol(unseeded, self._bookmarks)
        """Step through this to seed a few streams at a time. The first draw seeds the rest."""

    def generators(self, stream: Stream) -> list[np.random.Generator]:
        """Each run's generator for a stream; none if these runs have no use for it."""
        if stream not in self._streams:
            return []
        for _ in self.seeding:
            pass
        first = self._streams.index(stream) * self.runs
        return self._pool.lend(self._bookmarks)[first : first + self.runs]

    def helpings(self, size: int) -> Iterator[slice]:
        """The runs, a few at a time, so that `size` numbers for each stay in the CPU's cache."""
        runs = max(1, _CACHE_FLOATS // size)
        return (slice(first, first + runs) for first in range(0, self.runs, runs))

    def scratch(self, shape: tuple[int, ...]) -> Floats:
        """Room for numbers, until the pool is next asked. The system must clear any fresh room."""
        size = math.prod(shape)
        if len(self._pool.scratch) < size:
            self._pool.scratch = np.empty(size)
        return self._pool.scratch[:size].reshape(shape)


def _bookmark(generator: np.random.Generator) -> int:
    """PCG64 is two 128-bit numbers, so long as it is only asked for floats."""
    numbers = generator.bit_generator.state["state"]
    return int(numbers["state"] * _HALF + numbers["inc"])


def _resume(generator: np.random.Generator, bookmark: int) -> None:
    state, inc = divmod(bookmark, _HALF)
    generator.bit_generator.state = {
        "bit_generator": "PCG64",
        "state": {"state": state, "inc": inc},
        "has_uint32": 0,
        "uinteger": 0,
    }
