"""The reference engine: every lane makes one pull, then every lane makes the next."""

import numpy as np

from bandits.engine.fast.argmax import best_arms
from bandits.engine.lanes import Lanes, flat
from bandits.engine.luck import Luck
from bandits.policies.choosing import scores_of, warm_up_arms
from bandits.policies.contract import MemoryPolicy, Seen
from bandits.problems import tally


def advance(lanes: Lanes, done: int, steps: int, luck: Luck) -> None:
    """Make `steps` pulls after the first `done`."""
    policy, law, lane = lanes.policy, luck.problem.law, np.arange(len(lanes))
    counts, sums = flat(lanes.counts), flat(lanes.sums)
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
            arm = best_arms(scores_of(policy, seen, noise[step]), seen.t, lanes.tie_keys)
        reward = law.pay(draws[step], arm, means[step][lane, arm])
        pulled = arm * len(lane) + lane
        counts[pulled] += 1.0
        sums[pulled] += reward
        seen.t += 1
        if isinstance(policy, MemoryPolicy):
            policy.update(seen, arm, np.asarray(reward, float))
        arms[step] = arm

    if lanes.ledger is not None:
        lanes.ledger = tally.extended(lanes.ledger, means, arms)
