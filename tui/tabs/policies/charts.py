"""The comparison's pictures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandits import lai_robbins_constant
from tui.language.i18n import tr
from tui.language.numerals import amount
from tui.report.charts import Axis, Chart, Curves, Histogram, Series
from tui.settings import policies
from tui.settings.study import Study
from tui.tabs.shared import study
from tui.tabs.shared.study import Row


def charts(setup: Study, rows: Sequence[Row], chosen: int | None) -> list[Chart]:
    regret = _regret(setup, rows, chosen)
    return [
        regret,
        _best_share(setup, rows, chosen),
        _spread(setup, rows, min(chosen or 0, len(rows) - 1)),
        replace(regret, id="regret_log", x=replace(regret.x, log=True)),
    ]


def best_shares(row: Row) -> list[float]:
    """For each checkpoint, the share of the pulls since the one before that went to a best arm."""
    best = [0, *(int(point.pulls[row.spec.problem.best].sum()) for point in row.curve)]
    made = [0, *(point.t * point.runs for point in row.curve)]
    return [(best[i + 1] - best[i]) / (made[i + 1] - made[i]) for i in range(len(row.curve))]


def _time(setup: Study) -> Axis:
    """It reaches the horizon from the start, so that the curves grow across it."""
    return Axis(tr("scale.t"), whole=True, low=0, high=setup.horizon)


def _series(row: Row, index: int, values: Sequence[float], chosen: int | None) -> Series:
    times, name = [point.t for point in row.curve], policies.label(row.spec.policy)
    return Series(name, times, values, index, chosen=index == chosen, row=index)


def _regret(setup: Study, rows: Sequence[Row], chosen: int | None) -> Curves:
    series = [
        replace(_series(row, i, [p.mean for p in row.curve], chosen), last=amount(row.last.mean))
        for i, row in enumerate(rows)
    ]
    times = np.geomspace(1, setup.horizon, 200)
    slope = lai_robbins_constant(setup.problem.means)
    return Curves(
        "regret",
        tr("picture.mean_regret", context=study.context(setup)),
        _time(setup),
        y=Axis(tr("scale.regret"), low=0),
        series=[*series, Series(tr("picture.lai_robbins"), times, slope * np.log(times), last="")],
        note=tr("picture.lai_robbins_is"),
        tells=("mean",),
    )


def _best_share(setup: Study, rows: Sequence[Row], chosen: int | None) -> Curves:
    return Curves(
        "best_share",
        tr("picture.best_share", context=study.context(setup)),
        _time(setup),
        y=Axis(tr("scale.best_share"), percent=True, low=0, high=1),
        series=[_series(row, i, best_shares(row), chosen) for i, row in enumerate(rows)],
        tells=("mean",),
    )


def _spread(setup: Study, rows: Sequence[Row], index: int) -> Histogram:
    row, (x, edges) = rows[index], study.regret_bins(rows)
    values = {"policy": policies.label(row.spec.policy), "t": f"{row.last.t:,}"}
    return Histogram(
        "spread",
        tr("picture.spread", context=study.context(setup), **values),
        x,
        y=Axis(tr("scale.runs"), whole=True, low=0),
        edges=edges,
        heights=study.runs_in_bins(row.last, edges),
        colour=index,
        tells=study.EVERY_RUN,
    )
