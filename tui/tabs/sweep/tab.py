"""The sweep tab."""

from collections.abc import Sequence
from functools import partial

from bandits import ucb1
from tui.language.i18n import tr
from tui.render import bars
from tui.render.axis import Axis
from tui.render.plot import Plot, marker
from tui.render.text import Line, Span, say
from tui.report.model import Section
from tui.tabs.shared.experiment_tab import Picture
from tui.tabs.shared.study import Row
from tui.tabs.shared.study_tab import WATCHING, StudyTab, histogram, regret_axis
from tui.tabs.sweep import report as sweep
from tui.tabs.sweep.settings import Sweep
from tui.work.experiments import Results


class SweepTab(StudyTab[Sweep]):
    name = "sweep"
    defaults = Sweep(policies=(ucb1(),))
    keys = WATCHING
    side_width = 21

    @classmethod
    def report(cls, setup: Sweep, results: Results, hide_truth: bool) -> list[Section]:
        return [sweep.section(setup, results)]

    def title(self) -> str:
        return tr("tab.sweep", name=sweep.symbol(self.setup)[:12])

    def side(self, results: Results, rows: range, width: int, height: int) -> list[Line]:
        found = self.rows(results)
        axis = regret_axis(found)
        lines: list[Line] = [[say(tr("chart.each_run"), "dim")]]
        for row in rows:
            spark = bars.sparkline(histogram(found[row].last, axis, width))
            lines.append([Span(spark, "title" if row == self.row else "accent")])
        return [*lines, axis.ruler(width, axis.ticks(width // 4))]

    def pictures(self, results: Results) -> Sequence[Picture]:
        return [partial(self._against_value, self.rows(results))]

    def _against_value(self, rows: Sequence[Row], width: int, height: int) -> list[Line]:
        ordered = sorted(rows, key=partial(sweep.value_of, self.setup))
        values = [sweep.value_of(self.setup, row) for row in ordered]
        points = [row.last for row in ordered]
        means, medians = [p.mean for p in points], [p.percentile(50) for p in points]
        worst = [p.percentile(100) for p in points]
        if values[0] > 1e-100:
            x = Axis(values[0] / 1.2, values[-1] * 1.2, log=True)
        else:
            x = Axis(values[0], max(values[-1], values[0] + 1e-3))
        top = max(worst) or 1
        low = Axis.decades(max(min(*means, *medians), top / 1e5, 1e-9), top).low
        y = Axis(low, max(top, 10 * low), log=True)
        plot = Plot(tr("chart.against", name=sweep.symbol(self.setup)), x, y, width, height)
        series = (2, worst), (1, medians), (0, means)
        for index, heights in series:
            plot.curve(values, heights, Span("·", marker(index).role), every=3, phase=index)
        for index, heights in series:  # Side by side, since the three often share a cell.
            plot.points(values, heights, marker(index), nudge=index - 1)
        return plot.lines(values)
