"""Bernoulli bandits: policies, one steppable run, a fast exact engine, and the theory.

The names in `__all__` are the public interface. The submodules are private to the project.
"""

from bandits.engine.batch import simulate
from bandits.policies.catalogue import (
    decaying_epsilon_greedy,
    epsilon_greedy,
    explore_then_commit,
    kl_ucb,
    moss,
    optimistic_greedy,
    thompson,
    ucb1,
    ucb1_tuned,
    ucb_v,
)
from bandits.policies.checks import PolicyError
from bandits.policies.contract import IndexPolicy, Policy
from bandits.problems.problem import DEFAULT_MEANS, PRESETS, empirical_means
from bandits.run.run import Decision, Run
from bandits.text import pad
from bandits.theory import (
    bernoulli_kl,
    binomial_tail,
    hoeffding_bound,
    hoeffding_half_width,
    lai_robbins_constant,
    lai_robbins_pulls,
    ucb1_pull_bound,
)

__all__ = [
    "DEFAULT_MEANS",
    "PRESETS",
    "Decision",
    "IndexPolicy",
    "Policy",
    "PolicyError",
    "Run",
    "bernoulli_kl",
    "binomial_tail",
    "decaying_epsilon_greedy",
    "empirical_means",
    "epsilon_greedy",
    "explore_then_commit",
    "hoeffding_bound",
    "hoeffding_half_width",
    "kl_ucb",
    "lai_robbins_constant",
    "lai_robbins_pulls",
    "moss",
    "optimistic_greedy",
    "pad",
    "simulate",
    "thompson",
    "ucb1",
    "ucb1_pull_bound",
    "ucb1_tuned",
    "ucb_v",
]
