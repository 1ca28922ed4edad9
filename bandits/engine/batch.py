"""Whole simulations: split the work into blocks, and record every run at each checkpoint."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypedDict

import numpy as np

from bandits import limits
from bandits.arrays import Floats, Ints
from bandits.engine.block import Block
from bandits.engine.fast.pool import Pool
from bandits.engine.lanes import Case
from bandits.policies.checks import check_policy
from bandits.policies.contract import Policy, is_built_in
from bandits.problems.problem import Problem

_BLOCK_LANES, _BLOCK_SCORES, _BLOCK_RUNS = 4096, 2**16, 1024


class Batch:
    """The same runs of several cases, all brought to one checkpoint before any goes on."""

    def __init__(self, cases: Sequence[Case], seed: int, runs: range) -> None:
        self._cases, self._seed, self._runs = cases, seed, runs
        self._plan = list(_split(cases, runs))
        self._blocks: list[Block] = []
        self._pool = Pool()
        self.t = 0

    def advance(self, stop: int) -> Iterator[float]:
        """Go on to pull `stop`, yielding the mean t of all runs at short intervals."""
        reached = float(self.t)
        for index, (members, runs) in enumerate(self._plan):
            if index == len(self._blocks):  # Making a block takes time, so it waits its turn.
                cases = [self._cases[member] for member in members]
                self._blocks.append(Block(cases, self._seed, runs, self._pool))
            share = len(members) * len(runs) / (len(self._cases) * len(self._runs))
            for t in self._blocks[index].advance(stop):
                yield reached + share * (t - self.t)
            reached += share * (stop - self.t)
        self.t = stop

    def counts(self, case: int) -> Iterator[Ints]:
        """(runs, arms): one case's pulls so far, a block of runs at a time and in their order."""
        for (members, _), block in zip(self._plan, self._blocks, strict=True):
            if case in members:
                yield block.counts(members.index(case))


def _split(cases: Sequence[Case], runs: range) -> Iterator[tuple[list[int], range]]:
    """Cases that can be scored in one call go together, in blocks that fit the cache."""
    kinds: dict[Hashable, list[int]] = defaultdict(list)
    for index, (policy, problem) in enumerate(cases):
        kinds[_kind(policy, problem.arms) or index, problem.arms].append(index)
    for members in kinds.values():
        lanes = min(_BLOCK_LANES, _BLOCK_SCORES // cases[members[0]][1].arms)
        size = max(1, min(_BLOCK_RUNS, lanes // len(members)))
        for first in range(0, len(runs), size):
            yield members, runs[first : first + size]


def _kind(policy: Policy, arms: int) -> Hashable:
    """Equal for policies that can share a block; None for one that needs its own."""
    if not is_built_in(policy):
        return None
    return policy if policy.draws(arms) else type(policy)


def check_sizes(horizon: object, runs: object, seed: object) -> tuple[int, int, int]:
    """The three as ints, or `ValueError` if one is past its limit."""
    horizon = limits.whole("horizon", horizon, 1, limits.MAX_HORIZON)
    runs = limits.whole("runs", runs, 1, limits.MAX_RUNS)
    limits.whole("pulls", horizon * runs, 1, limits.MAX_PULLS)
    return horizon, runs, limits.whole("seed", seed, 0, limits.MAX_SEED)


class Simulation(TypedDict):
    regret: Floats
    """(runs, checkpoints): pseudo-regret Σ Δ·N."""
    counts: Ints
    """(runs, arms): the pulls of each arm at the horizon."""


def simulate(
    policy: Policy,
    means: Iterable[float],
    T: int,
    n_runs: int,
    seed: int,
    checkpoints: Iterable[int] | None = None,
) -> Simulation:
    """Run a policy `n_runs` times for `T` pulls. Run r equals `Run(policy, means, seed, r)`.

    `regret` has one column for each checkpoint, in the order given; by default one, at `T`.
    """
    problem = Problem(means)
    horizon, runs, seed = check_sizes(T, n_runs, seed)
    given = [horizon] if checkpoints is None else checkpoints
    stops = np.array([limits.whole("checkpoint", t, 0, horizon) for t in given], int)
    check_policy(policy)
    cases = [(policy, problem)]
    regret, counts = np.zeros((runs, len(stops))), np.zeros((runs, problem.arms), np.int64)
    for _, some in _split(cases, range(runs)):  # Nobody watches, so each block runs to its end.
        block, rows = Block(cases, seed, some), slice(some.start, some.stop)
        for stop in sorted({*stops.tolist(), horizon} - {0}):
            for _t in block.advance(stop):
                pass
            counts[rows] = block.counts(0)
            regret[rows, stops == stop] = problem.regret(counts[rows])[:, None]
    return {"regret": regret, "counts": counts}
