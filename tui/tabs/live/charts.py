"""The run so far: its regret, and which arm was pulled when."""

import numpy as np

from bandits import Run
from bandits.arrays import Floats, Ints
from tui.language.i18n import tr
from tui.render import bars
from tui.render.axis import Axis, round_up
from tui.render.plot import Plot
from tui.render.text import Line, Span, beside, colour, fit, merged, say, width_of
from tui.tabs.live.runs import LiveRuns
from tui.tabs.live.settings import Live
from tui.tabs.shared.tab import View


def draw(setup: Live, runs: LiveRuns, view: View, height: int) -> list[Line]:
    run = runs.main
    time = Axis(0, round_up(max(run.t, 20)))  # Round, so that a step redraws little.
    if height < 5:
        lines = [_latest_pulls(run, view.width)]
        if not view.hide_truth:
            lines.append(_regret_line(run, time, view.width))
        return lines[: max(0, height)]
    if view.hide_truth:
        return _timeline(setup, run, time, view.width, height)
    half = view.width // 2
    regret = _regret_plot(runs, time, half - 2, height)
    return beside(regret, half, _timeline(setup, run, time, view.width - half, height))


def _sampled(run: Run, time: Axis, columns: int) -> tuple[Ints, Floats]:
    """t at the edges of the columns that the run has reached, and each arm's pulls by then."""
    edges = np.ceil(np.arange(columns + 1) * time.high / columns - 1e-9).astype(int)
    times = np.minimum(edges[: np.searchsorted(edges, run.t) + 1], run.t)
    return times, np.array([run.totals(int(t))[0] for t in times])


def _regret_plot(runs: LiveRuns, time: Axis, width: int, height: int) -> list[Line]:
    others = [("pinned", runs.pinned, "×"), ("alone", runs.alone, "●")]
    drawn = [(key, run, mark) for key, run, mark in others if run]
    top = max([runs.main.regret, 1, *(run.regret for _, run, _ in drawn)])
    title = "  ".join(
        [tr("chart.regret"), *(f"{mark} {tr(f'legend.{key}')}" for key, _, mark in drawn)]
    )
    plot = Plot(title, time, Axis.up_to(top), width, height)
    regret = runs.main.problem.regret
    plot.bars(regret(_sampled(runs.main, time, plot.columns)[1][1:]), ["accent"] * plot.columns)
    for _, run, mark in drawn:
        times, counts = _sampled(run, time, plot.columns)
        plot.curve(times, regret(counts), Span(mark, "title"))
    return plot.lines()


def _regret_line(run: Run, time: Axis, width: int) -> Line:
    label = say(tr("chart.regret") + " ", "dim")
    counts = _sampled(run, time, max(1, width - width_of([label])))[1]
    return [label, Span(bars.sparkline(run.problem.regret(counts[1:])), "accent")]


def _latest_pulls(run: Run, width: int) -> Line:
    label = say(tr("chart.latest") + " ", "dim")
    digits = len(str(run.problem.arms - 1))
    size = digits + (digits > 1)
    arms = run.arms[-max(1, (width - width_of([label])) // size) :].tolist()
    return [label, *merged(Span(f"{arm:>{size}}", colour(arm)) for arm in arms)]


def _timeline(setup: Live, run: Run, time: Axis, width: int, height: int) -> list[Line]:
    """A lane for each arm, or each group of arms: its share of the pulls in each column."""
    arms, room = run.problem.arms, height - 2
    groups = np.array_split(np.arange(arms), min(arms, room))
    by_digits = room < arms <= 10
    names = [setup.name(g[0]) if len(g) == 1 else f"{g[0]}-{g[-1]}" for g in groups]
    margin = 0 if by_digits else min(8, max(width_of([say(name)]) for name in names))
    columns = max(2, width - margin - 1)
    times, counts = _sampled(run, time, columns)
    shares = np.diff(counts, axis=0) / np.maximum(1, np.diff(times))[:, None]
    lanes: list[tuple[Span, Line]] = []
    if by_digits:
        lanes = [(Span(""), line) for line in _stacked_digits(shares, room)]
    for name, group in zip(names, groups, strict=True) if not by_digits else ():
        role = colour(group[0]) if len(group) == 1 else ""
        *upper, lowest = bars.area(shares[:, group].sum(axis=1), room // len(groups))
        lanes += [(Span(""), [Span(row, role)]) for row in upper]
        lanes.append((say(name, role), [Span(lowest, role)]))
    return [
        [say(tr("chart.pulls"), "title")],
        *([*fit([label], margin), Span("│", "dim"), *lane] for label, lane in lanes),
        [Span(" " * margin + "└", "dim"), *time.ruler(columns)],
    ]


def _stacked_digits(shares: Floats, rows: int) -> list[Line]:
    """With too few lines for lanes: each column is filled with arms' numbers, by their shares."""
    below = shares.cumsum(axis=1)
    lines = []
    for row in range(rows):
        arms = (below < (row + 0.5) / rows).sum(axis=1).tolist()
        cells = (
            Span(str(arm), colour(arm)) if arm < shares.shape[1] else Span(" ") for arm in arms
        )
        lines.append(merged(cells))
    if lines[0] == lines[-1]:  # One arm a column needs saying only once.
        return [[] for _ in lines[1:]] + lines[-1:]
    return lines
