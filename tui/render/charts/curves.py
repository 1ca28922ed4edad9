"""Curves as continuous lines, each named at its end."""

from collections.abc import Sequence

import numpy as np

from bandits.arrays import Bools, Floats, Ints
from tui.language.i18n import tr
from tui.language.plain import is_ascii
from tui.render import extents
from tui.render.charts import braille, ends, surround
from tui.render.charts.braille import ACROSS, UP, Trace
from tui.render.charts.canvas import Canvas, glyph, key
from tui.render.charts.ends import End
from tui.render.scale import Extent, Scale
from tui.render.text import Line, Span, bold, colour, say, width_of
from tui.report.charts import Curves, Rule, Series, Values

_KEYS_APART = 22
"""The columns from one of a curve's symbols to its next."""


def draw(chart: Curves, width: int, height: int) -> list[Line]:
    x_extent, y_extent = extents.of_curves(chart)
    named = [_end(series, chart) for series in chart.series if series.name]
    named += [_level_end(level) for level in chart.levels if level.label]
    margin = min(width * 2 // 5, 1 + ends.width(named))
    legend = surround.y_title(chart, chart.y.name, y_extent.log, height)
    for series in filter(_shows_band, chart.series):
        if chart.band:
            legend.append([Span(glyph("⠂⠐ ", ".. "), _role(series)), say(chart.band, "dim")])
    x_name = surround.axis_name(chart.x.name, x_extent.log)
    notes = _left_out(chart, y_extent)

    def framed() -> surround.Surround:
        least = max(4, len(named))
        return surround.surround(chart, (width, height), x_name, legend, notes, margin, least)

    frame = framed()
    if len(named) > frame.rows:
        notes.append(tr("plot.unnamed"))
        frame = framed()
        named = sorted(named, key=lambda end: (-end.rank, -end.height))[: frame.rows]

    y = surround.upright(y_extent, frame.rows)
    axis = surround.y_axis(y, frame.rows)
    left = width_of(axis[0])
    columns = max(2, width - left - margin)
    plot = _Plot(
        surround.across(x_extent, columns), y, columns, Canvas(columns + margin, frame.rows)
    )
    plot.draw(chart)
    plot.name(named)
    surround.label_rules(plot.canvas, chart.rules, plot.x, columns)
    return frame.around(surround.joined(axis, plot.canvas), plot.x, left, columns)


def _shows_band(series: Series) -> bool:
    """The bands of several curves would hide them all."""
    return series.chosen and series.band is not None and series.colour is not None


def _role(series: Series) -> str:
    if series.colour is None:
        return "dim"
    return bold(colour(series.colour)) if series.chosen else colour(series.colour)


def _end(series: Series, chart: Curves) -> End:
    last, role = extents.last_value(series, chart.x), _role(series)
    value = say(extents.last_text(series, chart), role)
    if series.colour is None:
        return End(Span(glyph("╌", "-"), role), say(series.name, role), value, last)
    name = say(series.name, "chosen" if series.chosen and len(chart.series) > 1 else role)
    return End(key(series.colour), name, value, last, rank=1 + 2 * series.chosen)


def _level_end(level: Rule) -> End:
    return End(Span(glyph("╌", "-"), "dim"), say(level.label, "dim"), Span(""), level.value, 2)


def _left_out(chart: Curves, y: Extent) -> list[str]:
    """What the owner of a chart cannot know, since the reader chooses the scale."""
    if y.log and any((np.asarray(series.y)[1:] == 0).any() for series in chart.series):
        return [tr("plot.no_zero")]
    return []


class _Plot:
    def __init__(self, x: Scale, y: Scale, columns: int, canvas: Canvas) -> None:
        self.x, self.y, self.canvas = x, y, canvas
        self._columns, self._rows = columns, canvas.height
        self._reached = 0

    def draw(self, chart: Curves) -> None:
        """From the back to the front."""
        surround.draw_rules(self.canvas, chart.rules, self.x, self._columns)
        for series in filter(_shows_band, chart.series):
            self._band(series)
        references = [self._trace(s.x, s.y) for s in chart.series if s.colour is None]
        references += [self._trace([self.x.low, self.x.high], [r.value] * 2) for r in chart.levels]
        dashes = np.zeros((self._rows, self._columns), int)
        for trace in references:
            dashes[:, ::2] |= braille.packed(trace.dots(self._rows * UP))[:, ::2]
        self.canvas.paint(dashes > 0, braille.characters(dashes), "dim")
        if measured := [series for series in chart.series if series.colour is not None]:
            self._measured(measured, dashes)

    def name(self, named: Sequence[End]) -> None:
        heights = [float(self.y.share(end.height)) * self._rows for end in named]
        column = min(self._columns, self._reached) + 1
        ends.write(self.canvas, column, named, [min(h, self._rows - 0.5) for h in heights])

    def _trace(self, xs: Values, ys: Values) -> Trace:
        across = self.x.position(xs) * self._columns * ACROSS
        up = np.clip(self.y.position(ys), -1e6, 1e6) * self._rows * UP
        return braille.trace(across, np.where(np.isinf(ys), np.nan, up), self._columns * ACROSS)

    def _band(self, series: Series) -> None:
        """Its edges are dotted, where they are far enough from the curve to be told from it."""
        assert series.band is not None and series.colour is not None
        middle = self._trace(series.x, series.y).middle
        for edge in series.band:
            heights = self._trace(series.x, edge).middle
            heights = np.where(abs(heights - middle) > 2.5, heights, np.nan)
            dots = Trace(heights, heights, heights).dots(self._rows * UP)
            dots[:, np.arange(dots.shape[1]) % 3 > 0] = False
            cells = braille.packed(dots)
            texts = "." if is_ascii() else braille.characters(cells)
            self.canvas.paint(cells > 0, texts, colour(series.colour))

    def _measured(self, measured: Sequence[Series], dashes: Ints) -> None:
        traces = [self._trace(series.x, series.y) for series in measured]
        several = len(measured) > 1
        thicken = several and not is_ascii()
        cells = np.array(
            [
                braille.packed(trace.dots(self._rows * UP, series.chosen and thicken))
                for series, trace in zip(measured, traces, strict=True)
            ]
        )
        cells[[not series.joined for series in measured]] = 0
        owners = _owners(cells, [series.chosen for series in measured])
        alone = (cells > 0).sum(axis=0) == 1
        every_dot = np.bitwise_or.reduce(cells) | dashes
        for index, (series, trace) in enumerate(zip(measured, traces, strict=True)):
            shown = cells[index] if series.chosen or is_ascii() else every_dot
            self.canvas.paint(owners == index, braille.characters(shown), _role(series))
            self._reached = max(self._reached, _reach(trace))
            if several and not series.points:
                self._keys(series, trace, owners == index, alone)
        # Where points meet, the chosen series' is seen, or else the first's.
        for series in [*reversed(measured), *(series for series in measured if series.chosen)]:
            if series.points or not series.joined:
                self._points(series)

    def _keys(self, series: Series, trace: Trace, owned: Bools, alone: Bools) -> None:
        """The series' symbol now and then, where its curve is alone and crosses a cell's middle."""
        assert series.colour is not None
        if is_ascii():  # Its few strokes would make all curves look alike.
            self.canvas.paint(owned, key(series.colour).text, _role(series))
            return
        own = owned & alone
        heights: Floats = trace.middle.reshape(-1, ACROSS).mean(axis=1) / UP
        off_centre = np.where(own, abs(np.arange(self._rows)[:, None] + 0.5 - heights), np.inf)
        off_centre = np.nan_to_num(off_centre, nan=np.inf)
        window = _KEYS_APART // 2
        first = 3 * series.colour % _KEYS_APART
        for start in range(first, _reach(trace) - window - 2, _KEYS_APART):
            near = off_centre[:, start : start + window]
            row, column = np.unravel_index(near.argmin(), near.shape)
            if near[row, column] <= 0.5:
                self.canvas.put(start + int(column), int(row), key(series.colour))

    def _points(self, series: Series) -> None:
        assert series.colour is not None
        across, up = self.x.position(series.x), self.y.position(series.y)
        inside = (across >= 0) & (across <= 1) & (up >= 0) & (up <= 1)
        cells = np.zeros((self._rows, self._columns), bool)
        rows, columns = self.y.cell(series.y, self._rows), self.x.cell(series.x, self._columns)
        cells[rows[inside], columns[inside]] = True
        self.canvas.paint(cells, key(series.colour).text, _role(series))


def _reach(trace: Trace) -> int:
    """The column after a curve's last."""
    return int(np.flatnonzero(np.isfinite(trace.middle)).max(initial=-1)) // ACROSS + 1


def _owners(cells: Ints, chosen: Sequence[bool]) -> Ints:
    """Which curve each cell shows, or -1. `cells` is curves × rows × columns.

    A cell has one colour. The chosen curve keeps all its cells, and others that run together take
    turns, column by column, so that none is lost under another.
    """
    present = cells > 0
    in_front = present & np.array(chosen)[:, None, None]
    claims = np.where(in_front.any(axis=0), in_front, present)
    count = claims.sum(axis=0)
    turn = np.arange(cells.shape[2]) % np.maximum(count, 1)
    return np.where(count > 0, (claims.cumsum(axis=0) > turn).argmax(axis=0), -1)
