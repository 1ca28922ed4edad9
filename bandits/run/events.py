"""The moments of a run that are worth stopping at."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bandits import limits
from bandits.arrays import Bools, Floats, Ints
from bandits.policies.checks import checked
from bandits.policies.contract import IndexPolicy, is_built_in
from bandits.run.run import Run

MEMORY = 256
"""A lead or a failed bound is news only if it has not been so within this many pulls."""


@dataclass(frozen=True, order=True)
class Event:
    """After `t` pulls, `arm` has become the most-pulled, is about to return, or has a low bound."""

    t: int
    kind: Literal["leader", "return", "bound"]
    arm: int


def is_neglected(last_pull: int, t: int, arms: int) -> bool:
    """Whether an arm has waited for half the run, and for ten rounds of the arms."""
    return last_pull > 0 and t - last_pull >= max(t / 2, 10 * arms)


def search(run: Run, until: int, bounds: bool = True) -> Iterator[Event | None]:
    """Move `run` on to its next event and yield it, yielding None now and then on the way.

    With no event by `until`, the run goes back to where it was. `bounds=False` leaves out the
    events that depend on the true means.
    """
    origin = done = run.t
    until, arms = min(until, limits.MAX_STEPS - 1), run.problem.arms
    stretch = 64
    while done < until:
        stop = min(until, done + stretch)
        for _ in run.seeking(stop + 1):
            yield None
        found = [*_returns(run, done, stop), *_firsts(run, done, stop, bounds)]
        if found:
            run.seek(min(found).t)
            yield min(found)
            return
        done, stretch = stop, min(2 * stretch, 2**16 // arms if is_built_in(run.policy) else 256)
        yield None
    run.seek(origin)


def last_pull(run: Run, arm: int, t: int) -> int:
    """The number of the arm's last pull among the first `t`, or 0 if it had none."""
    span = 64
    while True:  # Most arms were pulled lately, so look back a little further each time.
        start = max(0, t - span)
        found = np.flatnonzero(run.arms[start:t] == arm)
        if found.size or not start:
            return start + int(found[-1]) + 1 if found.size else 0
        span *= 8


def _returns(run: Run, done: int, stop: int) -> Iterator[Event]:
    """Each t in (done, stop] whose next pull goes to a neglected arm."""
    arms = run.problem.arms
    following = run.arms[done + 1 : stop + 1]
    for arm in np.unique(following).tolist():
        previous = last_pull(run, arm, done + 1)
        times = np.flatnonzero(following == arm) + done + 1
        waits = times - np.append(previous, times[:-1] + 1)
        for t, wait in zip(times[waits >= 10 * arms], waits[waits >= 10 * arms], strict=True):
            if is_neglected(t - wait, t, arms):
                yield Event(int(t), "return", arm)


def _firsts(run: Run, done: int, stop: int, bounds: bool) -> Iterator[Event]:
    """Each arm's first new lead, and first newly failed bound, at a t in (done, stop]."""
    start = max(0, done - MEMORY)
    pulled = run.arms[start:stop] == np.arange(run.problem.arms)[:, None]
    counts, sums = (
        (before[:, None] + np.cumsum(steps, axis=1)).T
        for before, steps in zip(
            run.totals(start), (pulled, pulled & run.rewards[start:stop]), strict=True
        )
    )
    t = np.arange(start + 1, stop + 1)
    tried = counts.min(axis=1, keepdims=True) > 0
    top = counts == counts.max(axis=1, keepdims=True)
    alone = (top.sum(axis=1) == 1) & (t > 1)
    yield from _news("leader", top & alone[:, None], t, done)
    if bounds and isinstance(run.policy, IndexPolicy):
        index = _indices(run.policy, np.maximum(counts, 1), sums, t)
        yield from _news("bound", tried & (index < run.problem.means), t, done)


def _indices(policy: IndexPolicy, counts: Floats, sums: Floats, t: Ints) -> Floats:
    if is_built_in(policy):
        return sums / counts + policy.bonus(counts, sums, t[:, None] + 1.0)
    bonus = [
        checked(policy, policy.bonus, counts[[i]], sums[[i]], int(t[i]) + 1) for i in range(len(t))
    ]
    return np.asarray(sums / counts + np.concatenate(bonus))


def _news(kind: Literal["leader", "bound"], holds: Bools, t: Ints, done: int) -> Iterator[Event]:
    for arm in np.flatnonzero(holds.any(axis=0)).tolist():
        times = t[holds[:, arm]]
        fresh = times[(np.diff(times, prepend=-MEMORY) > MEMORY) & (times > done)]
        if fresh.size:
            yield Event(int(fresh[0]), kind, arm)
