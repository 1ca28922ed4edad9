"""One run at one t: the table of the Live tab."""

import math
from collections.abc import Sequence

import bandits
from bandits import Decision, Policy, Run
from bandits.policies.contract import is_built_in
from tui.language import numerals
from tui.language.i18n import tr
from tui.language.numerals import score
from tui.report.model import Column, Record, Section, by_row
from tui.settings import policies
from tui.tabs.live import explain
from tui.tabs.live.runs import LiveRuns
from tui.tabs.live.settings import Live
from tui.tabs.shared.facts import arm_name, problem_facts

FIGURES = ("pulls", "mean", "bonus", "ucb")
RUN_FIGURES = ("t", "next", "regret", "reward", "compare_regret")
_COLUMN_DIGITS = 5


def table(setup: Live, policy: Policy, decision: Decision, veiled: bool) -> list[Column]:
    """Arm, N and μ̂, then whatever the policy goes by. A `veiled` table hides the outcome."""
    arms = range(len(decision.counts))
    means = [score(decision.means[a]) if decision.counts[a] else tr("word.untried") for a in arms]
    columns = [
        Column(tr("column.arm"), [setup.name(arm) for arm in arms], left=bool(setup.names)),
        Column("N", [f"{pulls:,.0f}" for pulls in decision.counts], least=5),
        Column("μ̂", means),
    ]
    scores = ["?"] * len(arms) if veiled else _scores(decision)
    if decision.bonus is not None:
        bonus = Column(tr("column.bonus"), [score(value) for value in decision.bonus], spare=1)
        return [*columns, bonus, Column(tr("column.ucb"), scores, left=True, least=7)]
    if type(policy) is bandits.thompson:
        betas = [explain.posterior(decision, arm) for arm in arms]
        posterior = Column(tr("column.posterior"), betas, left=True, spare=1)
        return [*columns, posterior, Column(tr("column.draw"), scores, left=True, least=7)]
    if type(policy) is bandits.optimistic_greedy or not is_built_in(policy):
        return [*columns, Column(tr("column.score"), scores, left=True, least=7)]
    return columns


def _scores(decision: Decision) -> list[str]:
    """Scores that would look tied with the highest, and are not, get more digits."""
    top = float(decision.scores[decision.arm])
    digits = min(numerals.digits_to_part(top, explain.runner_up(decision)), _COLUMN_DIGITS)
    return [score(s, digits if abs(s - top) <= 1e-3 else 3) for s in decision.scores.tolist()]


def facts(setup: Live, run: Run) -> list[str]:
    luck = [
        tr("fact.seed", seed=setup.seed),
        *([tr("fact.run", run=setup.run)] if setup.run else []),
    ]
    return [f"t = {run.t:,}", policies.label(run.policy), *luck]


def at_times(setup: Live, times: Sequence[int], hide_truth: bool) -> list[Section]:
    runs, found = LiveRuns(setup), {}
    for t in sorted(times, reverse=True):  # Going back keeps the earlier pulls made by hand.
        list(runs.reach(t))
        found[t] = sections(setup, runs, hide_truth)
    return [section for t in times for section in found[t]]


def sections(setup: Live, runs: LiveRuns, hide_truth: bool) -> list[Section]:
    """The main run's section, then the pinned run's if there is one."""
    main = _section(setup, runs.main, runs.alone, hide_truth)
    if not runs.pinned:
        return [main]
    pinned = _section(setup, runs.pinned, None, hide_truth)
    main.figures["compare_regret"] = pinned.figures["regret"]
    return [main, pinned]


def _section(setup: Live, run: Run, alone: Run | None, hide_truth: bool) -> Section:
    decision, arms = run.decision(), range(run.problem.arms)
    columns = table(setup, run.policy, decision, setup.predict)
    rule = tr("word.sentence", text=explain.formula(run.policy, decision))
    notes = [rule, explain.last_pull(setup, run)]
    if not setup.predict:
        columns.append(Column(tr("column.next"), ["*" * (arm == decision.arm) for arm in arms]))
        notes.append(explain.next_pull(setup, run.policy, decision))
        notes += explain.remarks(setup, run, decision, hide_truth)
    if alone:
        notes.append(explain.against_alone(run, alone, hide_truth))
    about = facts(setup, run) + problem_facts(setup, hide_truth)
    if not hide_truth:
        about.append(tr("fact.regret", regret=numerals.regret(run.regret)))
    records = [_record(setup, run, decision, arm, hide_truth) for arm in arms]
    return Section("trace", about, [columns], notes, records, _figures(setup, run, decision))


def _record(setup: Live, run: Run, decision: Decision, arm: int, hide_truth: bool) -> Record:
    bonus = None if decision.bonus is None else float(decision.bonus[arm])
    value = None if setup.predict else float(decision.scores[arm])
    return {
        "t": run.t,
        "arm": arm,
        "pulls": int(decision.counts[arm]),
        "mean": float(decision.means[arm]),
        "bonus": bonus,
        "ucb": None if bonus is None else value,
        "next": None if setup.predict else arm == decision.arm,
        "successes": int(decision.sums[arm]),
        "score": value,
        "policy": policies.text_of(run.policy),
        "name": setup.name(arm),
        "mu": None if hide_truth else run.problem.means[arm],
        "regret": None if hide_truth else float(run.problem.gaps[arm] * decision.counts[arm]),
    }


def _figures(setup: Live, run: Run, decision: Decision) -> dict[str, str]:
    bonus = [math.nan] * run.problem.arms if decision.bonus is None else decision.bonus
    return {
        "t": f"{run.t:,}",
        "next": arm_name(setup, decision.arm),
        "regret": numerals.regret(run.regret),
        "reward": f"{decision.sums.sum():,.0f}",
        "compare_regret": numerals.MISSING,
    } | by_row(
        pulls=[f"{pulls:,.0f}" for pulls in decision.counts],
        mean=[score(mean) for mean in decision.means],
        bonus=[numerals.MISSING if math.isnan(value) else score(value) for value in bonus],
        ucb=_scores(decision),
    )
