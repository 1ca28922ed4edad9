"""The Live tab, and asking the room."""

import re

import pytest

from tests.app.helpers import SMALL, screen, start, words


def pulls(text):
    """The table's column N. The labels under a picture's axis would look like a row."""
    text = re.sub(r"┬.*\n.*", "", text)
    return [int(n.replace(",", "")) for n in re.findall(r"^ [ *][ >] +\d+ +([\d,]+) ", text, re.M)]


def test_stepping_and_jumping():
    session = start("--at 1000")
    before = screen(session)
    assert pulls(before) == [35, 74, 77, 223, 591]
    assert pulls(screen(session, "step")) == [35, 74, 77, 223, 592]
    assert screen(session, "back") == before
    assert pulls(screen(session, "decade")) == [66, 195, 189, 893, 8657]
    assert pulls(screen(session, "decade_back", "decade_back")) == [9, 9, 17, 24, 41]
    assert pulls(screen(session, "restart", "back")) == [0] * 5


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "Next: arm 0, since it is untried. Also untried: arm 1, arm 2, arm 3, arm 4."),
        ("--means 0.5x9", "Also untried: arm 1, arm 2, arm 3 and 5 more."),
        ("--at 10", "Tied with arm 2; the lowest number goes first"),
        ("--at 10000", "0.74385 > 0.74383"),
        ("--seed 208 --c 0.1 --at 4763", "1/5 + sqrt(0.1 · 8.469 / 5) = 0.6116 > 0.6114"),
        ("--seed 208 --c 0.1 --at 4763", "Since t = 44"),
        ("--seed 208 --c 0.1 --at 4763", "below its true mean 0.7"),
        ("--policy epsilon_greedy:epsilon=1 --at 9", "It explored: 0."),
        ("--policy epsilon_greedy:epsilon=0 --at 9", "it exploits"),
        ("--policy thompson --means 1,0", "Beta(1, 1)"),
        ("--policy thompson --means 1 --at 8", "Beta(9, 1)"),
        ("--policy optimistic_greedy", "(0 + 1 · 10) / (0 + 10) = 1.000"),
        ("--policy explore_then_commit:m=2 --at 9", "until each N is 2, at t = 10"),
        ("--policy explore_then_commit:m=2 --at 11", "has committed"),
    ],
)
def test_each_choice_is_explained(flags, said):
    assert said in words(screen(start(flags)))


def test_a_long_jump_goes_in_slices_and_can_be_stopped():
    session = start("--policy thompson")
    session.live.go(10**7)
    assert session.live.busy
    session.act("play")
    assert not session.live.busy
    assert 0 < session.live.setup.at == session.live.runs.main.t < 10**7


def test_editing_replays_to_the_same_t_or_changes_nothing():
    session = start("--at 10000")
    session.edit({"c": "0.1", "seed": "208"})
    before = screen(session)
    assert "t = 10,000  regret 479.1" in before
    with pytest.raises(ValueError, match="from 0 to 1"):
        session.edit({"seed": "1", "means": "0.5 2"})
    assert screen(session) == before


def test_the_next_arm_stays_in_view_among_200():
    assert re.search(r">150 ", screen(start("--means 0.5x200 --at 150")))


def test_hiding_the_truth_leaves_no_trace_of_it():
    session = start(f"--seed 208 --c 0.1 --at 4763 --hide-truth {SMALL}")
    for text in (screen(session, f"tab_{tab}") for tab in ("live", "policies", "pulls", "sweep")):
        assert not re.search(r"(?i)regret|┃|easy|true mean |0\.7\b|optimism", text)
    assert "regret 479.1" in screen(session, "tab_live", "truth")
    # Two problems that have paid alike so far look alike.
    twins = [
        screen(start(f"--hide-truth --at 2 --means {means}"))
        for means in ("0,0.01,0.9", "0.02,0,0.1")
    ]
    assert twins[0] == twins[1]


def test_shuffling_follows_the_seed():
    orders = [start(f"--shuffle --seed {seed}").live.setup.problem.means for seed in (1, 1, 2)]
    assert orders[0] == orders[1] != orders[2]
    assert sorted(orders[0]) == [0.2, 0.4, 0.5, 0.6, 0.7]


def test_predicting_hides_the_outcome_until_the_guess():
    session = start("--at 10")
    hidden = screen(session, "predict")
    assert not re.search(r"1\.845|2\.049|Next:|▒|^  >", hidden, re.M)
    shown = words(screen(session, "down", "down", "down", "pull"))
    assert "Your guess, arm 2, ties for the top" in shown
    assert "= 2.190" in shown
    assert "Next:" not in screen(session, "step")


def test_a_pull_by_hand_is_compared_with_the_policy_alone_and_undone():
    session = start("--at 100")
    text = words(screen(session, "down", "pull"))
    assert "arm 0 by hand" in text
    assert "Regret 13.5 against 13.0" in text
    assert pulls(screen(session, "back", "step")) == [9, 9, 17, 24, 42]


def test_comparing_steps_both_runs_on_the_same_luck():
    session = start("--seed 208")
    screen(session, "pin")
    session.edit({"c": "0.1"})
    text = words(screen(session, *["decade"] * 4))
    assert "UCB1 c = 0.1 regret 479.1" in text
    assert "Pinned: UCB1 c = 2 regret 218.7" in text
    assert len(pulls(screen(session))) == 10
    assert "Pinned" not in screen(session, "pin")


def test_skipping_to_the_next_event():
    text = screen(start("--seed 208 --c 0.1 --at 4700"), "event")
    assert "t = 4,763" in text
    assert "After a long wait, arm 4 is next" in text
