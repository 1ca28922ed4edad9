"""One chart on one of matplotlib's axes."""

from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from tui.language.i18n import tr
from tui.language.plain import inert
from tui.render import extents
from tui.render.scale import Extent, Scale, tick_text
from tui.render.text import say, shortened
from tui.report.charts import Axis, Bars, Chart, Curves, Histogram, Intervals, Lanes, Rule, Series

# Okabe and Ito's colours, which stay apart under colour blindness, with two dark ones for their
# yellow and black. Dashes and markers do the same in grey print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#882255", "#666633")
_DASHES = ("solid", (0, (6, 1.5)), (0, (1.5, 1)), (0, (6, 1.5, 1.5, 1.5)), (0, (3, 1)))
_REFERENCE_DASHES = ("--", ":", "-.", "-")
_MARKERS = "o^sDxPv*<>h"
_BAR_MARKS = "|Dx+"
_GREY, _WARN = "#555555", "#d55e00"
_LONGEST_NAME, _MOST_NAMED = 44, 20

Legend = list[tuple[Artist, str]]


def draw(axes: Axes, chart: Chart) -> None:
    match chart:
        case Curves():
            legend = _curves(axes, chart)
        case Histogram():
            legend = _histogram(axes, chart)
        case Bars():
            legend = _bars(axes, chart)
        case Intervals():
            legend = _intervals(axes, chart)
        case Lanes():
            legend = _lanes(axes, chart)
        case _:
            raise TypeError(f"{type(chart).__name__} is no kind of chart")
    _rules(axes, chart.rules)
    _legend(axes, [(handle, name) for handle, name in legend if name])


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _name(text: str) -> str:
    return shortened(say(text), _LONGEST_NAME).text


def _scale(axes: Axes, which: str, axis: Axis, extent: Extent, margin: float = 0.0) -> None:
    """Set up the "x" or the "y" axis. An end that is not fixed gets a `margin`."""
    line = axes.xaxis if which == "x" else axes.yaxis
    low, high = extent.low, extent.high
    if extent.log:
        axes.set(**{f"{which}scale": "log"})
        line.set_major_locator(LogLocator(subs=(1,) if high / low > 100 else (1, 2, 5)))
        line.set_minor_formatter(NullFormatter())
        wider_low, wider_high = low / (high / low) ** margin, high * (high / low) ** margin
    else:
        line.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10], integer=extent.whole))
        wider_low, wider_high = low - margin * (high - low), high + margin * (high - low)
    if axis.low != low and low != 0:
        low = wider_low
    if axis.high != high or axis.percent:
        high = wider_high
    if extent.ticks:
        line.set_ticks(extent.ticks)
        line.set_ticks([], minor=True)
    line.set_major_formatter(FuncFormatter(lambda v, _: tick_text(v, extent.percent, extent.log)))
    name = tr("plot.log", name=axis.name) if extent.log else axis.name
    axes.set(**{f"{which}lim": (low, high), f"{which}label": inert(name)})


def _rules(axes: Axes, rules: Sequence[Rule]) -> None:
    """A rule with no label is a cursor on the screen, and would mean nothing on paper."""
    low, high = axes.get_xlim()
    for place, rule in enumerate(r for r in rules if r.label and low <= r.value <= high):
        axes.axvline(rule.value, color=_GREY, linewidth=0.9, linestyle=":")
        axes.annotate(
            inert(rule.label),
            (rule.value, 1),
            (0, 2 + 11 * (place % 2 if len(rules) > 2 else 0)),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            ha="center",
            va="bottom",
            color=_GREY,
            fontsize="small",
        )


def _legend(axes: Axes, entries: Legend) -> None:
    if len(entries) > _MOST_NAMED:
        more = tr("plot.more_names", count=len(entries) - _MOST_NAMED + 1)
        entries = [*entries[: _MOST_NAMED - 1], (Line2D([], [], linestyle=""), more)]
    if entries:
        # The names are set afterwards, since some versions drop a label that starts with "_".
        handles = [handle for handle, _ in entries]
        box = axes.legend(handles, ["?"] * len(handles), loc="upper left", bbox_to_anchor=(1, 1))
        for text, (_, name) in zip(box.get_texts(), entries, strict=True):
            text.set_text(inert(name))


