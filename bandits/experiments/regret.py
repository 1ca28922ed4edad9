"""Many runs of a policy on a problem. The comparison, the pulls and the sweep are views of this."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandits.arrays import Floats, Ints
from bandits.engine.batch import Batch
from bandits.experiments.progress import Progress, paced
from bandits.policies.contract import Policy
from bandits.problems.problem import Problem


@dataclass(frozen=True)
class RegretSpec:
    policy: Policy
    problem: Problem
    horizon: int
    runs: int
    seed: int


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All runs after `t` pulls."""

    t: int
    regret: Floats
    """(runs,)"""
    pulls: Ints
    """(arms,): totals over the runs."""
    wrong: int
    """The runs in which some worse arm has more pulls than every best arm."""

    @classmethod
    def of(cls, t: int, problem: Problem, counts: Ints) -> "Checkpoint":
        wrong = counts[:, problem.best].max(axis=1) < counts.max(axis=1)
        return cls(t, problem.regret(counts), counts.sum(axis=0), int(wrong.sum()))

    @classmethod
    def join(cls, parts: Sequence["Checkpoint"]) -> "Checkpoint":
        """One checkpoint from those of consecutive ranges of runs."""
        regret = np.concatenate([part.regret for part in parts])
        pulls = np.sum([part.pulls for part in parts], axis=0)
        return cls(parts[0].t, regret, pulls, sum(part.wrong for part in parts))

    @property
    def runs(self) -> int:
        return len(self.regret)

    @property
    def mean(self) -> float:
        return float(self.regret.mean())

    @property
    def se(self) -> float | None:
        """The standard error of the mean, which one run cannot give."""
        return standard_error(self.regret)

    @cached_property
    def ranking(self) -> Ints:
        """The runs, from the least regret to the most."""
        return self.regret.argsort(kind="stable")

    def percentile(self, percent: float) -> float:
        """Linear between the two nearest runs, as `numpy.percentile` has it."""
        rank = percent / 100 * (self.runs - 1)
        low, high = self.regret[self.ranking[[math.floor(rank), math.ceil(rank)]]]
        return float(low + (high - low) * (rank % 1))

    @property
    def worst_run(self) -> int:
        return int(self.regret.argmax())

    @property
    def median_run(self) -> int:
        """With an even number of runs, the lower of the middle two."""
        return int(self.ranking[(self.runs - 1) // 2])


Curve = tuple[Checkpoint, ...]


def standard_error(values: Floats) -> float | None:
    return float(values.std(ddof=1) / np.sqrt(len(values))) if len(values) > 1 else None


def checkpoints(horizon: int) -> list[int]:
    """1, 2, 5, 10, 20, 50 …, a tenth of the horizon, and the horizon."""
    grid = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    return sorted({*(t for t in grid if t < horizon), horizon // 10, horizon} - {0})


def measure(
    specs: Sequence[RegretSpec], runs: range | None = None
) -> Iterator[Progress[RegretSpec, Curve]]:
    """Run specs that share their horizon, runs and seed; or only some of their `runs`."""
    return paced(_curves(specs, runs or range(specs[0].runs)))


def _curves(
    specs: Sequence[RegretSpec], runs: range
) -> Iterator[tuple[float, dict[RegretSpec, Curve]]]:
    """Every curve that is yielded has reached the same t."""
    horizon = specs[0].horizon
    batch = Batch([(spec.policy, spec.problem) for spec in specs], specs[0].seed, runs)
    curves: dict[RegretSpec, Curve] = {}
    for stop in checkpoints(horizon):
        for t in batch.advance(stop):
            yield t / horizon, curves
        longer = {}
        for index, spec in enumerate(specs):
            parts = []
            for counts in batch.counts(index):
                parts.append(Checkpoint.of(stop, spec.problem, counts))
                yield stop / horizon, curves
            longer[spec] = (*curves.get(spec, ()), Checkpoint.join(parts))
        curves = longer
    yield 1.0, curves
