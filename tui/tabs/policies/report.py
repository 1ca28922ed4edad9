"""The comparison: each policy's regret at each decade."""

from collections.abc import Mapping

from bandits.experiments.regret import Checkpoint, Curve, RegretSpec
from tui.language.i18n import tr
from tui.language.numerals import MISSING, amount
from tui.report.model import Column, Record, Section, by_row
from tui.settings import policies
from tui.settings.study import Study
from tui.tabs.shared import study
from tui.tabs.shared.study import Row

_DECADES = {10**power for power in range(1, 9)}


def section(setup: Study, curves: Mapping[RegretSpec, Curve]) -> Section:
    rows = study.rows(setup, curves)
    if not rows:
        return Section("policies", study.facts(setup))
    labels, cells = [policies.label(row.spec.policy) for row in rows], study.cells(rows)
    earlier = [i for i, point in enumerate(rows[0].curve[:-1]) if point.t in _DECADES]
    ratios = [growth(row, row.last) for row in rows]
    table = [
        Column(tr("column.policy"), labels, left=True),
        *(
            Column(
                f"t={rows[0].curve[i].t:,}", [amount(r.curve[i].mean) for r in rows], spare=spare
            )
            for spare, i in zip(range(len(earlier), 0, -1), earlier, strict=True)
        ),
        Column(f"t={rows[0].last.t:,}", [study.mean_and_error(row.last) for row in rows]),
        Column(tr("column.growth"), [MISSING if r is None else f"×{r:.2f}" for r in ratios]),
        Column(tr("column.wrong"), cells["wrong"]),
        Column(tr("column.median"), cells["median"], spare=20),
        Column(tr("column.worst"), cells["worst"], spare=21),
    ]
    records = [_record(setup, row, i) for row in rows for i in (*earlier, len(row.curve) - 1)]
    notes = study.observations(rows, labels)
    return Section("policies", study.facts(setup), [table], notes, records, by_row(**cells))


def growth(row: Row, point: Checkpoint) -> float | None:
    """R(t) / R(t/10): 10 for linear regret, and near 1 for logarithmic."""
    before = next((other.mean for other in row.curve if other.t == point.t // 10), 0)
    return point.mean / before if before else None


def best_shares(row: Row) -> list[float]:
    """For each checkpoint, the share of the pulls since the one before that went to a best arm."""
    best = [0, *(int(point.pulls[row.spec.problem.best].sum()) for point in row.curve)]
    made = [0, *(point.t * point.runs for point in row.curve)]
    return [(best[i + 1] - best[i]) / (made[i + 1] - made[i]) for i in range(len(row.curve))]


def _record(setup: Study, row: Row, index: int) -> Record:
    point = row.curve[index]
    return {
        "problem": study.problem_id(setup),
        "policy": policies.text_of(row.spec.policy),
        "t": point.t,
        **study.summary(point),
        "growth": growth(row, point),
        "best_share": best_shares(row)[index],
    }
