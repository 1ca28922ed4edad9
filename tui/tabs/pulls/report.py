"""How often each worse arm is pulled, beside the two bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bandits import lai_robbins_pulls, ucb1, ucb1_pull_bound
from bandits.experiments.regret import Curve, RegretSpec
from tui.language.i18n import tr
from tui.language.numerals import amount, percent
from tui.report.model import Column, Record, Section, by_row
from tui.settings import policies
from tui.settings.study import Study
from tui.tabs.shared import study
from tui.tabs.shared.facts import arm_name
from tui.tabs.shared.study import Row

FIGURES = ("pulls", "upper", "lower", "share")


@dataclass(frozen=True)
class WorseArm:
    arm: int
    mu: float
    gap: float
    upper: float
    lower: float
    pulls: Sequence[float]
    """The mean over the runs, for each policy."""
    shares: Sequence[float | None]
    """Of each policy's regret."""


def worse_arms(rows: Sequence[Row]) -> list[WorseArm]:
    problem, t = rows[0].spec.problem, rows[0].last.t
    found = []
    for arm in np.flatnonzero(~problem.best).tolist():
        mu, gap = problem.means[arm], float(f"{problem.gaps[arm]:.12g}")  # 0.7 − 0.6 is 0.1.
        pulls = [float(row.last.pulls[arm] / row.last.runs) for row in rows]
        shares = [
            gap * mean / row.last.mean if row.last.mean else None
            for mean, row in zip(pulls, rows, strict=True)
        ]
        bounds = ucb1_pull_bound(gap, t), lai_robbins_pulls(mu, max(problem.means), t)
        found.append(WorseArm(arm, mu, gap, *bounds, pulls, shares))
    return found


def labels(rows: Sequence[Row]) -> list[str]:
    """Just `c = 2` where all are UCB1."""
    names = [policies.label(row.spec.policy) for row in rows]
    same = all(type(row.spec.policy) is ucb1 for row in rows)
    return [name.removeprefix("UCB1 ") if same else name for name in names]


def section(setup: Study, curves: Mapping[RegretSpec, Curve], chosen: int = 0) -> Section:
    """A narrow screen keeps the columns of the `chosen` policy longest."""
    rows = study.rows(setup, curves)
    if not rows:
        return Section("pulls", study.facts(setup))
    arms, names = worse_arms(rows), labels(rows)
    if not arms:
        return Section("pulls", study.facts(setup), notes=[tr("study.all_best")])
    pulls = [[amount(arm.pulls[i]) for arm in arms] for i in range(len(rows))]
    shares = [[percent(arm.shares[i]) for arm in arms] for i in range(len(rows))]
    upper, lower = [amount(arm.upper) for arm in arms], [amount(arm.lower) for arm in arms]
    away = [abs(i - chosen) for i in range(len(rows))]
    table = [
        Column(tr("column.arm"), [setup.name(arm.arm) for arm in arms], left=bool(setup.names)),
        Column("μ", [f"{arm.mu:g}" for arm in arms], spare=1),
        Column("Δ", [f"{arm.gap:.4g}" for arm in arms]),
        *(
            Column(f"{name}\n{tr('column.pulls')}", pulls[i], spare=2 * away[i])
            for i, name in enumerate(names)
        ),
        Column(tr("column.upper"), upper),
        Column(tr("column.lower"), lower),
        *(
            Column(f"{name}\n{tr('column.share')}", shares[i], spare=1 + 100 * away[i])
            for i, name in enumerate(names)
        ),
    ]
    records = [_record(setup, row, i, arm) for i, row in enumerate(rows) for arm in arms]
    quoted = by_row(
        pulls=[cell for column in pulls for cell in column],
        share=[cell for column in shares for cell in column],
        upper=upper * len(rows),
        lower=lower * len(rows),
    )
    notes = _observations(setup, arms, rows[0].last.t, names[chosen], chosen)
    return Section("pulls", study.facts(setup), [table], notes, records, quoted)


def _record(setup: Study, row: Row, index: int, arm: WorseArm) -> Record:
    return {
        "problem": study.problem_id(setup),
        "policy": policies.text_of(row.spec.policy),
        "arm": arm.arm,
        "mu": arm.mu,
        "gap": arm.gap,
        "pulls": arm.pulls[index],
        "upper": arm.upper,
        "lower": arm.lower,
        "regret": arm.gap * arm.pulls[index],
        "share": arm.shares[index],
        "upper_proved": row.spec.policy == ucb1(2),
        "name": setup.name(arm.arm),
    }


def _observations(setup: Study, arms: list[WorseArm], t: int, name: str, chosen: int) -> list[str]:
    nearest = min(arms, key=lambda arm: arm.gap)
    values = {"arm": arm_name(setup, nearest.arm), "gap": f"{nearest.gap:.4g}", "policy": name}
    share = nearest.shares[chosen]
    notes = [] if share is None else [tr("pulls.share", share=percent(share), **values)]
    vacuous = sum(arm.upper > t for arm in arms)
    notes.append(tr("pulls.vacuous", arms=vacuous, of=len(arms)) if vacuous else tr("pulls.proved"))
    below = sum(pulls < arm.lower for arm in arms for pulls in arm.pulls)
    return [*notes, tr("pulls.below", below=below, of=len(arms) * len(arms[0].pulls))]
