"""The textbooks' problems and policies, against figures worked out apart from this code."""

import csv
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import bandits as b

with (Path(__file__).parents[1] / "data/course.csv").open() as file:
    ROWS = list(csv.DictReader(file))


def policy_of(text):
    name, _, values = text.partition(":")
    return eval(f"b.{name}({values})")


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['problem']}-{row['policy']}")
def test_the_course_agrees_with_an_independent_simulation(row):
    horizon, late = int(row["horizon"]), int(row["horizon"]) // 10
    runs = 400 if horizon == 1000 else 60
    policy, problem = policy_of(row["policy"]), b.PROBLEMS[row["problem"]]
    result = b.simulate(policy, problem, horizon, runs, 4, [horizon - late, horizon], "random")
    ours = {
        "regret": result["regret"][:, 1],
        "reward": result["reward"][:, 1] / horizon,
        "late_best": np.diff(result["best_pulls"]) / late,
    }
    for name, values in ours.items():
        error = float(row[f"{name}_se"]) * math.sqrt(1 + int(row["runs"]) / runs)
        assert abs(values.mean() - float(row[name])) < 4 * error, name


@pytest.mark.parametrize(("m", "gap"), [(25, 0.1), (25, 0.4), (100, 0.2)])
def test_explore_then_commit_has_its_exact_regret(m, gap):
    problem = b.Problem([0, -gap], b.Gaussian())
    regret = b.simulate(b.explore_then_commit(m), problem, 1000, 1000, 4)["regret"]
    exact = m * gap + (1000 - 2 * m) * gap * stats.norm.cdf(-gap * math.sqrt(m / 2))
    assert abs(regret.mean() - exact) < 3.5 * stats.sem(regret[:, 0])
