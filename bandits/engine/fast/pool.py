"""A few random generators that serve any number of streams, in turns.

With a generator for each of 100,000 runs, Python's garbage collector would stall the engine for
tenths of a second. So a stream that is waiting for its turn is only a *bookmark*: one int.
"""

from collections.abc import Iterable, Iterator

import numpy as np

_HALF = 2**128
_STREAMS_A_YIELD = 128


class Pool:
    """Invariant: the borrower's streams stand in the generators, and all others in bookmarks."""

    def __init__(self) -> None:
        self._generators: list[np.random.Generator] = []
        self._borrower: list[int] = []

    def enrol(self, streams: Iterable[np.random.Generator], bookmarks: list[int]) -> Iterator[None]:
        """Add these streams to `bookmarks`. The pool keeps as many generators as it lacks."""
        for generator in streams:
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
