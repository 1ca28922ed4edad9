"""The names and last values at the ends of curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from tui.render.charts.canvas import Canvas
from tui.render.text import Span, blank, fit, shortened, width_of

_VALUE_WIDTH = 4
"""Kept for a value even when it is shorter, so that the plot holds still while the value grows."""


@dataclass(frozen=True)
class End:
    key: Span
    name: Span
    value: Span
    height: float
    """Where the curve ends, as a value on the y axis."""
    rank: int = 0
    """With too few lines, the ends of the highest rank are the ones named."""


def width(ends: Sequence[End]) -> int:
    return max((2 + _value_width(end, ends) + width_of([end.name]) for end in ends), default=0)


def write(canvas: Canvas, column: int, ends: Sequence[End], heights: Sequence[float]) -> None:
    """Each end on a line of its own, in order of height. `heights` are in rows."""
    order = sorted(range(len(ends)), key=lambda index: (heights[index], ends[index].height))
    rows = spread([heights[index] for index in order], canvas.height)
    for index, row in zip(order, rows, strict=True):
        end = ends[index]
        # The value comes first, since so many names end in a number.
        start = [end.key, blank(1), *fit([end.value], _value_width(end, ends))]
        name = shortened(end.name, canvas.width - column - width_of(start))
        canvas.write(column, row, [*start, name])


def _value_width(end: End, ends: Sequence[End]) -> int:
    if not end.value.text:
        return 0
    return 1 + max(_VALUE_WIDTH, *(width_of([other.value]) for other in ends))


def spread(heights: Sequence[float], rows: int) -> list[int]:
    """Different rows for rising heights. A crowd is centred on where its members want to be."""

    def first_row(crowd: list[float]) -> int:
        return max(0, min(rows - len(crowd), int(fmean(crowd) - (len(crowd) - 1) / 2)))

    crowds: list[list[float]] = []
    for height in heights:
        crowd = [height]
        while crowds and first_row(crowds[-1]) + len(crowds[-1]) > first_row(crowd):
            crowd = crowds.pop() + crowd
        crowds.append(crowd)
    return [first_row(crowd) + place for crowd in crowds for place in range(len(crowd))]
