import csv
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats

import bandits as b
from bandits.experiments.regret import RegretSpec, measure
from bandits.policies.kl_ucb import kl_upper_bound
from bandits.problems.problem import Problem

COUNTS, SUMS, NO_NOISE = np.array([20.0, 80]), np.array([8.0, 56]), np.empty(0)


@pytest.mark.parametrize(
    ("policy", "indices"),
    [
        (b.ucb1(), [1.078614, 1.039307]),
        (b.ucb1(0.5), [0.739307, 0.869654]),
        (b.ucb1_tuned(), [0.639926, 0.819963]),
        (b.moss(), [0.614043, 0.7]),
        (b.ucb_v(), [1.423227, 1.028184]),
        (b.kl_ucb(), [0.725028, 0.836676]),
        (b.optimistic_greedy(1, 10), [18 / 30, 66 / 90]),
    ],
)
def test_indices(policy, indices):
    assert policy.scores(COUNTS, SUMS, 100, NO_NOISE) == pytest.approx(indices, abs=1e-6)


def test_kl_ucb_is_accurate_to_1e_9_everywhere():
    def excess(q, p, level):
        return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q) - level

    top = 1 - 1e-15
    for n in 1, 2, 3, 7, 20, 100, 10**4, 10**8:
        for wins in {0, 1, n // 100, n // 10, n // 3, n // 2, 9 * n // 10, n - 1, n}:
            for t in {n + 1, 10 * n, 10**8 + 1}:
                p, level = wins / n, math.log(t) / n
                reached = p < 1 and excess(top, p, level) > 0
                exact = optimize.brentq(excess, p, top, (p, level), xtol=1e-14) if reached else 1
                assert kl_upper_bound(np.array(p), np.array(level)) == pytest.approx(
                    exact, abs=1e-10
                )


@pytest.mark.parametrize(("pulls", "wins"), [(0, 0), (10, 8), (3, 0), (500, 4), (10**7, 7 * 10**6)])
def test_thompson_draws_from_the_beta_posterior(pulls, wins):
    shape = 100_000, 2
    noise = np.random.default_rng(1).random((shape[0], 6))
    draws = b.thompson().scores(np.full(shape, pulls, float), np.full(shape, wins, float), 1, noise)
    assert stats.kstest(draws.ravel(), stats.beta(1 + wins, 1 + pulls - wins).cdf).pvalue > 0.01
    assert abs(np.corrcoef(draws.T)[0, 1]) < 0.01


def test_explore_then_commit_takes_turns_and_never_reconsiders():
    wrong = 0
    for seed in range(20):
        run = b.Run(b.explore_then_commit(3), [0.5, 0.55, 0.6], seed)
        run.seek(500)
        assert run.arms[:9].tolist() == [0, 1, 2] * 3
        assert set(run.arms[9:].tolist()) == {run.totals(9)[1].argmax()}
        wrong += run.arms[-1] != 2
    assert wrong


def test_exploring_picks_every_arm_alike():
    counts = b.simulate(b.epsilon_greedy(0.4), [0, 0, 0, 1], 5004, 20, 0)["counts"].sum(axis=0) - 20
    assert stats.chisquare(counts, np.array([0.1, 0.1, 0.1, 0.7]) * 100_000).pvalue > 0.01


def test_the_lectures_twenty_experiments_agree_with_an_independent_simulation():
    with (Path(__file__).parents[1] / "data/reference.csv").open() as file:
        rows, runs = list(csv.DictReader(file)), 200
    specs = [
        RegretSpec(
            eval(row["policy"], vars(b).copy()), Problem(b.PRESETS[row["problem"]]), 10**5, runs, 4
        )
        for row in rows
    ]
    curves = list(measure(specs))[-1].results
    for row, spec in zip(rows, specs, strict=True):
        at = {point.t: point for point in curves[spec]}
        for t in "1e3", "1e4", "1e5":
            mean, sd = float(row[f"mean_{t}"]), float(row[f"sd_{t}"])
            if sd < mean:  # Otherwise a few stuck runs rule the mean.
                assert abs(at[float(t)].mean - mean) < 4 * sd * math.sqrt(1 / runs + 1 / 3000), row
        last, wrong = at[10**5], float(row["wrong_1e5"])
        assert last.percentile(35) <= float(row["median_1e5"]) <= last.percentile(65), row
        assert abs(last.wrong / runs - wrong) <= 4 * math.sqrt((wrong + 0.001) / runs), row


def test_a_subclass_of_a_built_in_policy_gets_no_fast_path():
    class Restless(b.ucb1):
        def bonus(self, counts, sums, t):
            return (np.arange(counts.shape[-1]) == (t % 7 == 0)) * 5.0 + 0 * counts

    assert b.simulate(Restless(), [0.5, 0.5], 7000, 2, 0)["counts"].tolist() == [[5999, 1001]] * 2
