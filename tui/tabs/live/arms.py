"""The table on screen: for each run a row an arm, with its bar beside it."""

from collections.abc import Sequence
from dataclasses import replace

from rich.cells import cell_len

from tui.language.i18n import tr
from tui.render import tables
from tui.render.text import (
    Line,
    Span,
    blank,
    colour,
    fit,
    flow,
    say,
    shortened,
    spread,
    text_of,
    width_of,
)
from tui.report.model import Column, Section
from tui.report.veil import Veil
from tui.tabs.live import bars
from tui.tabs.live.moment import kind_of
from tui.tabs.live.words import rules

_LEAD, _LEAST_NAME = 2, 12
_LEAST_BARS, _FAIR_BARS, _WIDE_BARS = 14, 27, 40
_SPARE = {"preference": 3, "mean": 2, "last": 1}
"""A narrow screen leaves these out, the highest first."""


class Arms:
    def __init__(
        self, sections: Sequence[Section], veil: Veil, width: int, cursor: int | None
    ) -> None:
        self._sections, self._veil, self._width, self._cursor = sections, veil, width, cursor
        self.runs, self.shown = len(sections), veil.shown_rows(len(sections[0].records))
        self.next_arm = next((r for r, one in enumerate(sections[0].records) if one["next"]), None)
        self._bars = bars.beside(sections) if veil.shows("bars") else [None] * self.runs
        self._columns = list(map(self._columns_of, sections, self._bars))
        self._grids = [self._grid(run, range(0)) for run in range(self.runs)]
        self._left = _LEAD + max(grid.width for grid in self._grids) + 1
        self._lines_around = len(self.lines(range(0), 1, [])[0])

    @property
    def margin(self) -> int:
        """The room to the left of the axis, unless a note on what is left out may need it."""
        may_scroll = len(self.shown) * self.runs > 10
        if may_scroll or not self._veil.shows("table") or any(g.note for g in self._grids):
            return 0
        return self._left - 1

    def _columns_of(self, section: Section, drawn: bars.ArmBars | None) -> list[Column]:
        """The mark ">" stands for the column `next`."""
        names, *others = (column for column in section.tables[0] if column.id != "next")
        longest = max(_LEAST_NAME, self._width // 5)
        columns = [
            replace(names, cells=[shortened(Span(name), longest).text for name in names.cells])
        ]
        columns += [replace(column, spare=_SPARE.get(column.id, 0)) for column in others]
        if drawn and self._veil.columns is None:
            return _leaving_room(columns, drawn, self._width - _LEAD - 1)
        return columns

    def _grid(self, run: int, rows: range) -> tables.Grid:
        room = self._width - _LEAD - 1 - (_LEAST_BARS if self._bars[run] else 0)
        return tables.arrange(_excerpt(self._columns[run], rows), room)

    def height(self, rows: int | None = None) -> int:
        return self._lines_around + self.runs * (len(self.shown) if rows is None else rows)

    def rows_in(self, height: int) -> int:
        return min(len(self.shown), (height - self._lines_around) // self.runs)

    def lines(self, rows: range, thickness: int, margin: Line) -> tuple[list[Line], dict[int, int]]:
        """The lines, and the arm that each one belongs to."""
        lines: list[Line] = []
        arm_at: dict[int, int] = {}
        for run in range(self.runs):
            lines += self._above(run, thickness)
            for row, cells in zip(rows, self._grid(run, rows).rows, strict=False):
                arm_at |= dict.fromkeys(range(len(lines), len(lines) + thickness), self.shown[row])
                lines += self._row(run, self.shown[row], cells, thickness)
            lines += self._below(run, thickness, self._left_out(rows) or margin)
        return lines, arm_at

    def _above(self, run: int, thickness: int) -> list[Line]:
        """A run's name, where there are two, and its header unless that would repeat the first."""
        header = self._header(run, thickness)
        if self.runs == 1:
            return [header]
        repeats = run > 0 and text_of(header) == text_of(self._header(0, thickness))
        return [self._heading(run)] if repeats else [self._heading(run), header]

    def _heading(self, run: int) -> Line:
        section = self._sections[run]
        names = [fact for fact in section.facts if kind_of(fact) == "policy"]
        parts = [say(tr("live.pinned", policy=name) if run else name, "accent") for name in names]
        parts += [say(fact, "title") for fact in section.facts if kind_of(fact) == "total"]
        if self._veil.shows("rule"):
            parts += map(say, rules(section))
        return spread(parts, [], self._width, gap=2)

    def _header(self, run: int, thickness: int) -> Line:
        drawn, names = self._bars[run], self._beside(self._grids[run].header[0])
        return names + self._legend(drawn, thickness)[0] if drawn else names

    def _legend(self, drawn: bars.ArmBars, thickness: int) -> list[Line]:
        """Its first line stands above the bars, and the rest of it below their axis."""
        room = self._width - self._left
        gap = 2 if room > 44 else 1
        first, *others = flow([[entry] for entry in drawn.legend(thickness)], room, gap)
        rest = [
            [blank(self._width - width_of(line)), *line] for line in flow(others, self._width, gap)
        ]
        return [fit(first, room), *rest]

    def _below(self, run: int, thickness: int, margin: Line) -> list[Line]:
        """The axis. Two runs share one where their bars are of the same thing."""
        drawn, last = self._bars[run], self._bars[-1]
        if run < self.runs - 1:
            if not drawn or (last and last.scale == drawn.scale):
                return []
            margin = []
        if not drawn:
            return [margin]
        axis = fit(margin, self._left) + drawn.scale.ruler(self._width - self._left)
        more = self._legend(drawn, thickness)[1:] if self.runs == 1 else []
        return [axis, *more]

    def _left_out(self, rows: range) -> Line:
        if 0 < len(rows) < len(self.shown):
            first, last = self.shown[rows[0]], self.shown[rows[-1]]
            return [say(tr("live.scrolled", first=first, last=last, arms=len(self.shown)), "dim")]
        return next((grid.note for grid in self._grids if grid.note), [])

    def _row(self, run: int, arm: int, row: Line, thickness: int) -> list[Line]:
        drawn = self._bars[run]
        record, chosen = self._sections[run].records[arm], arm == self._cursor and run == 0
        is_next = record["next"] and (self._veil.columns is None or "next" in self._veil.columns)
        role = "title" if is_next else ""
        if record["out"]:
            role = "faint"
        name, *values = row
        cells = [Span(name.text, "chosen" if chosen else colour(arm))]
        cells += [Span(span.text, role) for span in values]
        lead = ("*" if chosen else " ") + (">" if is_next else " ")
        lines = [self._beside(cells, lead), *([blank(self._left)] for _ in range(thickness - 1))]
        if not drawn:
            return lines
        bar = drawn.lines(arm, self._width - self._left, thickness, faint=bool(record["out"]))
        return [left + right for left, right in zip(lines, bar, strict=True)]

    def _beside(self, cells: Line, lead: str = "  ") -> Line:
        return fit([Span(lead, "title"), *cells], self._left)


def _excerpt(columns: Sequence[Column], rows: range) -> list[Column]:
    """Only these rows, and then each column's widest cell, so that scrolling moves no column."""
    return [
        replace(
            column,
            cells=[
                *column.cells[rows.start : rows.stop],
                max(column.cells, key=cell_len, default=""),
            ],
        )
        for column in columns
    ]


def _leaving_room(columns: list[Column], drawn: bars.ArmBars, room: int) -> list[Column]:
    """Without the columns that the bars repeat, or that crowd them and decide nothing."""

    def without(name: str) -> list[Column]:
        return [column for column in columns if column.id != name]

    if drawn.marks_the_truth:
        columns = without("mu")
    if tables.arrange(_excerpt(columns, range(0))).width > room - _WIDE_BARS:
        columns = without("paid")
    has_own_estimate = any(column.id in ("estimate", "posterior") for column in columns)
    if has_own_estimate and tables.arrange(_excerpt(columns, range(0))).width > room - _FAIR_BARS:
        columns = without("mean")
    return columns
