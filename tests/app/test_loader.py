"""Loading a policy from a student's file."""

from pathlib import Path

import pytest

from tests.app.helpers import rows, start
from tui import cli

FILE = """import os, sys
from dataclasses import dataclass, field
import numpy as np
from bandits import IndexPolicy
{}
class Base(IndexPolicy):
    def bonus(self, counts, sums, t):
        return np.sqrt(2 * np.log(t) / counts)
@dataclass(frozen=True)
class Holds(Base):
    c: float = 2
    prior: list = field(default_factory=lambda: [np.ones(2)])
class Leaves(Base):
    def __init__(self):
        sys.exit(0)
class Talks(Base):
    def bonus(self, counts, sums, t):
        print("t is", t)
        return super().bonus(counts, sums, t)
class UCB1:
    def __init__(self, arms, rng, every=1):
        self.arms, self.every, self.t = arms, every, 0
    def select(self):
        return self.t // self.every % self.arms
    def update(self, arm, reward):
        self.t += 1
"""


def pulls(run, policy):
    trace = run("report", "trace", "--policy", policy, "--at", "30", "--format", "csv")
    return [int(row["pulls"]) for row in rows(trace)]


def test_a_plain_class_takes_parameters_and_may_share_a_name_on_screen(run):
    Path("mine.py").write_text(FILE.format(""))
    assert pulls(run, "mine.py:UCB1") == [6] * 5
    assert pulls(run, "mine.py:UCB1:every=20") == [20, 10, 0, 0, 0]


def test_a_field_may_hold_a_list(run):
    Path("mine.py").write_text(FILE.format(""))
    assert pulls(run, "mine.py:Holds") == pulls(run, "ucb1")
    assert len(start("--tab sweep --policy mine.py:Holds --values 1,2").tab.setup.specs) == 2


def test_the_problems_for_which_a_policy_fails_are_passed_over():
    few = "class Few(Base):\n    def draws(self, arms): return [0, 0, 0, 0, 0, 0][arms]"
    Path("mine.py").write_text(FILE.format("") + few)
    session = start("--policy mine.py:Few")
    session.act("problem_back")
    assert session.live.setup.preset == "switch"


def test_a_file_that_changes_the_folder_moves_nothing(run):
    Path("mine.py").write_text(FILE.format("os.makedirs('away', exist_ok=True); os.chdir('away')"))
    run("report", "trace", "--policy", "mine.py:Base", "--at", "9", "--output", "out.md")
    assert (Path("mine.py").exists(), Path("out.md").exists()) == (True, True)


def test_what_a_policy_prints_stays_off_the_screens_stream(capsys):
    Path("mine.py").write_text(FILE.format("print('loading')"))
    cli.main(["--policy", "mine.py:Talks", "--at", "9"])
    printed = capsys.readouterr()
    assert (printed.out, printed.err.splitlines()[0]) == ("", "loading")


@pytest.mark.parametrize(
    ("line", "name", "cause"),
    [
        ("", "Leaves", "mine.py:15: the policy raised SystemExit"),
        ("input()", "Base", "mine.py:5: the policy called input()"),
        ("breakpoint()", "Base", "mine.py:5: the policy called breakpoint()"),
    ],
)
def test_a_file_that_leaves_or_waits_gets_a_message(refuse, line, name, cause):
    Path("mine.py").write_text(FILE.format(line))
    assert cause in refuse("--policy", f"mine.py:{name}")
