"""The runs that the Live settings describe: the main one, and those shown beside it."""

from collections.abc import Iterator
from dataclasses import replace

from bandits import Policy, Run
from tui.tabs.live.settings import HandPulls, Live


class LiveRuns:
    """All are on the same luck and, when `reach` has finished, at the same t."""

    def __init__(self, setup: Live) -> None:
        self._setup = setup
        self.main = self._moving = self._start(setup.policy)
        self.pinned = self._start(setup.compare) if setup.compare else None
        self._alone = self._start(setup.policy)
        self._replay = {self.main: list(setup.by_hand)}
        if self.pinned:
            self._replay[self.pinned] = list(setup.compare_by_hand)

    @property
    def alone(self) -> Run | None:
        """The policy left to itself, once the main run has had a pull by hand."""
        return self._alone if self.main.by_hand else None

    def setup(self, at: int) -> Live:
        """The settings that would rebuild these runs at `at`."""
        by_hand, pinned = (self._hand_pulls(run, at) for run in (self.main, self.pinned))
        return replace(self._setup, at=at, by_hand=by_hand, compare_by_hand=pinned)

    def reach(self, t: int) -> Iterator[float]:
        """Bring every run to `t` in short pieces, yielding the share of the way."""
        runs = [*self._replay, *([self._alone] if self._hand_pulls(self.main, t) else [])]
        for index, run in enumerate(runs):
            for reached in self._seek(run, t):
                yield (index + reached / t) / len(runs)

    @property
    def stuck_at(self) -> int:
        """After a policy has failed: the t that its run had reached."""
        return self._moving.t

    def _seek(self, run: Run, t: int) -> Iterator[int]:
        self._moving = run
        waiting = self._replay.get(run, [])
        waiting[:] = [pull for pull in waiting if pull[0] <= t]
        while waiting:
            yield from run.seeking(waiting[0][0] - 1)
            run.pull(waiting.pop(0)[1])
        yield from run.seeking(t)

    def _hand_pulls(self, run: Run | None, at: int) -> HandPulls:
        pulls = [*run.by_hand.items(), *self._replay[run]] if run else []
        return tuple(pull for pull in pulls if pull[0] <= at)

    def _start(self, policy: Policy) -> Run:
        return Run(policy, self._setup.problem.means, self._setup.seed, self._setup.run)
