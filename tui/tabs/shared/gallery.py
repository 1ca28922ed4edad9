"""A tab's pictures: which one comes first, whether it fills the screen, and its axes."""

from collections.abc import Sequence

from tui.render import charts
from tui.render.text import Line, beside
from tui.report.charts import Chart

ROOMY_WIDTH, ROOMY_HEIGHT = 72, 13
"""Pictures stand side by side, or one above another, only where each gets this much."""

_GAP = 2


class Gallery:
    def __init__(self) -> None:
        self.picture = 0
        """Counts on past the last picture, since their number depends on the settings."""
        self.zoomed = False
        self._switched: set[tuple[str, str]] = set()
        """Each chart's id and axis that has been switched between linear and logarithmic."""

    def next(self) -> None:
        self.picture += 1

    def zoom(self) -> None:
        self.zoomed = not self.zoomed

    def switch(self, chart: Chart, axis: str) -> None:
        self._switched ^= {(chart.id, axis)}

    def in_turn(self, pictures: Sequence[Chart]) -> list[Chart]:
        """The chosen picture and then the others, each with its axes as they have been set."""
        first = self.picture % max(1, len(pictures))
        return [
            chart.flipped(x=(chart.id, "x") in self._switched, y=(chart.id, "y") in self._switched)
            for chart in (*pictures[first:], *pictures[:first])
        ]

    def draw(self, pictures: Sequence[Chart], width: int, height: int) -> list[Line]:
        """As many pictures as have room, starting from the chosen one."""
        if not pictures or height <= 0:
            return []
        across, down = max(1, width // ROOMY_WIDTH), max(1, height // ROOMY_HEIGHT)
        waiting = self.in_turn(pictures)[: 1 if self.zoomed else across * down]
        shelves = min(down, len(waiting))
        lines: list[Line] = []
        for shelves_left in range(shelves, 0, -1):
            count = len(waiting) // shelves_left
            lines += [*_shelf(waiting[:count], width, (height + 1) // shelves - 1), []]
            waiting = waiting[count:]
        return lines[:-1]


def _shelf(pictures: Sequence[Chart], width: int, height: int) -> list[Line]:
    each = (width + _GAP) // len(pictures)
    lines: list[Line] = []
    for index, chart in enumerate(pictures):
        lines = beside(lines, index * each, charts.draw(chart, each - _GAP, height))
    return lines
