"""Some policies, each at several values of one parameter."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bandits.experiments.regret import Curve, RegretSpec
from tui.language.i18n import tr
from tui.report.model import Column, Record, Section, by_row
from tui.settings import policies
from tui.tabs.shared import study, verdict
from tui.tabs.shared.study import Row
from tui.tabs.sweep import charts, labels
from tui.tabs.sweep.settings import Sweep


def section(setup: Sweep, curves: Mapping[RegretSpec, Curve], chosen: int | None) -> Section:
    bare, rows = study.bare_section("sweep", setup), study.rows(setup, curves)
    if len(setup.policies) == 1:
        bare = replace(bare, facts=[labels.policy(setup.families[0]), *bare.facts])
    if not rows:
        return bare
    cells = study.cells(rows)
    table = [
        *_naming_columns(setup, rows),
        Column(tr("column.mean_se"), [study.mean_and_error(row.last) for row in rows], id="mean"),
        study.column("median", cells),
        study.column("p99", cells, spare=3),
        study.column("worst", cells, spare=2),
        study.column("wrong", cells),
    ]
    return replace(
        bare,
        tables=[table],
        notes=_notes(setup, rows),
        records=[_record(setup, row) for row in rows],
        figures=by_row(**cells),
        charts=charts.charts(setup, rows, None if chosen is None else min(chosen, len(rows) - 1)),
    )


def _naming_columns(setup: Sweep, rows: Sequence[Row]) -> list[Column]:
    cases = [setup.cases[row.spec] for row in rows]
    if len(set(setup.params)) == 1:
        texts = [labels.value_text(case.value) for case in cases]
    else:
        texts = [labels.setting(setup, case) for case in cases]
    values = Column(labels.shared_parameter(setup), texts, id="value")
    if len(setup.policies) == 1:
        return [values]
    names = [labels.policy(setup.families[case.family]) for case in cases]
    return [Column(tr("column.swept_policy"), names, left=True, id="policy"), values]


def _notes(setup: Sweep, rows: Sequence[Row]) -> list[str]:
    names = [labels.row(setup, setup.cases[row.spec]) for row in rows]
    return [verdict.ranking(rows, names), *verdict.wrong_runs(rows, names)]


def _record(setup: Sweep, row: Row) -> Record:
    """Where all the rows vary one parameter, it also has a column of its own."""
    case = setup.cases[row.spec]
    param = setup.params[case.family]
    first: Record = {"problem": study.problem_id(setup)}
    rest = study.summary(row.last) | {
        "policy": policies.text_of(row.spec.policy),
        "swept": param,
        "swept_value": case.value,
    }
    if len(set(setup.params)) == 1:
        first[f"param_{param}" if param in first | rest else param] = case.value
    return first | rest
