"""The Hoeffding tab."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache, partial

import numpy as np

from bandits import binomial_tail, hoeffding_bound, hoeffding_half_width, theory, ucb1
from bandits.arrays import Bools, Floats
from bandits.experiments.hoeffding import TailSpec, sampler
from tui.language.i18n import tr
from tui.render.axis import Axis
from tui.render.plot import Plot, marker
from tui.render.text import Line, Span, merged, say, spread, wrap
from tui.report.model import Section
from tui.tabs.hoeffding import report as hoeffding
from tui.tabs.hoeffding.settings import Hoeffding
from tui.tabs.shared.experiment_tab import NEXT_PICTURE, ExperimentTab, Picture
from tui.tabs.shared.keys import Hint
from tui.tabs.shared.tab import View, by_rows
from tui.work.experiments import Results

_INTERVALS, _SMALLEST_SHOWN = 200, 1e-12


class HoeffdingTab(ExperimentTab[Hoeffding]):
    name = "hoeffding"
    defaults = Hoeffding()
    keys = (NEXT_PICTURE,)
    side_width = 29

    @classmethod
    def report(cls, setup: Hoeffding, results: Results, hide_truth: bool) -> list[Section]:
        return [hoeffding.section(setup, results)]

    @classmethod
    def quotable(cls, setup: Hoeffding) -> Collection[str]:
        return by_rows(hoeffding.FIGURES, len(setup.specs))

    def hints(self) -> Sequence[Hint]:
        row = Hint("↑/↓", "row", ("up", "down"))
        return [row, Hint("v", "picture"), Hint("e", "edit"), Hint("d", "defaults")]

    def _all_pictures(self) -> list[Picture]:
        spec, delta = self.setup.specs[self.row], self.setup.delta
        largest = max(10, *self.setup.n)
        return [
            partial(_sample_means, spec),
            partial(_tails, spec, largest),
            partial(_intervals, spec, delta),
        ]

    def side(self, results: Results, rows: range, width: int, height: int) -> list[Line]:
        return self._all_pictures()[self.picture % 3](width, height)

    def pictures(self, results: Results) -> Sequence[Picture]:
        return [p for index, p in enumerate(self._all_pictures()) if index != self.picture % 3]

    def reached(self, results: Results) -> str:
        return f"{len(results)}/{self.row_count()}"

    def below(self, view: View) -> list[Line]:
        sizes, widths = hoeffding.half_widths(self.setup)
        parts = [
            say(f"n={n}: ±{width}") for n, width in zip(sizes.cells, widths.cells, strict=True)
        ]
        policy = view.live_policy
        c = policy.c if type(policy) is ucb1 else 2
        n = self.setup.specs[self.row].n
        t = view.live_t + 1 if view.live_t >= n else 10 * n
        steps = hoeffding.bonus_steps(self.setup, n, c, t)
        head = spread([say(widths.header, "dim"), *parts], [], view.width, gap=2)
        return [head, *(line for step in steps for line in wrap(step, view.width))]


@lru_cache(maxsize=4)
def _distribution(spec: TailSpec) -> tuple[Floats, Bools]:
    return theory.binomial_pmf(spec.n, spec.mu), theory.deviates(spec.n, spec.mu, spec.u)


def _around(spec: TailSpec, reach: float) -> Axis:
    reach = max(reach, 4 * math.sqrt(spec.mu * (1 - spec.mu) / spec.n), 1 / spec.n)
    return Axis(max(0, spec.mu - reach), min(1, spec.mu + reach))


def _sample_means(spec: TailSpec, width: int, height: int) -> list[Line]:
    pmf, strays = _distribution(spec)
    x = _around(spec, 1.5 * spec.u)
    plot = Plot(tr("chart.sample_means", n=f"{spec.n:,}"), x, Axis.up_to(pmf.max()), width, height)
    nearest = np.rint(np.linspace(x.low, x.high, 2 * plot.columns + 1)[1::2] * spec.n).astype(int)
    heights = np.where(pmf[nearest] > 1e-4 * pmf.max(), pmf[nearest], 0)
    plot.bars(heights, ["warn" if stray else "accent" for stray in strays[nearest]])
    for edge in spec.mu - spec.u, spec.mu + spec.u:
        if x.low <= edge <= x.high:
            plot.rule(edge, Span("│", "warn"))
    return plot.lines()


@lru_cache(maxsize=32)
def _tails_by_n(mu: float, u: float, largest: int) -> tuple[list[int], list[float], list[float]]:
    # Beyond this n the bound, and so both curves, are off the bottom of the plot.
    last = min(largest, max(10, math.ceil(15 / max(u * u, 1e-12))))
    sizes = np.unique(np.linspace(1, last, 20).round().astype(int)).tolist()
    return sizes, [binomial_tail(n, mu, u) for n in sizes], [hoeffding_bound(n, u) for n in sizes]


def _tails(spec: TailSpec, largest: int, width: int, height: int) -> list[Line]:
    sizes, exact, bound = _tails_by_n(spec.mu, spec.u, largest)
    y = Axis.decades(max(_SMALLEST_SHOWN, min(0.1, *exact)), 1)
    plot = Plot(tr("chart.tails"), Axis(0, sizes[-1]), y, width, height)
    for index, values in (1, bound), (0, exact):
        shown = sum(np.maximum.accumulate(values[::-1]) >= y.low)
        if shown:
            plot.curve(sizes[:shown], values[:shown], marker(index), every=2, phase=index)
    return plot.lines()


def _intervals(spec: TailSpec, delta: float, width: int, height: int) -> list[Line]:
    """One interval a line. Misses are rare, so they are moved to the top to be seen."""
    means = sampler(spec).binomial(spec.n, spec.mu, _INTERVALS) / spec.n
    half = hoeffding_half_width(spec.n, delta)
    missed = abs(means - spec.mu) > half
    lines = wrap(tr("chart.intervals", missed=missed.sum(), total=_INTERVALS), width, "title")
    x, rows = _around(spec, 2.2 * half), max(1, height - len(lines) - 1)
    hits, misses = np.flatnonzero(~missed), np.flatnonzero(missed)
    shown = min(len(misses), max(1, round(rows * missed.mean())))
    for index in [*misses[:shown], *hits, *misses[shown:]][:rows]:
        low, middle, high = x.cell([means[index] - half, means[index], means[index] + half], width)
        role = "warn" if missed[index] else "accent"
        cells = [Span("─" if low <= column <= high else " ", role) for column in range(width)]
        cells[int(x.cell(spec.mu, width))] = Span("│", "title")
        cells[middle] = Span("×" if missed[index] else "●", role)
        lines.append(merged(cells))
    return [*lines, x.ruler(width)]
