"""The reference engine: every lane makes one pull, then every lane makes the next.

It defines what a run is. The tests hold each path in `fast/` equal to it.
"""

import numpy as np

from bandits.engine.lanes import Lanes
from bandits.engine.luck import Luck
from bandits.policies.choosing import highest, scores_of, warm_up_arms
from bandits.policies.contract import MemoryPolicy, Seen
from bandits.problems import tally


def advance(lanes: Lanes, done: int, steps: int, luck: Luck) -> None:
    """Make `steps` pulls after the first `done`."""
    policy, law, lane = lanes.policy, luck.problem.law, np.arange(len(lanes))
    draws = luck.draws(done, steps).T[:, lanes.run]  # (steps, lanes)
    noise = luck.noise(steps).swapaxes(0, 1)[:, lanes.run]  # (steps, lanes, the policy's draws)
    if lanes.ledger is None:
        means = np.broadcast_to(lanes.means, (steps, *lanes.means.shape))
    else:
        means = luck.moving_means(done, steps)[:, lanes.run]
    arms = np.empty((steps, len(lanes)), np.int64)
    seen = Seen(lanes.counts, lanes.sums, done + 1, lanes.memory)

    for step in range(steps):
        arm = warm_up_arms(policy, seen.counts)
        if arm is None:
            arm = highest(scores_of(policy, seen, noise[step]), seen.t, lanes.tie_keys)
        reward = law.pay(draws[step], arm, means[step][lane, arm])
        lanes.counts[lane, arm] += 1.0
        lanes.sums[lane, arm] += reward
        seen.t += 1
        if isinstance(policy, MemoryPolicy):
            policy.update(seen, arm, np.asarray(reward, float))
        arms[step] = arm

    if lanes.ledger is not None:
        lanes.ledger = tally.extended(lanes.ledger, means, arms)
