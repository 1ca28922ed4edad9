"""One run's table on screen: which columns have room, and each arm's row of numbers."""

from collections.abc import Sequence
from dataclasses import replace

from rich.cells import cell_len

from tui.language.i18n import tr
from tui.render import bars as shapes
from tui.render import tables
from tui.render.text import Line, Span, blank, colour, fit, say, shortened, width_of
from tui.report.model import Column, Section
from tui.report.veil import Veil
from tui.tabs.live.bars import ArmBars

_LEAD, _GAP, _LEAST_NAME = 2, 2, 12
_LEAST_BARS, _FAIR_BARS, _WIDE_BARS = 14, 27, 40
_SPARE = {"preference": 3, "mean": 2, "last": 1}
"""A narrow screen leaves these out, the highest first."""


class Rows:
    def __init__(self, section: Section, bars: ArmBars | None, veil: Veil, width: int) -> None:
        """The table leaves part of the `width` to the `bars`, if there are any."""
        self._records = section.records
        self._marks_next = veil.columns is None or "next" in veil.columns
        self._columns = _for_the_screen(section.tables[0], width)
        self._pulls = [int(record["pulls"] or 0) for record in section.records]
        shows_pulls = any(column.id == "pulls" for column in self._columns)
        taken = 46 if veil.columns is None else 30  # A scene's few columns leave more room.
        self._pull_bar = (width - taken) // 8 if bars and shows_pulls and width >= 70 else 0
        self._room = width - _LEAD - self._pull_bar - 1
        if bars and veil.columns is None:
            self._columns = _leaving_room(self._columns, bars, self._room)
        if bars:
            self._room -= _LEAST_BARS
        self._after_pulls = _width(self._columns[:2]) + _GAP

        grid = self._grid(range(0))
        name = say(tr("column.pulls"))
        above_bar = name if width_of([name]) < self._pull_bar else blank(0)
        self.header = [blank(_LEAD), *self._with_pull_bar(grid.header[0], above_bar)]
        self.width = _LEAD + grid.width + self._pull_bar + 1
        self.note = grid.note

    def lines(self, rows: range, arms: Sequence[int], cursor: int | None) -> list[Line]:
        """These rows of the table, whose arms are `arms[row]`."""
        cells = self._grid(rows).rows
        return [self._line(arms[row], cells[i], cursor) for i, row in enumerate(rows)]

    def _line(self, arm: int, cells: Line, cursor: int | None) -> Line:
        record, chosen = self._records[arm], arm == cursor
        is_next = record["next"] and self._marks_next
        role = "title" if is_next else ""
        if record["out"]:
            role = "faint"
        name, *values = cells
        line = [Span(name.text, "chosen" if chosen else colour(arm))]
        line += [Span(value.text, role) for value in values]
        bar = shapes.bar(self._pulls[arm] / max(1, *self._pulls), self._pull_bar - 1)
        lead = ("*" if chosen else " ") + (">" if is_next else " ")
        return [Span(lead, "title"), *self._with_pull_bar(line, Span(bar, colour(arm)))]

    def _with_pull_bar(self, line: Line, bar: Span) -> Line:
        place = 0
        while place < len(line) and width_of(line[:place]) < self._after_pulls:
            place += 1
        return [*line[:place], *fit([bar], self._pull_bar), *line[place:]]

    def _grid(self, rows: range) -> tables.Grid:
        return tables.arrange([_excerpt(column, rows) for column in self._columns], self._room)


def _for_the_screen(table: Sequence[Column], width: int) -> list[Column]:
    """The mark ">" stands for the column `next`, and long names are shortened."""
    names, *others = (column for column in table if column.id != "next")
    longest = max(_LEAST_NAME, width // 5)
    short_names = [shortened(Span(name), longest).text for name in names.cells]
    ranked = [replace(column, spare=_SPARE.get(column.id, 0)) for column in others]
    return [replace(names, cells=short_names), *ranked]


def _leaving_room(columns: list[Column], bars: ArmBars, room: int) -> list[Column]:
    """Without the columns that the bars repeat, or that crowd them and decide nothing."""

    def without(name: str) -> list[Column]:
        return [column for column in columns if column.id != name]

    if bars.marks_the_truth:
        columns = without("mu")
    if _width(columns) > room - _WIDE_BARS:
        columns = without("paid")
    has_own_estimate = any(column.id in ("estimate", "posterior") for column in columns)
    if has_own_estimate and _width(columns) > room - _FAIR_BARS:
        columns = without("mean")
    return columns


def _excerpt(column: Column, rows: range) -> Column:
    """Only these rows, and then the widest cell, so that scrolling moves no column."""
    widest = max(column.cells, key=cell_len, default="")
    return replace(column, cells=[*column.cells[rows.start : rows.stop], widest])


def _width(columns: Sequence[Column]) -> int:
    return tables.arrange([_excerpt(column, range(0)) for column in columns]).width
