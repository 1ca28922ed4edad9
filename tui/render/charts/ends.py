"""The names and last values at the ends of curves."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.render.charts.canvas import Canvas
from tui.render.text import Line, Span, blank, closed_up, fit, shortened, width_of, wrap

_VALUE_WIDTH = 4
"""Kept for a value even when it is shorter, so that the plot holds still while the value grows."""


class End(NamedTuple):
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
    """Each end on lines of its own, in order of height. `heights` are in rows."""
    order = sorted(range(len(ends)), key=lambda index: (heights[index], ends[index].height))
    spare = canvas.height - len(ends)
    lines: list[Line] = []
    wanted: list[float] = []
    for index in order:
        own = _lines(ends[index], ends, canvas.width - column, may_wrap=spare > 0)
        spare -= len(own) - 1
        lines += reversed(own)
        wanted += [heights[index] - below for below in reversed(range(len(own)))]
    for line, row in zip(lines, spread(wanted, canvas.height), strict=True):
        canvas.write(column, row, line)


def _lines(end: End, ends: Sequence[End], width: int, may_wrap: bool) -> list[Line]:
    """A long name takes a second line if there is one to spare, and is otherwise cut."""
    # The value comes first, since so many names end in a number.
    start = [end.key, blank(1), *fit([end.value], _value_width(end, ends))]
    room = width - width_of(start)
    name = closed_up(end.name, room)
    wrapped = wrap(name.text, room, name.role)
    if may_wrap and len(wrapped) == 2:
        return [[*start, *wrapped[0]], [blank(width - room), *wrapped[1]]]
    return [[*start, shortened(name, room)]]


def _value_width(end: End, ends: Sequence[End]) -> int:
    if not end.value.text:
        return 0
    return 1 + max(_VALUE_WIDTH, *(width_of([other.value]) for other in ends))


def spread(heights: Sequence[float], rows: int) -> list[int]:
    """Different rows for rising heights. A crowd is centred on where its members want to be."""

    def first_row(crowd: list[float]) -> int:
        return max(0, min(rows - len(crowd), int(sum(crowd) / len(crowd) - (len(crowd) - 1) / 2)))

    crowds: list[list[float]] = []
    for height in heights:
        crowd = [height]
        while crowds and first_row(crowds[-1]) + len(crowds[-1]) > first_row(crowd):
            crowd = crowds.pop() + crowd
        crowds.append(crowd)
    return [first_row(crowd) + place for crowd in crowds for place in range(len(crowd))]
