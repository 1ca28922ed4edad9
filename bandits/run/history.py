"""The record of one run's pulls, computed as far as it has been asked for and then kept."""

import numpy as np

from bandits import limits, streams
from bandits.arrays import Bools, Floats, Ints
from bandits.policies.checks import scorer
from bandits.policies.contract import Policy, is_built_in
from bandits.problems.problem import Problem

PAGE = 4096
"""Random numbers are drawn, and totals are noted, a page of pulls at a time."""

_ROUNDS_AT_ONCE, _MOST_SCORES, _SHORT_STINT = 32, 2**14, 4


class History:
    def __init__(self, policy: Policy, problem: Problem, seed: int, run: int) -> None:
        self._policy, self._means, self._stream = policy, np.array(problem.means), (seed, run)
        self._score, self._width = scorer(policy), policy.draws(problem.arms)
        # The system backs these with memory only as they are written.
        self.arms: Ints = np.empty(limits.MAX_STEPS, np.uint8)
        self.rewards: Bools = np.empty(limits.MAX_STEPS, bool)
        self.length = 0
        self.by_hand: dict[int, int] = {}
        self._totals: Floats = np.zeros((2, problem.arms))
        self._page_totals: list[Floats] = [self._totals.copy()]
        self._page = -1
        self._leader, self._streak, self._usual = 0, 0, [0.0] * problem.arms

    def totals(self, t: int) -> tuple[Floats, Floats]:
        """Counts and sums after `t` pulls."""
        page, arms = t // PAGE, len(self._means)
        pulled, paid = self.arms[page * PAGE : t], self.rewards[page * PAGE : t]
        counts, sums = self._page_totals[page]
        return counts + np.bincount(pulled, None, arms), sums + np.bincount(pulled, paid, arms)

    def noise(self, done: int) -> Floats:
        """The policy's uniforms for the pull after the first `done`."""
        if done // PAGE == self._page:
            return np.array(self._noise[done % PAGE])
        return _skipped(streams.noise(*self._stream), done * self._width).random(self._width)

    def overrule(self, t: int, arm: int) -> None:
        """Make pull `t` a pull of `arm`, and forget what followed."""
        self._cut(t - 1)
        self.by_hand[t] = arm
        self._turn_page()
        self._record(arm, 1)

    def undo_after(self, t: int) -> None:
        """Forget the pulls made by hand after pull `t`, and all that came of them."""
        if undone := sorted(pull for pull in self.by_hand if pull > t):
            self._cut(undone[0] - 1)
            for pull in undone:
                del self.by_hand[pull]

    def extend(self, target: int) -> None:
        """Compute a few milliseconds' worth of pulls towards `target`."""
        for _ in range(_ROUNDS_AT_ONCE):
            if self.length >= target:
                return
            self._turn_page()
            arm = self._choose()
            room = min(target - self.length, PAGE - self.length % PAGE)
            self._record(arm, self._stint(arm, room) if room > 1 else 1)

    def _choose(self) -> int:
        counts, sums = self._totals[:1], self._totals[1:]
        if self._policy.warm_up and self.length < len(self._means) + len(self.by_hand):
            untried = np.flatnonzero(counts == 0)
            if untried.size:
                return int(untried[0])
        at = self.length % PAGE
        return int(self._score(counts, sums, self.length + 1, self._noise[at : at + 1]).argmax())

    def _stint(self, arm: int, room: int) -> int:
        """How many pulls in a row go to `arm`, which has just been chosen: at least this many.

        It scores the states that pulling `arm` again and again would lead to, all in one call.
        They are the real states up to the first at which another arm is chosen.
        """
        arms, at = len(self._means), self.length % PAGE
        expected = max(self._usual[arm], self._streak if arm == self._leader else 0)
        warm = self.length >= arms + len(self.by_hand)
        if expected < _SHORT_STINT or not warm or not is_built_in(self._policy):
            return 1
        ahead = min(room - 1, int(2 * expected) + 32, _MOST_SCORES // arms)
        pulls = np.arange(1.0, ahead + 1)
        counts, sums = np.repeat(self._totals[..., None], ahead, axis=-1)
        counts[arm] += pulls
        sums[arm] += np.cumsum(self._draws[at : at + ahead] < self._means[arm])
        t = (pulls + (self.length + 1))[:, None]
        scores = self._policy.scores(counts.T, sums.T, t, self._noise[at + 1 : at + 1 + ahead])
        # A tie ends the stint too; `_choose` will settle it.
        mine = scores[:, arm].copy()
        scores[:, arm] = -np.inf
        doubt = mine <= scores.max(axis=-1)
        first = int(doubt.argmax())
        return 1 + (first if doubt[first] else ahead)

    def _record(self, arm: int, pulls: int) -> None:
        start, at = self.length, self.length % PAGE
        paid = self._draws[at : at + pulls] < self._means[arm]
        self.length += pulls
        self.arms[start : self.length], self.rewards[start : self.length] = arm, paid
        self._totals[0, arm] += pulls
        self._totals[1, arm] += np.count_nonzero(paid)
        if arm != self._leader:  # Each arm's usual stint says how far ahead to look next time.
            self._usual[self._leader] += (self._streak - self._usual[self._leader]) / 4
            self._leader, self._streak = arm, 0
        self._streak += pulls
        if self.length % PAGE == 0:
            self._page_totals.append(self._totals.copy())

    def _cut(self, length: int) -> None:
        self._totals, self.length = np.array(self.totals(length)), length
        del self._page_totals[length // PAGE + 1 :]

    def _turn_page(self) -> None:
        page = self.length // PAGE
        if page != self._page:
            self._page, start = page, page * PAGE
            self._draws = _skipped(streams.rewards(*self._stream), start).random(PAGE)
            self._noise = np.empty((PAGE, 0))
            if self._width:
                noise = _skipped(streams.noise(*self._stream), start * self._width)
                self._noise = noise.random((PAGE, self._width))


def _skipped(generator: np.random.Generator, numbers: int) -> np.random.Generator:
    """The generator as it would be after `numbers` uniforms, each of which takes one word."""
    assert isinstance(generator.bit_generator, np.random.PCG64)
    generator.bit_generator.advance(numbers)
    return generator
