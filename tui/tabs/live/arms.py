"""The rows of the Live tab: each arm's figures, and its bar on the axis that all arms share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import bandits
from bandits import Decision, Run
from bandits.arrays import Floats
from tui.language.i18n import tr
from tui.render import bars, tables
from tui.render.axis import Axis, round_up
from tui.render.text import Line, Span, blank, colour, fit, say, spread, tall
from tui.tabs.live import report as trace
from tui.tabs.live.settings import Live
from tui.tabs.shared.tab import View

_LONGEST_NAME = 14


class Arms:
    """One set of rows for each run that is `shown`."""

    def __init__(
        self,
        setup: Live,
        shown: Sequence[tuple[Run, Decision]],
        view: View,
        veiled: bool,
        cursor: int | None,
    ) -> None:
        self._shown, self._view, self._veiled, self._cursor = shown, view, veiled, cursor
        self._pull_bar = view.width // 12 if view.width >= 70 else 0
        self._names, self._figures = [], []
        for run, decision in shown:
            name, pulls, *rest = trace.table(setup, run.policy, decision, veiled)
            pulls = replace(pulls, least=max(pulls.least, len(f"{run.t:,}")))
            room = max(_LONGEST_NAME, view.width // 6) + pulls.least + 1
            self._names.append(tables.arrange([name, pulls], room))
            self._figures.append(tables.arrange(rest, max(20, view.width * 9 // 20)))
        self._name_width = max(grid.width for grid in self._names)
        self._left = (
            2 + self._name_width + self._pull_bar + 2 + max(g.width for g in self._figures) + 1
        )
        self._width = max(4, view.width - self._left)
        self._axis = self._scale()

    def _scale(self) -> Axis:
        """Round, and above the bars both now and at the last power of two, so it holds still."""
        heights = [0.05 if self._view.hide_truth else max(0.05, *self._shown[0][0].problem.means)]
        for run, decision in self._shown:
            anchor = run.decision(1 << run.t.bit_length() >> 1)
            for made in decision, anchor:
                tops = _tops(run, made)
                heights.append(tops[np.isfinite(tops)].max(initial=float(made.warming_up)))
        return Axis(0, round_up(min(max(heights), 1e300), (1, 1.5, 2, 2.5, 3, 5)))

    def header(self, index: int) -> Line:
        run, decision = self._shown[index]
        if type(run.policy) is bandits.thompson:
            legend = [tr("legend.posterior"), *[tr("legend.draw")] * (not self._veiled)]
        else:
            shaded = "legend.bonus" if decision.bonus is not None else "legend.optimism"
            has_shade = decision.bonus is not None or type(run.policy) is bandits.optimistic_greedy
            legend = ["█ μ̂", *[tr(shaded)] * (has_shade and not self._veiled)]
        legend += [tr("legend.truth")] * (not self._view.hide_truth)
        names, figures = self._names[index].header[0], self._figures[index].header[0]
        left = self._columns(blank(2), names, [], figures)
        return left + spread([say(text, "dim") for text in legend], [], self._width, gap=2)

    def row(self, index: int, arm: int, thickness: int) -> list[Line]:
        decision, role = self._shown[index][1], colour(arm)
        is_next = arm == decision.arm and not self._veiled
        name, *pulls = self._names[index].rows[arm]
        figures = self._figures[index].rows[arm]
        if is_next:
            pulls, figures = ([Span(s.text, "title") for s in part] for part in (pulls, figures))
        chosen = arm == self._cursor and index == 0
        lead = Span(("*" if chosen else " ") + (">" if is_next else " "), "title")
        share = decision.counts[arm] / max(1, decision.counts.max())
        pull_bar = [Span(bars.bar(share, self._pull_bar) if self._pull_bar else "", role)]
        named = [Span(name.text, "chosen" if chosen else role), *pulls]
        drawn = self._bars(index, arm, max(1, thickness - 1))
        lines = [self._columns(lead, named, pull_bar, figures) + drawn[0]]
        lines += [self._columns(blank(2), [], pull_bar, []) + bar for bar in drawn[1:]]
        return tall(lines, thickness)

    def ruler(self, first: int, rows: int) -> Line:
        arms = self._shown[0][0].problem.arms
        note = tr("live.scrolled", first=first, last=first + rows - 1, arms=arms) * (rows < arms)
        return fit([say(note, "dim")], self._left) + self._axis.ruler(self._width)

    def _columns(self, lead: Span, names: Line, pull_bar: Line, figures: Line) -> Line:
        middle = fit([blank(1), *pull_bar], self._pull_bar + 2)
        return fit([lead, *fit(names, self._name_width), *middle, *figures], self._left)

    def _bars(self, index: int, arm: int, depth: int) -> list[Line]:
        (run, decision), role, top = self._shown[index], colour(arm), self._axis.high
        marks = [(run.problem.means[arm] / top, Span("┃", "title"))] * (not self._view.hide_truth)
        if type(run.policy) is bandits.thompson:
            marks += [(decision.scores[arm] / top, Span("●", "title"))] * (not self._veiled)
            rows = bars.area(self._density(decision, arm), depth)
            return [bars.marked([Span(char, role) for char in row], *marks) for row in rows]
        mean = decision.means[arm] / top
        total = mean if self._veiled else _tops(run, decision)[arm] / top
        return [bars.marked(bars.stacked(mean, total, self._width, role), *marks)] * depth

    def _density(self, decision: Decision, arm: int) -> Floats:
        """The arm's posterior at the middle of each cell, relative to its peak."""
        a, b = (s[arm] for s in bandits.thompson().posterior(decision.counts, decision.sums))
        x = (np.arange(self._width) + 0.5) / self._width * self._axis.high
        inside = np.clip(x, 1e-12, 1 - 1e-12)
        log = np.where(x < 1, (a - 1) * np.log(inside) + (b - 1) * np.log1p(-inside), -np.inf)
        density = np.exp(log - log.max())
        return np.where(density > 0.01, density, 0.0)


def _tops(run: Run, decision: Decision) -> Floats:
    """Where each bar ends: at the score if that is on the scale of the means, else at the mean."""
    on_scale = type(run.policy) in (bandits.optimistic_greedy, bandits.thompson)
    if decision.bonus is None and not on_scale:
        return decision.means
    return np.maximum(decision.scores, decision.means)
