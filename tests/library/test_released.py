"""Programs that were written against release 0.1.0. The values are what it gave them."""

import inspect
from dataclasses import dataclass

import pytest

import bandits as b

ARGUMENTS = {
    "simulate": "policy means T n_runs seed checkpoints",
    "Run": "policy means seed run",
    "PolicyError": "fault file line detail",
    "ucb1": "c",
    "epsilon_greedy": "epsilon",
    "decaying_epsilon_greedy": "c d",
    "optimistic_greedy": "initial pseudo_count",
    "explore_then_commit": "m",
    "hoeffding_bound": "n u",
    "hoeffding_half_width": "n delta",
    "binomial_tail": "n mu u",
    "bernoulli_kl": "p q",
    "ucb1_pull_bound": "gap horizon",
    "lai_robbins_pulls": "mu best horizon",
    "lai_robbins_constant": "means",
    "empirical_means": "counts sums",
    "pad": "text width",
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments_keep_their_names_and_places_and_new_ones_may_be_left_out(name):
    then = ARGUMENTS[name].split()
    now = list(inspect.signature(getattr(b, name)).parameters.values())
    assert [argument.name for argument in now[: len(then)]] == then
    assert all(argument.default is not argument.empty for argument in now[len(then) :])


def decision(policy, t):
    run = b.Run(policy, [0, 1, 1])
    run.seek(t)
    return run.decision()


def test_an_arm_that_is_picked_to_explore_scores_2_and_is_not_tied_with_an_untried_one():
    policy = b.epsilon_greedy(1)
    assert sorted(decision(policy, 9).scores)[-1] == 2
    assert all(decision(policy, t).tied == tuple(range(t + 1, 3)) for t in range(3))


def test_explore_then_commit_scores_its_lead():
    assert decision(b.explore_then_commit(2), 9).scores.tolist() == [0, 7, 1]


def test_a_commitment_outweighs_means_of_any_size():
    run = b.Run(b.explore_then_commit(1), b.Problem.from_table([[0, 0], [0, -1], *[[-99, 0]] * 9]))
    run.seek(11)
    assert run.counts.tolist() == [10, 1]


def test_a_subclass_of_thompson_keeps_its_own_positional_arguments():
    @dataclass(frozen=True)
    class Shy(b.thompson):
        shyness: float

    assert (Shy(3).shyness, Shy(3).alpha) == (3, 1)
