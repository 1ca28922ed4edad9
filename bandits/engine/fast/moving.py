"""Means that move, and the ledger that is kept of them, stored arm by arm."""

import itertools

from bandits import streams
from bandits.arrays import Floats, Ints
from bandits.engine.fast.by_arm import over_arms
from bandits.engine.fast.pool import PooledLuck
from bandits.engine.lanes import Lanes
from bandits.problems import truth


class MovingMeans:
    """`Luck.moving_means` for a stretch of pulls, and `tally.extended` one pull at a time."""

    def __init__(self, lanes: Lanes, luck: PooledLuck, done: int, steps: int) -> None:
        assert lanes.ledger is not None
        self._regret, self._best_pulls, self._even = lanes.ledger
        self._run, self._runs = lanes.run, luck.runs
        means = _offsets(luck, steps)
        means += truth.listed_means(luck.problem, done, steps)[..., None]
        means = truth.in_range(luck.problem, means)
        self._means = means.reshape(steps, -1)
        self._top = means.max(axis=1).take(lanes.run, axis=1)
        average = over_arms(means.swapaxes(1, 2)) / luck.problem.arms
        self._average = average.take(lanes.run, axis=1)

    def pull(self, step: int, arm: Ints) -> Floats:
        """Enter one pull of each lane in the ledger, and return the means of the arms pulled."""
        mean: Floats = self._means[step][arm * self._runs + self._run]
        gap = self._top[step] - mean
        self._regret += gap
        self._best_pulls += gap == 0
        self._even += self._average[step]
        return mean


def _offsets(luck: PooledLuck, steps: int) -> Floats:
    """(steps, arms, runs): how far the means are from the listed ones at the next pulls."""
    problem = luck.problem
    walk = luck.scratch((steps + 1, problem.arms, luck.runs))
    if not problem.drift:
        walk[:] = luck.offsets.T
        return walk[:-1]
    walk[0], generators = luck.offsets.T, luck.generators(streams.means)
    for some in luck.helpings(steps * problem.arms):
        walk[1:, :, some] = truth.moves(problem, generators[some], steps).transpose(1, 2, 0)
    for before, after in itertools.pairwise(walk):
        after += before
    luck.offsets = walk[-1].T.copy()
    return walk[:-1]
