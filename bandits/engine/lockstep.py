"""The reference engine: every lane makes one pull, then every lane makes the next."""

import numpy as np

from bandits.engine.lanes import Lanes, best_arms, flat
from bandits.engine.luck import Luck
from bandits.policies.checks import scorer


def advance(lanes: Lanes, done: int, steps: int, luck: Luck) -> None:
    """Make `steps` pulls after the first `done`."""
    scores, width, lane = scorer(lanes.policy), len(lanes), np.arange(len(lanes))
    means, counts, sums = flat(lanes.means), flat(lanes.counts), flat(lanes.sums)
    warm_up = lanes.counts.shape[1] if lanes.policy.warm_up else 0
    draws = luck.draws(steps).T[:, lanes.run]  # (steps, lanes)
    noise = luck.noise(steps).swapaxes(0, 1)[:, lanes.run]  # (steps, lanes, the policy's draws)
    for step, t in enumerate(range(done + 1, done + steps + 1)):
        if t <= warm_up:
            pulled = (t - 1) * width + lane
        else:
            pulled = best_arms(scores(lanes.counts, lanes.sums, t, noise[step])) * width + lane
        counts[pulled] += 1.0
        sums[pulled] += draws[step] < means[pulled]
