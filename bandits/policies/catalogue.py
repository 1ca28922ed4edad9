"""The built-in policies, under the names that scripts and `--policy` use."""

from bandits.policies.contract import Policy
from bandits.policies.greedy import (
    DecayingEpsilonGreedy,
    EpsilonGreedy,
    ExploreThenCommit,
    OptimisticGreedy,
)
from bandits.policies.kl_ucb import KLUCB
from bandits.policies.thompson import Thompson
from bandits.policies.ucb import MOSS, UCB1, UCBV, UCB1Tuned

ucb1 = UCB1
epsilon_greedy = EpsilonGreedy
decaying_epsilon_greedy = DecayingEpsilonGreedy
optimistic_greedy = OptimisticGreedy
kl_ucb = KLUCB
thompson = Thompson
ucb1_tuned = UCB1Tuned
ucb_v = UCBV
moss = MOSS
explore_then_commit = ExploreThenCommit

BUILT_IN: dict[str, type[Policy]] = {
    name: kind for name, kind in globals().items() if name.islower() and isinstance(kind, type)
}