def _curves(axes: Axes, chart: Curves) -> Legend:
    x, y = extents.of_curves(chart, every_band=True)
    _scale(axes, "x", chart.x, x)
    # The margins keep a spike in the first pulls, and the end points' markers, off the frame.
    axes.set_xlim(*Scale(x.low, x.high, x.log).value([-0.02, 1.02]))
    _scale(axes, "y", chart.y, y, 0.04)
    axes.grid(color="#e4e4e4", linewidth=0.6)
    style: dict[str, Any]
    entries: list[tuple[float, Artist, str]] = []
    noisy = any(_is_noisy(series, y) for series in chart.series)
    references = cycle(_REFERENCE_DASHES)
    for series in chart.series:
        heights = np.where(np.isfinite(series.y), series.y, np.nan)
        if y.log:
            heights = np.where(heights > 0, heights, np.nan)
        if series.colour is None:
            style = {"color": _GREY, "linewidth": 1, "linestyle": next(references)}
        else:
            style = _line_style(series, series.colour, x, noisy)
        (line,) = axes.plot(series.x, heights, **style)
        if len(chart.series) == 1 and series.joined and not series.points and len(heights) > 1:
            line.set_marker("")  # There is no other curve to tell it from.
        if series.band:
            axes.fill_between(series.x, *series.band, color=line.get_color(), alpha=0.16, lw=0)
        name, last = _name(series.name), extents.last_text(series, chart)
        label = tr("plot.named_value", name=name, value=last) if name and last else name
        entries.append((extents.last_value(series, chart.x), line, label))
    for level in chart.levels:
        line = axes.axhline(level.value, color=_GREY, lw=1, linestyle=next(references))
        entries.append((level.value, line, level.label))
    entries.sort(key=lambda entry: -np.nan_to_num(entry[0]))  # As the curves end, from the top.
    legend: Legend = [(handle, label) for _, handle, label in entries]
    if any(series.band for series in chart.series):
        legend.append((Patch(color=_GREY, alpha=0.25, linewidth=0), chart.band))
    return legend


def _is_noisy(series: Series, y: Extent) -> bool:
    """Whether its ups and downs add up to several times the height of the plot."""
    heights = np.clip(np.asarray(series.y, float), y.low, y.high)
    return bool(np.nansum(abs(np.diff(heights))) > 3 * (y.high - y.low))


def _line_style(series: Series, colour: int, x: Extent, noisy: bool) -> dict[str, Any]:
    style: dict[str, Any] = {
        "color": _colour(colour),
        "linewidth": 1.7,
        "linestyle": _DASHES[colour % len(_DASHES)],
        "marker": _MARKERS[colour % len(_MARKERS)],
        "markersize": 5,
    }
    if noisy:  # Dashes would blur it.
        style |= {"linewidth": 0.8, "linestyle": "solid", "markersize": 7}
        style["markeredgecolor"] = "black"
    if not series.joined:
        style["linestyle"] = ""
    elif not series.points and len(series.x) > 1:
        # Markers are spaced along x, and staggered, so that those of different curves do not meet.
        places = (np.arange(6) + (0.3 + 0.38 * colour) % 1) / 6
        xs = np.asarray(series.x, float)
        marked = np.searchsorted(xs, Scale(x.low, x.high, x.log).value(places))
        style["markevery"] = np.unique(np.minimum(marked, len(xs) - 1)).tolist()
    return style


def _histogram(axes: Axes, chart: Histogram) -> Legend:
    x, y = extents.of_histogram(chart)
    _scale(axes, "x", chart.x, x)
    _scale(axes, "y", chart.y, y, 0.08)
    heights = np.asarray(chart.heights, float)
    tail = np.asarray(chart.tail, bool) if len(chart.tail) else np.zeros(len(heights), bool)
    axes.stairs(np.where(tail, 0, heights), chart.edges, fill=True, color=_colour(chart.colour))
    hatched: dict[str, Any] = {"facecolor": "#f5c9a6", "edgecolor": _WARN, "hatch": "////", "lw": 0}
    axes.stairs(np.where(tail, heights, 0), chart.edges, fill=True, **hatched)
    return [(Patch(**hatched), chart.tail_name)]


