"""One policy at several values of one parameter."""

from collections.abc import Mapping

from bandits.experiments.regret import Curve, RegretSpec
from tui.language.i18n import knows, tr
from tui.report.model import Column, Record, Section, by_row
from tui.settings import policies
from tui.tabs.shared import study
from tui.tabs.shared.study import Row
from tui.tabs.sweep.settings import Sweep


def symbol(setup: Sweep) -> str:
    return "ε" if setup.param == "epsilon" else setup.param


def value_of(setup: Sweep, row: Row) -> float:
    return policies.values_of(row.spec.policy)[setup.param]


def section(setup: Sweep, curves: Mapping[RegretSpec, Curve]) -> Section:
    rows, policy = study.rows(setup, curves), setup.policies[0]
    name = policies.name_of(policy)
    fixed = [f"{k} = {v:g}" for k, v in policies.values_of(policy).items() if k != setup.param]
    family = tr(f"family.{name}") if knows(f"family.{name}") else name
    facts = [" ".join([family, *fixed]), *study.facts(setup)]
    if not rows:
        return Section("sweep", facts)
    values, cells = [f"{value_of(setup, row):g}" for row in rows], study.cells(rows)
    table = [
        Column(symbol(setup), values),
        Column(tr("column.mean_se"), [study.mean_and_error(row.last) for row in rows]),
        *(
            Column(tr(f"column.{key}"), cells[key], spare=spare)
            for key, spare in (("median", 0), ("p99", 2), ("worst", 1), ("wrong", 0))
        ),
    ]
    notes = study.observations(rows, [f"{symbol(setup)} = {value}" for value in values])
    records = [_record(setup, row) for row in rows]
    return Section("sweep", facts, [table], notes, records, by_row(**cells))


def _record(setup: Sweep, row: Row) -> Record:
    rest = study.summary(row.last) | {"policy": policies.text_of(row.spec.policy)}
    column = f"param_{setup.param}" if setup.param in (*rest, "problem") else setup.param
    return {"problem": study.problem_id(setup), column: value_of(setup, row), **rest}
