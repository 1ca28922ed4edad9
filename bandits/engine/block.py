"""A block of lanes that shares its luck, moved on by whichever exact method is faster."""

import time
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from bandits.arrays import Ints
from bandits.engine import lockstep
from bandits.engine.fast.hurdles import HURDLES
from bandits.engine.fast.lookahead import LookAhead
from bandits.engine.fast.pool import Pool
from bandits.engine.fast.rehearsal import Rehearsal
from bandits.engine.fast.window import Window
from bandits.engine.lanes import Case, Lanes
from bandits.engine.luck import Luck
from bandits.policies.contract import is_built_in

_LOCKSTEP_SECONDS, _LOCKSTEP_FLOATS = 0.01, 2**18
_FIRST_TRIAL, _LONGEST_TRIAL, _PATIENCE = 400, 512, 12


class Block:
    """Looking ahead wins when stints are long, and lockstep when they are short.

    Both make the same pulls, so the stopwatch may decide. A short window is tried first. One
    that is slower than lockstep is followed by enough lockstep to make the loss a small share.
    """

    def __init__(
        self, cases: Sequence[Case], seed: int, runs: range, pool: Pool | None = None
    ) -> None:
        policy, problem = cases[0]
        self.lanes = Lanes.start(cases, len(runs))
        self.t = 0
        self._luck = Luck(seed, runs, policy.draws(problem.arms), pool)
        self._window: type[Window] = LookAhead if type(policy) in HURDLES else Rehearsal
        self._longest = max(1, self._window.longest(self.lanes, self._luck))
        self._lockstep_until = _FIRST_TRIAL + problem.arms if is_built_in(policy) else float("inf")
        self._paces: deque[float] = deque(maxlen=8)
        self._span = 0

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

    def counts(self, case: int) -> Ints:
        """(runs, arms): one case's pulls so far."""
        runs = self._luck.runs
        return self.lanes.counts[case * runs :][:runs].astype(np.int64)

    @property
    def _step_seconds(self) -> float:
        """The best recent pace of lockstep: other load, or a short stretch, can only slow it."""
        return min(self._paces, default=_LOCKSTEP_SECONDS)

    def _lockstep(self, most: int) -> None:
        by_time = int(_LOCKSTEP_SECONDS / self._step_seconds)
        by_memory = _LOCKSTEP_FLOATS // (len(self.lanes) * (1 + self._luck.width))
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
