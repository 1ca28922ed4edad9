"""A report's table as aligned lines, for the screen and for text hand-outs."""

from dataclasses import dataclass

from rich.cells import cell_len

from tui.language.plain import displayed
from tui.render.text import Line, Span, blank, fit
from tui.report.model import Column, Table

_NARROWEST_NAME = 10


@dataclass(frozen=True)
class Grid:
    header: list[Line]
    rows: list[Line]
    width: int


def arrange(table: Table, room: int = 10_000, gap: int = 2) -> Grid:
    """Fit a table to `room`: drop its spare columns, then close the gaps, then shorten names."""
    columns = [(column, _width(column)) for column in table]

    def total() -> int:
        return sum(width + gap for _, width in columns) - gap

    while total() > room:
        column, width = max(columns, key=lambda pair: pair[0].spare)
        if gap > 2 or (gap > 1 and not column.spare):
            gap -= 1
        elif column.spare:
            columns.remove((column, width))
        else:
            first, width = columns[0]
            columns[0] = first, min(width, max(_NARROWEST_NAME, width + room - total()))
            break

    def line(texts: list[str], role: str) -> Line:
        cells = [_cell(text, c.left, w, role) for text, (c, w) in zip(texts, columns, strict=True)]
        return [span for cell in cells for span in (*cell, blank(gap))][:-1]

    headers = [column.header.split("\n") for column, _ in columns]
    depth = max(map(len, headers))
    padded = [[""] * (depth - len(header)) + header for header in headers]
    header = [line([texts[level] for texts in padded], "dim") for level in range(depth)]
    rows = [line([c.cells[row] for c, _ in columns], "") for row in range(len(table[0].cells))]
    return Grid(header, rows, total())


def _width(column: Column) -> int:
    texts = *column.header.split("\n"), *column.cells
    return max(column.least, *(cell_len(displayed(text)) for text in texts))


def _cell(text: str, left: bool, width: int, role: str) -> Line:
    shown = displayed(text)
    return fit([Span(shown if left else " " * (width - cell_len(shown)) + shown, role)], width)
