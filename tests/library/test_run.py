"""One run, against values worked out apart from this code."""

import numpy as np
import pytest

import bandits as b
from bandits.run import events

EASY, HARD = b.PRESETS["easy"], b.PRESETS["hard"]


def at(t, c=2, seed=4, means=EASY):
    run = b.Run(b.ucb1(c), means, seed)
    run.seek(t)
    return run


@pytest.mark.parametrize(
    ("t", "counts", "sums", "ucb", "arm", "tied"),
    [
        (10, [2, 1, 1, 4, 2], [0, 0, 0, 3, 1], [1.5485, 2.1899, 2.1899, 1.845, 2.0485], 1, (2,)),
        (18, [2, 2, 4, 6, 4], [0, 0, 2, 4, 1], [1.7159, 1.7159, 1.7134, 1.6574, 1.4634], 0, (1,)),
        (
            100,
            [9, 9, 17, 24, 41],
            [2, 2, 9, 15, 33],
            [1.2349, 1.2349, 1.2663, 1.2452, 1.2794],
            4,
            (),
        ),
        (
            1000,
            [35, 74, 77, 223, 591],
            [7, 30, 32, 132, 408],
            [0.8283, 0.8375, 0.8392, 0.8408, 0.8433],
            4,
            (),
        ),
        (
            10000,
            [66, 195, 189, 893, 8657],
            [14, 85, 81, 536, 6040],
            [0.7404, 0.7433, 0.7408, 0.7438, 0.7438],
            3,
            (),
        ),
    ],
)
def test_the_lectures_trace(t, counts, sums, ucb, arm, tied):
    decision = at(t).decision()
    assert (decision.counts.tolist(), decision.sums.tolist()) == (counts, sums)
    assert decision.scores == pytest.approx(ucb, abs=5e-5)
    assert (decision.t, decision.arm, decision.tied) == (t + 1, arm, tied)
    assert np.array_equal(decision.means + decision.bonus, decision.scores)


def test_the_runs_worth_teaching():
    assert at(10_000, c=0.1).regret == pytest.approx(6.2)
    assert at(10_000, c=0.1, seed=208).regret == pytest.approx(479.1)
    assert at(10_000, seed=208).regret == pytest.approx(218.7)
    assert (np.flatnonzero(at(4764, 0.1, 208).arms == 4) + 1).tolist() == [5, 32, 33, 34, 44, 4764]
    assert (np.flatnonzero(at(53_001, 0.1, 46).arms == 4) + 1).tolist() == [5, 34, 2188, 53_001]
    assert at(100_000, 0.25, 145, HARD).counts[4] == 12


def test_rewards_come_from_the_runs_own_stream():
    run = b.Run(b.thompson(), EASY, seed=9, run=3)
    run.seek(5000)
    luck = np.random.default_rng([9, 3]).random(5000)
    assert np.array_equal(run.rewards, luck < np.array(EASY)[run.arms])


def test_any_route_to_a_t_gives_the_same_state():
    run = at(9000)
    for t in 4096, 0, 4095, 20_000, 8192, 17:
        run.seek(t)
        assert np.array_equal(run.decision().scores, at(t).decision().scores)
    run.seek(0)
    run.back()
    assert run.t == 0


def test_an_idle_arms_bonus_grows():
    assert at(2, means=[0, 1]).decision().bonus[0] == pytest.approx(1.482304)


@pytest.mark.parametrize("c", [0, 2])
def test_an_untried_arm_is_next_and_infinite(c):
    decision = at(1, c, means=[1, 0]).decision()
    assert (decision.arm, decision.scores[1], decision.warming_up) == (1, np.inf, True)


def test_a_pull_by_hand_meets_the_same_luck_and_is_undone_by_going_back():
    run = at(5000)
    run.seek(100)
    run.pull(0)
    assert run.counts.tolist() == [10, 9, 17, 24, 41]
    assert run.rewards[-1] == (np.random.default_rng(4).random(101)[-1] < 0.2)
    run.seek(6000)
    run.seek(101)
    assert dict(run.by_hand) == {101: 0}
    run.back()
    run.seek(1000)
    assert (run.counts.tolist(), dict(run.by_hand)) == ([35, 74, 77, 223, 591], {})


def test_the_warm_up_finishes_after_pulls_by_hand():
    run = at(0)
    for _ in range(7):
        run.pull(2)
    run.seek(11)
    assert run.arms[7:].tolist() == [0, 1, 3, 4]


def test_events_include_the_failed_bound_and_the_return_of_the_starved_arm():
    run, found = at(0, 0.1, 208), []
    while event := next(filter(None, events.search(run, 10_000)), None):
        found.append((event.t, event.kind, event.arm))
        assert run.t == event.t
    assert (4763, "return", 4) in found
    assert (5, "bound", 4) in found
    lead = next(t for t, kind, arm in found if (kind, arm) == ("leader", 4) and t > 4763)
    counts = at(lead, 0.1, 208).counts
    assert counts[4] == counts[3] + 1
    assert run.t == found[-1][0]
