"""The Policies tab."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from bandits import lai_robbins_constant
from tui.language.i18n import tr
from tui.render.axis import Axis
from tui.render.plot import Plot, marker
from tui.render.text import Line, Span, colour
from tui.report.model import Section
from tui.settings import policies
from tui.tabs.policies import report
from tui.tabs.policies.report import best_shares
from tui.tabs.policies.settings import LECTURE_POLICIES, Comparison
from tui.tabs.shared.experiment_tab import NEXT_PICTURE, Picture
from tui.tabs.shared.study import Row
from tui.tabs.shared.study_tab import WATCHING, StudyTab, histogram, regret_axis
from tui.work.experiments import Results


class PoliciesTab(StudyTab[Comparison]):
    name = "policies"
    defaults = Comparison(policies=LECTURE_POLICIES)
    keys = (*WATCHING, NEXT_PICTURE)

    @classmethod
    def report(cls, setup: Comparison, results: Results, hide_truth: bool) -> list[Section]:
        return [report.section(setup, results)]

    def key(self, row: int) -> Span:
        return marker(row)

    def pictures(self, results: Results) -> Sequence[Picture]:
        rows = self.rows(results)
        return [partial(draw, rows, self.chosen(rows)) for draw in (_regret, _best_share, _spread)]


def _times(rows: Sequence[Row]) -> tuple[list[int], Axis]:
    """The checkpoints so far, and an axis for them all, so that the curves grow across it."""
    horizon = max(10, rows[0].spec.horizon)
    return [point.t for point in rows[0].curve], Axis(
        max(1, min(horizon / 1000, 100)), horizon, True
    )


def _series(plot: Plot, times: list[int], values: Sequence[Sequence[float]], chosen: int) -> None:
    """The others take turns by column, so that curves which coincide all show."""
    for index in sorted(range(len(values)), key=lambda index: index == chosen):
        every = min(len(values), 3)
        plot.curve(times, values[index], marker(index), every, index)
        plot.points(times[-1:], values[index][-1:], marker(index))


def _regret(rows: Sequence[Row], chosen: int, width: int, height: int) -> list[Line]:
    times, x = _times(rows)
    means = [[point.mean for point in row.curve] for row in rows]
    low, high = ([point.percentile(p) for point in rows[chosen].curve] for p in (10, 90))
    slope = lai_robbins_constant(rows[0].spec.problem.means)
    top = max(mean[-1] for mean in means)
    y = Axis.up_to(max(top, min(2 * top, slope * np.log(x.high))))
    plot = Plot(tr("chart.regret_over_t", mark=marker(chosen).text), x, y, width, height)
    plot.band(times, low, high, Span("░", "faint"))
    along = np.geomspace(x.low, x.high, plot.columns)
    floor = slope * np.log(along)
    plot.points(along[floor <= y.high], floor[floor <= y.high], Span("·", "title"))
    _series(plot, times, means, chosen)
    return plot.lines()


def _best_share(rows: Sequence[Row], chosen: int, width: int, height: int) -> list[Line]:
    times, x = _times(rows)
    plot = Plot(tr("chart.best_share"), x, Axis(0, 100), width, height)
    _series(plot, times, [[100 * share for share in best_shares(row)] for row in rows], chosen)
    return plot.lines()


def _spread(rows: Sequence[Row], chosen: int, width: int, height: int) -> list[Line]:
    point, x = rows[chosen].last, regret_axis(rows)
    title = tr("chart.spread", policy=policies.label(rows[chosen].spec.policy))
    bins = max(2, (width - 5) // 2)
    runs = histogram(point, x, bins)
    plot = Plot(title, x, Axis.up_to(runs.max()), width, height)
    plot.bars(runs[np.arange(plot.columns) * bins // plot.columns], [colour(chosen)] * plot.columns)
    return plot.lines()
