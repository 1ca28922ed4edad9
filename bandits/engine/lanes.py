"""The state of many runs. A lane is one run of one policy on one problem."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandits.arrays import Floats, Ints
from bandits.policies.contract import Policy, is_built_in
from bandits.problems.problem import Problem

Case = tuple[Policy, Problem]


@dataclass
class Lanes:
    """Arrays are (lanes, arms), stored arm by arm so that numpy's inner loops are long."""

    policy: Policy
    """One policy for all lanes. A parameter that differs between them is a (lanes, 1) array."""
    means: Floats
    counts: Floats
    sums: Floats
    run: Ints
    """(lanes,): which row of the random numbers each lane reads."""

    @classmethod
    def start(cls, cases: Sequence[Case], runs: int) -> "Lanes":
        """`runs` fresh lanes for each case. The policies must be of one class."""
        policy = cases[0][0]
        if len(cases) > 1:
            policy = copy.copy(policy)
            for name in vars(policy):
                values = [getattr(other, name) for other, _ in cases]
                if len(set(values)) > 1:
                    vars(policy)[name] = np.repeat(values, runs)[:, None]
        means = np.asfortranarray(np.repeat([problem.means for _, problem in cases], runs, axis=0))
        run = np.tile(np.arange(runs), len(cases))
        return cls(policy, means, np.zeros_like(means), np.zeros_like(means), run)

    def __len__(self) -> int:
        return len(self.run)

    def select(self, lanes: Ints) -> "Lanes":
        """A copy that holds only the given lanes."""
        policy = copy.copy(self.policy)
        if is_built_in(policy):
            for name, value in vars(policy).items():
                if isinstance(value, np.ndarray):
                    vars(policy)[name] = value[lanes]
        means, counts, sums = (rows(a, lanes) for a in (self.means, self.counts, self.sums))
        return Lanes(policy, means, counts, sums, self.run[lanes])


def rows(array: NDArray[Any], lanes: Ints) -> NDArray[Any]:
    """`array[lanes]`, still stored arm by arm."""
    return array.T.take(lanes, axis=1).T


def flat(array: NDArray[Any]) -> NDArray[Any]:
    """A writable 1-D view, in which an arm of a lane is at `arm * len(lanes) + lane`."""
    return array.ravel(order="F")


def best_arms(scores: Floats) -> Ints:
    """(..., arms) -> (...): the highest score's arm, and the lowest-numbered one in a tie."""
    if scores.size < 2000:
        return np.asarray(scores.argmax(axis=-1))
    # argmax pays for each row. Whole-array passes are faster once there are many rows.
    arms = scores.shape[-1]
    is_top = scores == scores.max(axis=-1, keepdims=True)
    countdown = is_top.view(np.uint8) * np.arange(arms, 0, -1, dtype=np.uint8)
    return np.asarray(np.subtract(arms, countdown.max(axis=-1), dtype=np.int64))