def _bars(axes: Axes, chart: Bars) -> Legend:
    _scale(axes, "x", chart.x, extents.of_bars(chart), 0.04)
    axes.grid(axis="x", color="#e4e4e4", linewidth=0.6)
    new_group = [0, *(a.group != b.group for a, b in pairwise(chart.bars))]
    places = np.arange(len(chart.bars)) + 0.6 * np.cumsum(new_group)
    legend: dict[str, Artist] = {chart.solid: Patch(color=_GREY)}
    symbols = list(dict.fromkeys(mark.name for bar in chart.bars for mark in bar.marks))
    far_left, far_right = axes.get_xlim()
    for place, bar in zip(places, chart.bars, strict=True):
        ink = _colour(bar.colour)
        if bar.reach:
            length = np.clip(bar.reach.value, far_left, far_right) - bar.value
            axes.barh(place, length, 0.7, bar.value, facecolor="white", edgecolor=ink, hatch="////")
            legend[bar.reach.name] = Patch(facecolor="white", edgecolor=_GREY, hatch="////")
        axes.barh(place, bar.value, 0.7, color=ink)
        for mark in bar.marks:
            symbol = _BAR_MARKS[symbols.index(mark.name) % len(_BAR_MARKS)]
            size, edge = (14, 2) if symbol == "|" else (5, 1)
            (legend[mark.name],) = axes.plot(
                [mark.value], [place], symbol, color="black", mfc="none", ms=size, mew=edge
            )
    names = [
        "   ".join(filter(None, (_name(bar.group) if first else "", _name(bar.name), bar.text)))
        for first, bar in zip([True, *new_group[1:]], chart.bars, strict=True)
    ]
    axes.set_yticks(places, [inert(name) for name in names], fontsize="small")
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(places[-1] + 0.7, -0.7)
    return [(handle, name) for name, handle in legend.items()]


def _intervals(axes: Axes, chart: Intervals) -> Legend:
    samples, missed = np.arange(1, len(chart.lows) + 1), chart.missed()
    counted = Extent(0, len(samples) + 1, whole=True)
    _scale(axes, "x", Axis(chart.y.name or tr("plot.sample")), counted)
    _scale(axes, "y", chart.x, extents.of_intervals(chart), 0.04)
    lows, highs = np.asarray(chart.lows), np.asarray(chart.highs)
    hits = axes.vlines(samples[~missed], lows[~missed], highs[~missed], COLOURS[5], linewidth=0.9)
    axes.vlines(samples[missed], lows[missed], highs[missed], _WARN, linewidth=1.8)
    (crosses,) = axes.plot(samples[missed], (lows + highs)[missed] / 2, "x", color=_WARN, mew=1.8)
    truth = axes.axhline(chart.truth.value, color="black", linewidth=1.2)
    legend: Legend = [(truth, chart.truth.label), (hits, tr("plot.covers"))]
    if missed.any():
        legend.append((crosses, tr("plot.missed")))
    return legend


def _lanes(axes: Axes, chart: Lanes) -> Legend:
    _scale(axes, "x", chart.x, extents.extent(chart.x, chart.edges))
    floors = -np.arange(len(chart.lanes), dtype=float)
    for floor, lane in zip(floors, chart.lanes, strict=True):
        axes.axhline(floor, color="#cccccc", linewidth=0.6, zorder=0)
        if len(lane.shares):
            tops = floor + 0.85 * np.asarray(lane.shares)
            axes.stairs(tops, chart.edges, baseline=floor, fill=True, color=_colour(lane.colour))
    axes.set_yticks(floors + 0.42, [_name(lane.name) for lane in chart.lanes])
    axes.tick_params(axis="y", length=0)
    axes.set(ylim=(0.95 - len(chart.lanes), 1), ylabel=inert(chart.y.name))
    return []
