"""Which bounds on regret hold for a problem, and why the others do not."""

import math
from typing import Literal

from bandits.problems.problem import Problem


def why_no_lai_robbins(problem: Problem) -> Literal["moving", "drawn", "law"] | None:
    """The bound is for one set of means that stay put, under a law whose kl is known."""
    if problem.moving:
        return "moving"
    if problem.drawn:
        return "drawn"
    if problem.law.kl(problem.means[0], problem.means[0]) is None:
        return "law"
    return None


def why_no_ucb1_bound(problem: Problem) -> Literal["moving", "drawn", "unbounded", "table"] | None:
    """The bound is for known gaps, and independent rewards from 0 to 1."""
    if problem.moving:
        return "moving"
    if problem.drawn:
        return "drawn"
    if not problem.law.unit:
        return "unbounded"
    if problem.length is not None:
        return "table"
    return None


def lai_robbins_pulls(problem: Problem, arm: int, horizon: int) -> float | None:
    """ln T / kl(μ, μ*): the fewest pulls of a worse arm by a consistent policy, as T → ∞."""
    if why_no_lai_robbins(problem):
        return None
    kl = problem.law.kl(problem.means[arm], max(problem.means))
    return math.log(horizon) / kl if kl else math.inf


def lai_robbins_constant(problem: Problem) -> float | None:
    """Σ Δ / kl(μ, μ*) over the worse arms: that bound on regret, per unit of ln T."""
    if why_no_lai_robbins(problem):
        return None
    best = max(problem.means)
    divergences = [(best - mean, problem.law.kl(mean, best)) for mean in problem.means]
    return math.fsum(gap / kl for gap, kl in divergences if kl)
