"""A lane for each arm, filled to its share of the pulls at each time."""

from collections.abc import Sequence

import numpy as np

from bandits.arrays import Floats
from tui.language.i18n import tr
from tui.render import bars, extents
from tui.render.charts import surround
from tui.render.scale import Scale
from tui.render.text import Line, Span, blank, colour, say, width_of
from tui.report.charts import Lanes, Values

_HEADROOM = 1 / 8
"""The part of a cell that stays empty above a full lane, so that lanes do not touch."""


def draw(chart: Lanes, width: int, height: int) -> list[Line]:
    extent = extents.extent(chart.x, chart.edges)
    x_name = surround.axis_name(chart.x.name, extent.log)
    legend = surround.y_title(chart, chart.y.name, False, height)
    margin = surround.margin_for(x_name, width)
    frame = surround.surround(chart, (width, height), x_name, legend, (), margin, len(chart.lanes))
    if not chart.lanes:
        return frame.above
    lanes = _fitting(chart, frame.rows)
    names = surround.name_cells([name for name, _ in lanes], width // 4)
    left = width_of(names[0]) + 2
    columns, depth = max(2, width - left - margin), frame.rows // len(lanes)
    x = surround.across(extent, columns)
    body: list[Line] = []
    for label, (name, shares) in zip(names, lanes, strict=True):
        heights = _by_column(chart.edges, shares, x, columns) * (1 - _HEADROOM / depth)
        *upper, lowest = bars.area(heights, depth)
        body += [[blank(left - 1), Span("│", "dim"), Span(row, name.role)] for row in upper]
        body.append([*label, Span(" │", "dim"), Span(lowest, name.role)])
    return frame.around(body, x, left, columns)


def _fitting(chart: Lanes, rows: int) -> Sequence[tuple[Span, Floats]]:
    """With too few lines, the least used lanes are added up in one."""
    lanes = [(say(lane.name, colour(lane.colour)), np.asarray(lane.shares)) for lane in chart.lanes]
    if len(lanes) <= rows:
        return lanes
    spans = np.diff(chart.edges)
    by_use = sorted(range(len(lanes)), key=lambda index: -float(lanes[index][1] @ spans))
    kept, rest = sorted(by_use[: rows - 1]), by_use[rows - 1 :]
    together = np.sum([lanes[index][1] for index in rest], axis=0)
    others = say(tr("plot.other_lanes", count=len(rest)), "dim")
    return [*(lanes[index] for index in kept), (others, together)]


def _by_column(edges: Values, shares: Floats, x: Scale, columns: int) -> Floats:
    """The mean share over the stretch of time that each column covers."""
    if not len(shares):
        return np.zeros(columns)
    so_far = np.append(0, np.cumsum(shares * np.diff(edges)))
    borders = np.clip(x.value(np.arange(columns + 1) / columns), edges[0], edges[-1])
    spans = np.diff(borders)
    return np.asarray(np.diff(np.interp(borders, edges, so_far)) / np.where(spans > 0, spans, 1))
