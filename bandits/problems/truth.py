"""Each arm's true mean in a given run at a given pull."""

from collections.abc import Sequence

import numpy as np

from bandits.arrays import Floats
from bandits.problems.problem import Problem


def is_random(problem: Problem) -> bool:
    """Whether the means need each run's `streams.means`."""
    return problem.drawn or problem.drift > 0


def first_offsets(problem: Problem, runs: int, generators: Sequence[np.random.Generator]) -> Floats:
    """(runs, arms): how far each run's means start from the listed ones."""
    if not problem.drawn:
        return np.zeros((runs, problem.arms))
    return problem.spread * np.array([rng.standard_normal(problem.arms) for rng in generators])


def first_means(problem: Problem, offsets: Floats) -> Floats:
    """(runs, arms): the means at the first pull, and for ever if they do not move."""
    return in_range(problem, problem.means + offsets)


def moving_means(
    problem: Problem,
    offsets: Floats,
    generators: Sequence[np.random.Generator],
    done: int,
    steps: int,
) -> tuple[Floats, Floats]:
    """(steps, runs, arms): the means at the pulls after the first `done`; and the next offsets."""
    listed = listed_means(problem, done, steps)[:, None]
    if not problem.drift:
        return in_range(problem, listed + offsets), offsets
    moved = moves(problem, generators, steps).swapaxes(0, 1)
    walk = np.concatenate([offsets[None], moved]).cumsum(axis=0)
    return in_range(problem, listed + walk[:-1]), walk[-1].copy()


def moves(problem: Problem, generators: Sequence[np.random.Generator], steps: int) -> Floats:
    """(runs, steps, arms): how far each mean drifts after each of the next pulls."""
    normals = np.empty((len(generators), steps, problem.arms))
    for generator, row in zip(generators, normals, strict=True):
        generator.standard_normal(out=row)
    return problem.drift * normals


def listed_means(problem: Problem, done: int, steps: int) -> Floats:
    """(steps, arms): the means that the problem lists for the pulls after the first `done`."""
    switch_times = [t for t, _ in problem.switches]
    stages = np.array([problem.means, *(means for _, means in problem.switches)])
    return stages[np.searchsorted(switch_times, np.arange(done, done + steps) + 1, "right")]


def in_range(problem: Problem, means: Floats) -> Floats:
    """Where rewards lie from 0 to 1, a mean that strays past either end is reflected back."""
    if not problem.law.unit or not is_random(problem):
        return means
    folded = means % 2
    return np.minimum(folded, 2 - folded)
