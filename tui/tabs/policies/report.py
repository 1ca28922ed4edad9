"""The comparison: each policy's regret at some times."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bandits.experiments.regret import Checkpoint, Curve, RegretSpec
from tui.language.i18n import tr
from tui.language.numerals import amount
from tui.report.model import Column, Record, Section, by_row
from tui.settings import policies
from tui.tabs.policies import charts
from tui.tabs.policies.settings import Comparison
from tui.tabs.shared import study, verdict
from tui.tabs.shared.study import Row

_DECADES = {10**power for power in range(1, 9)}


def section(setup: Comparison, curves: Mapping[RegretSpec, Curve], chosen: int | None) -> Section:
    bare, rows = study.bare_section("policies", setup), study.rows(setup, curves)
    if not rows:
        return bare
    labels, cells = [policies.label(row.spec.policy) for row in rows], study.cells(rows)
    earlier = [i for i, point in enumerate(rows[0].curve[:-1]) if point.t in _DECADES]
    last = [study.mean_and_error(row.last) for row in rows]
    table = [
        Column(tr("column.policy"), labels, left=True, id="policy"),
        *_earlier_columns(rows, earlier),
        Column(f"t={rows[0].last.t:,}", last, id="mean"),
        study.column("wrong", cells),
        study.column("median", cells, spare=20),
        study.column("worst", cells, spare=21),
    ]
    return replace(
        bare,
        tables=[table],
        notes=[verdict.ranking(rows, labels), *verdict.wrong_runs(rows, labels)],
        records=[_record(setup, row, i) for row in rows for i in (*earlier, len(row.curve) - 1)],
        figures=by_row(**cells),
        charts=charts.charts(setup, rows, chosen),
    )


def _earlier_columns(rows: Sequence[Row], earlier: Sequence[int]) -> list[Column]:
    """A narrow screen loses the earliest first."""
    return [
        Column(
            f"t={rows[0].curve[index].t:,}",
            [amount(row.curve[index].mean) for row in rows],
            spare=len(earlier) - place,
            id="earlier",
            tells=("mean",),
        )
        for place, index in enumerate(earlier)
    ]


def _growth(row: Row, point: Checkpoint) -> float | None:
    """R(t) / R(t/10)."""
    before = next((other.mean for other in row.curve if other.t == point.t // 10), 0)
    return point.mean / before if before else None


def _record(setup: Comparison, row: Row, index: int) -> Record:
    point = row.curve[index]
    return {
        "problem": study.problem_id(setup),
        "policy": policies.text_of(row.spec.policy),
        "t": point.t,
        **study.summary(point),
        "growth": _growth(row, point),
        "best_share": charts.best_shares(row)[index],
    }
