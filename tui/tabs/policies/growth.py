"""How regret grows: what a late pull costs, and what a fixed ε must go on costing."""

from typing import NamedTuple

import numpy as np

from bandits import action_value, epsilon_greedy
from bandits.experiments.regret import RegretSpec
from bandits.experiments.timeline import Timeline


class Late(NamedTuple):
    """The means for one pull, over about the last tenth of the pulls."""

    regret: float
    best_share: float

    @classmethod
    def of(cls, line: Timeline) -> "Late":
        first = int(np.searchsorted(line.t, 0.9 * line.t[-1], side="right"))
        pulls = np.diff(line.t, prepend=0)[first:]
        regret = np.diff(line.regret.mean, prepend=0)[first:].sum() / pulls.sum()
        best_share = np.average(line.best_share.mean[first:], weights=pulls)
        return cls(max(0.0, float(regret)), float(best_share))


def floor(spec: RegretSpec) -> float | None:
    """ε × the mean gap: what exploring costs a pull, if ε and the gaps are fixed."""
    policy, problem = spec.policy, spec.problem
    if isinstance(policy, epsilon_greedy | action_value) and problem.fixed:
        return float(policy.epsilon * problem.gaps.mean()) or None
    return None
