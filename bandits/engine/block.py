"""A block of lanes that shares its luck, moved on by whichever exact method is faster."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from bandits.arrays import Floats, Ints
from bandits.engine import lockstep
from bandits.engine.fast.hurdles import HURDLES
from bandits.engine.fast.lookahead import LookAhead
from bandits.engine.fast.pool import Pool
from bandits.engine.fast.rehearsal import Rehearsal
from bandits.engine.fast.window import Window
from bandits.engine.lanes import Case, Lanes
from bandits.engine.luck import Luck
from bandits.policies.catalogue import is_built_in
from bandits.policies.checks import draws_of
from bandits.policies.contract import MemoryPolicy
from bandits.problems.laws import BERNOULLI
from bandits.problems.tally import Tally

_LOCKSTEP_SECONDS, _LOCKSTEP_FLOATS = 0.01, 2**18
_FIRST_TRIAL, _LONGEST_TRIAL, _PATIENCE = 400, 512, 12


def _skips(case: Case) -> bool:
    """Whether a window can take this case's pulls faster than one at a time."""
    policy, problem, _ = case
    stateless = is_built_in(policy) and not isinstance(policy, MemoryPolicy)
    return stateless and problem.fixed and problem.law == BERNOULLI


class Block:
    """Looking ahead wins when stints are long, and lockstep when they are short.

    Both make the same pulls, so the stopwatch may decide. A short window is tried first. One
    that is slower than lockstep is followed by enough lockstep to make the loss a small share.
    """

    def __init__(
        self, cases: Sequence[Case], seed: int, runs: range, pool: Pool | None = None
    ) -> None:
        policy, problem, _ = cases[0]
        self.t = 0
        self._cases = cases
        self._luck = Luck(problem, seed, runs, draws_of(policy, problem.arms), pool)
        self._window: type[Window] = LookAhead if type(policy) in HURDLES else Rehearsal
        self._lockstep_until = _FIRST_TRIAL + problem.arms if _skips(cases[0]) else float("inf")
        self._paces: deque[float] = deque(maxlen=8)
        self._span = 0

    @cached_property
    def lanes(self) -> Lanes:
        """Made late, since drawing the means needs the streams that `advance` seeds bit by bit."""
        return Lanes.start(self._cases, self._luck)

    @cached_property
    def _longest(self) -> int:
        return max(1, self._window.longest(self.lanes, self._luck))

    def advance(self, stop: int) -> Iterator[float]:
        """Go on to pull `stop`, yielding the lanes' mean t at short intervals."""
        for _ in self._luck.seeding:
            yield self.t
        while self.t < stop:
            if self.t < self._lockstep_until:
                self._lockstep(int(min(stop, self._lockstep_until)) - self.t)
                yield self.t
            else:
                yield from self._look_ahead(stop - self.t)

    def results(self, case: int) -> tuple[Tally[Floats], Ints, Floats]:
        """One case's tally so far, and (runs, arms) of its counts and its first means."""
        lanes, own = self.lanes, slice(case * self._luck.runs, (case + 1) * self._luck.runs)
        tally = Tally(*(np.array(values[own]) for values in lanes.tally()))
        return tally, lanes.counts[own].astype(np.int64), lanes.means[own]

    @property
    def _step_seconds(self) -> float:
        """The best recent pace of lockstep: other load, or a short stretch, can only slow it."""
        return min(self._paces, default=_LOCKSTEP_SECONDS)

    def _lockstep(self, most: int) -> None:
        by_time = int(_LOCKSTEP_SECONDS / self._step_seconds)
        moving = 0 if self.lanes.ledger is None else self.lanes.counts.shape[1]
        by_memory = _LOCKSTEP_FLOATS // (len(self.lanes) * (1 + self._luck.width + moving))
        steps = max(1, min(most, by_time, by_memory))
        began = time.perf_counter()
        lockstep.advance(self.lanes, self.t, steps, self._luck)
        if self.t >= self.lanes.counts.shape[1]:  # A warm-up pull needs no scores, so is cheaper.
            self._paces.append((time.perf_counter() - began + 1e-6) / steps)
        self.t += steps

    def _look_ahead(self, most: int) -> Iterator[float]:
        span = self._span or min(self.t // _PATIENCE, _LONGEST_TRIAL)
        steps = min(most, self._longest, span)
        seconds, began = 0.0, time.perf_counter()
        for made in self._window(self.lanes, self.t, steps).cross(self._luck):
            seconds += time.perf_counter() - began
            yield self.t + made
            began = time.perf_counter()
        self.t += steps
        slowness = seconds / (steps * self._step_seconds)
        if slowness < 1:
            self._span = 64 * span
        elif slowness < 2 and not self._span:  # A short trial waits long for its slowest lane.
            self._span = 4 * span
        else:
            lost = (slowness - 1) * steps
            self._span, self._lockstep_until = 0, self.t + int(min(_PATIENCE * lost, 2 * self.t))
