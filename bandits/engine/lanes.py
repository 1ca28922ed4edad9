"""The state of many runs. A lane is one run of one policy on one problem."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np

from bandits import streams
from bandits.arrays import Floats, Ints
from bandits.engine.luck import Luck
from bandits.policies.choosing import start_memory
from bandits.policies.contract import Memory, Policy, Settings
from bandits.problems import tally, truth
from bandits.problems.problem import Problem, Ties
from bandits.problems.tally import Tally

_ALL = slice(None)


class Case(NamedTuple):
    policy: Policy
    """As `checks.prepare` gives it."""
    problem: Problem
    ties: Ties = "lowest"


@dataclass
class Lanes:
    """Arrays are (lanes, arms), stored arm by arm so that numpy's inner loops are long."""

    policy: Policy
    """One policy for all lanes. A parameter that differs between them is a (lanes, 1) array."""
    means: Floats
    """Those of the first pull."""
    counts: Floats
    sums: Floats
    memory: Memory
    run: Ints
    """(lanes,): which row of the random numbers each lane reads."""
    tie_keys: Ints | None
    """(lanes,), if ties are broken at random."""
    ledger: Floats | None
    """(3, lanes), if the means move: see `tally.extended`."""

    @classmethod
    def start(cls, cases: Sequence[Case], luck: Luck) -> "Lanes":
        """A fresh lane for each run of each case. The cases must be of one `batch.kind`."""
        _, problem, ties = cases[0]
        policy = _stacked([case.policy for case in cases], luck.runs)
        offsets = luck.first_offsets()
        means = np.concatenate([truth.first_means(case.problem, offsets) for case in cases])
        means = np.asfortranarray(means)
        run = np.tile(np.arange(luck.runs), len(cases))
        numbers = np.array(luck.numbers)[run]
        return cls(
            policy=policy,
            means=means,
            counts=np.zeros_like(means),
            sums=np.zeros_like(means),
            memory=start_memory(policy, numbers, problem.arms, luck.seed),
            run=run,
            tie_keys=streams.tie_keys(luck.seed, numbers) if ties == "random" else None,
            ledger=np.zeros((3, len(run))) if problem.moving else None,
        )

    def __len__(self) -> int:
        return len(self.run)

    def tally(self, lanes: slice = _ALL) -> Tally[Floats]:
        """These lanes' totals so far."""
        if self.ledger is None:
            return tally.of_counts(self.means[lanes], self.counts[lanes], self.sums[lanes])
        return tally.of_ledger(self.ledger[:, lanes].copy(), self.sums[lanes])


def parameters(policy: Any) -> dict[str, Any]:
    """A built-in policy's fields."""
    return {field.name: getattr(policy, field.name) for field in fields(policy)}


def _stacked(policies: Sequence[Any], runs: int) -> Any:
    """One policy that is each of these in turn, for `runs` lanes."""
    if len(policies) == 1:
        return policies[0]
    differing = {}
    for name in parameters(policies[0]):
        values = [getattr(policy, name) for policy in policies]
        if len(set(values)) > 1:
            differing[name] = Settings(np.repeat(values, runs)[:, None])
    return replace(policies[0], **differing)
