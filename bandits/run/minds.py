"""What a policy knew at any pull of one run, and so how it scored the arms there."""

import numpy as np

from bandits import limits
from bandits.arrays import Floats, Ints
from bandits.policies.choosing import scores_of
from bandits.policies.contract import MemoryPolicy, Policy, Seen
from bandits.policies.faults import PolicyError, place
from bandits.policies.plain import Plain
from bandits.run.record import Record

_RECENT_EVERY, _RECENT_KEPT, _LASTING_EVERY, _BYTES_A_PULL = 32, 64, 1024, 8


class Mind:
    """For a policy without memory, the record says all."""

    def __init__(self, policy: Policy, record: Record) -> None:
        self._policy, self._record = policy, record

    def seen(self, done: int) -> Seen:
        """What the policy knew after `done` pulls. It is not to be changed."""
        counts, sums = self._record.totals(done)
        return Seen(counts[None], sums[None], done + 1, {})

    def scores(self, seen: Seen, noise: Floats) -> Floats:
        return scores_of(self._policy, seen, noise)

    def catch_up(self) -> bool:
        """Do a little of any long work that the next pull needs. False if there was none."""
        return False

    def rewind(self) -> None:
        """The record has been cut short."""


class Remembering(Mind):
    """Restores the latest snapshot of the memory, and replays the recorded pulls from there."""

    _policy: MemoryPolicy

    def __init__(self, policy: MemoryPolicy, record: Record, seed: int, run: int) -> None:
        super().__init__(policy, record)
        self._now = super().seen(0)
        self._now.memory = policy.start(np.array([run]), len(record.counts), seed)
        size = sum(array.nbytes for array in self._now.memory.values())
        self._period = _LASTING_EVERY * (1 + size // (_BYTES_A_PULL * _LASTING_EVERY))
        self._lasting = [_copied(self._now)]
        self._recent: dict[int, Seen] = {}

    def seen(self, done: int) -> Seen:
        """It is good until the next call."""
        if not 0 <= done - _made(self._now) < _RECENT_EVERY:
            lasting = self._lasting[min(done // self._period, len(self._lasting) - 1)]
            snapshots = lasting, self._now, *self._recent.values()
            self._now = _copied(max((s for s in snapshots if _made(s) <= done), key=_made))
        while _made(self._now) < done:
            self._learn()
        return self._now

    def rewind(self) -> None:
        length = self._record.length
        del self._lasting[length // self._period + 1 :]
        self._recent = {made: seen for made, seen in self._recent.items() if made <= length}
        if _made(self._now) > length:
            self._now = _copied(self._lasting[-1])

    def _learn(self) -> None:
        _replay_one(self._policy, self._now, self._record)
        made = _made(self._now)
        if made == len(self._lasting) * self._period:
            self._lasting.append(_copied(self._now))
        elif made % _RECENT_EVERY == 0:
            self._recent[made] = _copied(self._now)
            if len(self._recent) > _RECENT_KEPT:
                del self._recent[next(iter(self._recent))]


class Playing(Mind):
    """A plain class may hold anything, so it is never copied.

    Its choices are kept. Where the record changes behind it, a new instance plays it all again.
    """

    _policy: Plain
    _selected: bool
    _failure: PolicyError | None

    def __init__(self, policy: Plain, record: Record, seed: int, run: int) -> None:
        super().__init__(policy, record)
        self._seed, self._run = seed, run
        self._choices: Ints = np.empty(limits.MAX_STEPS + 1, np.uint8)
        self._known = 0
        self._restart()

    def scores(self, seen: Seen, noise: Floats) -> Floats:
        while self._known < seen.t:
            self.catch_up()
        return np.asarray(np.arange(seen.counts.size) == self._choices[seen.t - 1], float)[None]

    def catch_up(self) -> bool:
        if self._known > self._record.length:
            return False
        if self._failure:  # The instance is in an unknown state, so it is not asked again.
            raise self._failure.with_traceback(None)
        try:
            if self._selected:
                _replay_one(self._policy, self._now, self._record)
            else:
                self._select()
        except PolicyError as failure:
            self._failure = failure
            raise
        self._selected = not self._selected
        return True

    def rewind(self) -> None:
        self._known = min(self._known, self._record.length + 1)
        if self._failure or _made(self._now) > self._record.length:
            self._restart()

    def _restart(self) -> None:
        self._now = self.seen(0)
        self._now.memory = self._policy.start(
            np.array([self._run]), self._now.counts.size, self._seed
        )
        self._selected = False
        self._failure = None

    def _select(self) -> None:
        made, arm = _made(self._now), self._policy.choose(self._now, np.empty((1, 0))).argmax()
        if made < self._known and arm != self._choices[made]:
            raise PolicyError("unseeded", *place(self._policy.author))
        self._choices[made], self._known = arm, max(self._known, made + 1)


def mind_of(policy: Policy, record: Record, seed: int, run: int) -> Mind:
    if isinstance(policy, Plain):
        return Playing(policy, record, seed, run)
    if isinstance(policy, MemoryPolicy):
        return Remembering(policy, record, seed, run)
    return Mind(policy, record)


def _replay_one(policy: MemoryPolicy, seen: Seen, record: Record) -> None:
    """Bring `seen` past the next recorded pull."""
    arm, reward = record.arms.item(_made(seen)), float(record.rewards.item(_made(seen)))
    seen.counts[0, arm] += 1
    seen.sums[0, arm] += reward
    seen.t += 1
    policy.update(seen, np.array([arm]), np.array([reward]))


def _made(seen: Seen) -> int:
    return seen.t - 1


def _copied(seen: Seen) -> Seen:
    memory = {name: array.copy() for name, array in seen.memory.items()}
    return Seen(seen.counts.copy(), seen.sums.copy(), seen.t, memory)
