"""Lockstep again, with the lanes side by side in memory, and the luck prepared in bulk."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandits import streams
from bandits.arrays import Floats, Ints
from bandits.engine.fast.by_arm import flat
from bandits.engine.fast.choices import choose
from bandits.engine.fast.moving import MovingMeans
from bandits.engine.fast.pool import PooledLuck
from bandits.engine.lanes import Lanes
from bandits.policies.choosing import warm_up_arms
from bandits.policies.contract import MemoryPolicy, Seen

_STRETCH_FLOATS = 2**19


def longest(lanes: Lanes, luck: PooledLuck) -> int:
    """The most steps whose luck is drawn at once."""
    moving = luck.problem.arms if luck.problem.moving else 0
    return max(1, _STRETCH_FLOATS // (len(lanes) * (1 + luck.width) + luck.runs * moving))


def march(lanes: Lanes, done: int, steps: int, luck: PooledLuck) -> Iterator[int]:
    """Make `steps` pulls after the first `done`, and yield the number of each once it is made."""
    policy, law, lane = lanes.policy, luck.problem.law, np.arange(len(lanes))
    counts, sums, means = flat(lanes.counts), flat(lanes.sums), flat(lanes.means)
    draws, noise = _by_lane(luck.draws(done, steps), lanes), _by_lane(luck.noise(steps), lanes)
    moving = MovingMeans(lanes, luck, done, steps) if luck.problem.moving else None
    ties = None if lanes.tie_keys is None else _TieLuck(lanes.tie_keys, done, steps)
    seen = Seen(lanes.counts, lanes.sums, done + 1, lanes.memory)
    remembers = isinstance(policy, MemoryPolicy)

    for step in range(steps):
        arm = warm_up_arms(policy, seen.counts) if seen.t <= luck.problem.arms else None
        if arm is None:
            arm = choose(policy, seen, noise[step].T, partial(ties.at, step) if ties else None)
        pulled = arm * len(lane) + lane
        mean = moving.pull(step, arm) if moving else means[pulled]
        reward = np.asarray(law.pay(draws[step], arm, mean), float)
        counts[pulled] += 1.0
        sums[pulled] += reward
        seen.t += 1
        if remembers:
            assert isinstance(policy, MemoryPolicy)
            policy.update(seen, arm, reward)
        yield done + step + 1


def _by_lane(by_run: NDArray[Any], lanes: Lanes) -> NDArray[Any]:
    """(runs, ...) -> (..., lanes). Each case has the same runs, in the same order."""
    cases = len(lanes) // len(by_run)
    runs_last = np.ascontiguousarray(np.moveaxis(by_run, 0, -1))
    return runs_last if cases == 1 else np.tile(runs_last, cases)


class _TieLuck:
    """`streams.tie_luck` for a stretch of pulls, worked out in one call at its first tie."""

    def __init__(self, keys: Ints, done: int, steps: int) -> None:
        self._keys, self._t = keys, np.arange(done + 1, done + steps + 1)

    def at(self, step: int) -> Floats:
        luck: Floats = self._all[step]
        return luck

    @cached_property
    def _all(self) -> Floats:
        return streams.tie_luck(self._keys, self._t[:, None])
