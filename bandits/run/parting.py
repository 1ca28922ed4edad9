"""The first pull at which two runs go to different arms."""

from collections.abc import Iterator

import numpy as np

from bandits import limits
from bandits.run.run import Run

_LONGEST_STRETCH = 2**14


def first_difference(one: Run, other: Run, until: int) -> int | None:
    """The number of the first pull, up to `until`, that differs.

    Both runs then stand just before it, where `decision()` gives each one's reasons.
    With no such pull, they stay where they were.
    """
    return next(filter(None, search(one, other, until)), None)


def search(one: Run, other: Run, until: int) -> Iterator[int | None]:
    """`first_difference` in short pieces: it yields None on the way, and at last any pull found."""
    runs, origins = (one, other), (one.t, other.t)
    until = min(limits.whole("until", until, 0, limits.MAX_HORIZON), one.end, other.end)
    done = 0
    while done < until:
        stop = min(until, done + 1 + min(done, _LONGEST_STRETCH))
        for run in runs:
            for _ in run.seeking(max(stop, run.t)):  # Going back would undo pulls made by hand.
                yield None
        differing = np.flatnonzero(one.arms[done:stop] != other.arms[done:stop])
        if differing.size:
            alike = done + int(differing[0])
            one.seek(alike)
            other.seek(alike)
            yield alike + 1
            return
        done = stop
    for run, origin in zip(runs, origins, strict=True):
        run.seek(origin)
