"""A small plot whose series differ by marker, so that it reads without colour and in ASCII."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bandits.arrays import Floats
from tui.language.numerals import short
from tui.render.axis import Axis
from tui.render.bars import rising
from tui.render.text import Line, Span, colour, merged, wrap

_MARKERS = "●▲■◆×+abcdefghijklmnpqrs"


def marker(index: int) -> Span:
    return Span(_MARKERS[index % len(_MARKERS)], colour(index))


class Plot:
    """What is drawn later covers what was drawn before."""

    def __init__(self, title: str, x: Axis, y: Axis, width: int, height: int) -> None:
        self.x, self.y, self._title = x, y, wrap(title, width, "title")
        self.rows = max(1, height - len(self._title) - 1)
        ticks = y.ticks(max(1, self.rows // 2))
        self._labels = {int(y.cell(tick, self.rows)): short(tick) for tick in ticks}
        self._margin = max(3, *map(len, self._labels.values()), 0)
        self.columns = max(2, width - self._margin - 1)
        self._cells = [[Span(" ")] * self.columns for _ in range(self.rows)]

    def points(self, xs: ArrayLike, ys: ArrayLike, mark: Span, nudge: int = 0) -> None:
        columns = np.clip(self.x.cell(xs, self.columns) + nudge, 0, self.columns - 1)
        for column, row in zip(columns, self.y.cell(ys, self.rows), strict=True):
            self._cells[row][column] = mark

    def curve(
        self, xs: ArrayLike, ys: ArrayLike, mark: Span, every: int = 1, phase: int = 0
    ) -> None:
        """Join the points. Curves drawn at different phases of `every` columns stay all visible."""
        for column, row in self._trace(xs, ys):
            if column % every == phase % every:
                self._cells[row][column] = mark

    def band(self, xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, mark: Span) -> None:
        for (column, low), (_, high) in zip(
            self._trace(xs, lows), self._trace(xs, highs), strict=True
        ):
            for row in range(low, high + 1):
                self._cells[row][column] = mark

    def bars(self, heights: Floats | Sequence[float], roles: Sequence[str]) -> None:
        """One height for each column, from the left. The role `warn` is shaded, not solid."""
        for column, (share, role) in enumerate(zip(self.y.share(heights), roles, strict=False)):
            for row in range(self.rows):
                char = rising(share * self.rows - row)
                if char != " ":
                    shaded = role == "warn" and char not in "▁▂▃"
                    self._cells[row][column] = Span("▒" if shaded else char, role)

    def rule(self, x: float, mark: Span) -> None:
        """A vertical line behind what is there."""
        column = int(self.x.cell(x, self.columns))
        for row in self._cells:
            if row[column].text == " ":
                row[column] = mark

    def lines(self, ticks: list[float] | None = None) -> list[Line]:
        body = [
            [
                Span(f"{self._labels.get(row, ''):>{self._margin}}│", "dim"),
                *merged(self._cells[row]),
            ]
            for row in reversed(range(self.rows))
        ]
        corner = Span(" " * self._margin + "└", "dim")
        return [*self._title, *body, [corner, *self.x.ruler(self.columns, ticks)]]

    def _trace(self, xs: ArrayLike, ys: ArrayLike) -> list[tuple[int, int]]:
        """The column and row of each cell on the straight lines between the points."""
        across = self.x.cell(xs, self.columns)
        columns = np.arange(across[0], across[-1] + 1)
        heights = np.interp(columns, across, self.y.share(ys))
        rows = np.minimum(heights * self.rows, self.rows - 1).astype(int)
        return list(zip(columns.tolist(), rows.tolist(), strict=True))
