"""Looking ahead without a hurdle: guess each lane's next pulls, then check the guess.

Scoring many imagined states in one call does no less arithmetic than lockstep, but spends far
less on calls. It is exact, since the imagined states are the real ones up to the first surprise.
"""

from collections.abc import Iterator

import numpy as np

from bandits.arrays import Floats, Ints
from bandits.engine.fast.by_arm import best_arms
from bandits.engine.fast.window import Window
from bandits.engine.lanes import Lanes
from bandits.engine.luck import Luck

_WINDOW_FLOATS, _ROUND_SCORES, _LONGEST_PLAN = 2**22, 2**14, 128


class Rehearsal(Window):
    """For a built-in policy that has no hurdle."""

    @staticmethod
    def longest(lanes: Lanes, luck: Luck) -> int:
        return min(_WINDOW_FLOATS // (luck.runs * (1 + luck.width)), 2**16)

    def draw(self, luck: Luck) -> Iterator[None]:
        # All runs end to end. What a plan reads past its run's end is never acted on.
        self.draws: Floats = luck.draws(self.done, self.steps).reshape(-1)
        self.noise: Floats = np.empty((luck.runs * self.steps, luck.width))
        by_run = self.noise.reshape(luck.runs, self.steps, -1)
        for runs in luck.helpings(self.steps * (1 + luck.width)):
            by_run[runs] = luck.noise(self.steps, runs)
            yield
        self.forecast: Ints = np.empty((0, len(self.lanes)), np.int64)

    def keep(self, going: Ints) -> None:
        super().keep(going)
        self.forecast = self.forecast[:, going]

    def round(self) -> None:
        """Arrays here are (pulls ahead, lanes), with arms in front where there are three axes."""
        lanes, lane = self.lanes, self.lane
        plan = self._plan()
        ahead = self.clock + np.arange(len(plan))[:, None]
        at = lanes.run * self.steps + ahead
        draws = self.draws.take(at, mode="clip")
        pulled = plan == np.arange(lanes.means.shape[1])[:, None, None]
        counts = _before_each(pulled, lanes.counts)
        sums = _before_each(pulled & (draws < lanes.means.T[:, None]), lanes.sums)
        t, noise = (ahead + (self.done + 1.0))[..., None], self.noise.take(at, axis=0, mode="clip")
        choice = best_arms(lanes.policy.scores(counts, sums, t, noise), self.tie_luck(t[..., 0]))

        # The plan holds up to the first surprise, and the choice made there is right as well.
        surprise = choice != plan
        surprise[-1] = True
        going = self.clock < self.steps
        held = np.minimum(surprise.argmax(axis=0), self.steps - 1 - self.clock) * going
        arm = choice[held, lane]
        lanes.counts[:], lanes.sums[:] = counts[held, lane], sums[held, lane]
        lanes.counts[lane, arm] += going
        lanes.sums[lane, arm] += going & (draws[held, lane] < lanes.means[lane, arm])
        self.clock += held + going

        # Later choices came from states that were only slightly off, so they are the next guess.
        later = np.arange(1, len(plan) + 1)[:, None] + held
        usual = best_arms(lanes.counts)
        self.forecast = np.vstack([choice, usual])[np.minimum(later, len(plan)), lane]

    def _plan(self) -> Ints:
        """The forecast, made up to length with each lane's most-pulled arm."""
        length = max(2, min(_ROUND_SCORES // self.lanes.counts.size, _LONGEST_PLAN))
        missing = length - len(self.forecast)
        if missing <= 0:
            return self.forecast
        return np.vstack([self.forecast, np.tile(best_arms(self.lanes.counts), (missing, 1))])


def _before_each(added: Ints, totals: Floats) -> Floats:
    """(pulls ahead, lanes, arms): the totals before each planned pull."""
    earlier = np.tri(added.shape[1], k=-1)
    return np.asarray(earlier @ added.astype(float) + totals.T[:, None]).transpose(1, 2, 0)
