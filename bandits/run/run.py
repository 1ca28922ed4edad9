"""One run that can be stepped, rewound, pulled by hand and asked why."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from bandits import limits
from bandits.arrays import Bools, Floats, Ints
from bandits.policies.checks import check_policy, checked, scorer
from bandits.policies.contract import IndexPolicy, Policy
from bandits.problems.problem import Problem, empirical_means
from bandits.run.history import History


@dataclass(frozen=True, eq=False)
class Decision:
    """The numbers that choose pull `t`. The arrays have one entry an arm."""

    t: int
    counts: Floats
    sums: Floats
    scores: Floats
    """Infinite for an arm that the policy's warm-up has still to try."""
    bonus: Floats | None
    """None unless the policy is an `IndexPolicy`."""
    noise: Floats
    """The policy's own uniforms for this pull."""
    warming_up: bool

    @property
    def means(self) -> Floats:
        return empirical_means(self.counts, self.sums)

    @property
    def arm(self) -> int:
        """The arm that the policy pulls next."""
        return int(self.counts.argmin() if self.warming_up else self.scores.argmax())

    @property
    def tied(self) -> tuple[int, ...]:
        """The other arms with the very same score."""
        level = np.flatnonzero(self.scores == self.scores[self.arm]).tolist()
        return tuple(arm for arm in level if arm != self.arm)


class Run:
    """Run number `run` of `seed`: the same pulls as that row of `simulate`."""

    def __init__(self, policy: Policy, means: Iterable[float], seed: int = 4, run: int = 0) -> None:
        check_policy(policy)
        self.policy, self.problem = policy, Problem(means)
        self.seed = limits.whole("seed", seed, 0, limits.MAX_SEED)
        self.run = limits.whole("run", run, 0, limits.MAX_RUNS - 1)
        self._history = History(policy, self.problem, self.seed, self.run)
        self._t = 0

    @property
    def t(self) -> int:
        """The number of pulls made."""
        return self._t

    @property
    def counts(self) -> Floats:
        return self.totals(self._t)[0]

    @property
    def sums(self) -> Floats:
        return self.totals(self._t)[1]

    @property
    def regret(self) -> float:
        return float(self.problem.regret(self.counts))

    @property
    def arms(self) -> Ints:
        """The arm of each pull so far: a read-only view, good until the run next moves."""
        view = self._history.arms[: self._t]
        view.flags.writeable = False
        return view

    @property
    def rewards(self) -> Bools:
        """Whether each pull so far paid, as a view like `arms`."""
        view = self._history.rewards[: self._t]
        view.flags.writeable = False
        return view

    @property
    def by_hand(self) -> Mapping[int, int]:
        """The pulls made with `pull`: each one's number, and its arm."""
        return MappingProxyType(self._history.by_hand)

    def totals(self, t: int) -> tuple[Floats, Floats]:
        """Each arm's pulls and successes after `t` pulls, for any t up to the present one."""
        return self._history.totals(limits.whole("t", t, 0, self._t))

    def step(self) -> None:
        self.seek(self._t + 1)

    def back(self) -> None:
        """Take back one pull, if there is one."""
        self.seek(max(0, self._t - 1))

    def seek(self, t: int) -> None:
        """Go to just after pull `t`. Going back past a pull made by hand undoes it."""
        for _ in self.seeking(t):
            pass

    def seeking(self, t: int) -> Iterator[int]:
        """`seek` in short pieces, yielding the t reached. It is safe to stop at any of them."""
        target = limits.whole("t", t, 0, limits.MAX_STEPS)
        self._history.undo_after(target)
        while self._history.length < target:
            try:
                self._history.extend(target)
            finally:  # If a policy fails, the run stands just before the pull it could not choose.
                self._t = min(target, self._history.length)
            yield self._t
        self._t = target

    def pull(self, arm: int) -> None:
        """Pull an arm of your own choice, on the same luck. The policy carries on from there."""
        arm = limits.whole("arm", arm, 0, self.problem.arms - 1)
        self._history.overrule(limits.whole("t", self._t + 1, 0, limits.MAX_STEPS), arm)
        self.step()

    def decision(self, t: int | None = None) -> Decision:
        """Why the policy chooses as it does now, or did after `t` pulls."""
        done, policy = self._t if t is None else t, self.policy
        counts, sums = self.totals(done)
        noise = self._history.noise(done)
        waiting = (counts == 0) & policy.warm_up
        # A policy with a warm-up never meets N = 0 or t = 1. Stand-ins do, and are then replaced.
        seen = (counts + waiting)[None], sums[None], max(done + 1, 1 + policy.warm_up)
        scores = np.where(waiting, np.inf, scorer(policy)(*seen, noise[None])[0])
        bonus = None
        if isinstance(policy, IndexPolicy):
            bonus = np.where(waiting, np.inf, checked(policy, policy.bonus, *seen)[0])
        return Decision(done + 1, counts, sums, scores, bonus, noise, bool(waiting.any()))
