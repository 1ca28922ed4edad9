"""What the four experiment tabs share: a table, pictures, observations and a progress bar."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from tui.language.errors import describe
from tui.language.i18n import sentences, tr
from tui.render import bars, tables
from tui.render.text import Line, Span, beside, blank, say, scrolled, spread, tall, wrap
from tui.report.model import Section
from tui.settings.setup import Setup
from tui.tabs.shared.keys import Key
from tui.tabs.shared.tab import Desk, Tab, View
from tui.work.experiments import Results
from tui.work.jobs import Status

Picture = Callable[[int, int], list[Line]]
"""Draws itself at a width and a height."""

AnySetup = TypeVar("AnySetup", bound=Setup)

_LOWEST_PICTURE, _ROOMY_PICTURE = 6, (56, 16)
_LONG_WAIT = 3

NEXT_PICTURE = Key("picture", "v", "v", lambda tab: tab.next_picture())


class ExperimentTab(Tab, Generic[AnySetup]):
    side_width: ClassVar[int] = 0
    """The columns that the table leaves free on its right, for `side`."""

    def __init__(self, setup: AnySetup, desk: Desk) -> None:
        super().__init__(setup, desk)
        self._setup = setup
        self.row = self.picture = self._first_row = 0

    @property
    def setup(self) -> AnySetup:
        return self._setup

    def load(self, setup: AnySetup) -> None:
        self._setup = setup
        self.row = min(self.row, self.row_count() - 1)

    def row_count(self) -> int:
        return len(self._setup.specs)

    def select(self, row: int) -> None:
        self.row = row % self.row_count()

    def move(self, rows: int) -> None:
        self.select(self.row + rows)

    def least_height(self) -> int:
        return 3 + min(self.row_count(), 12)

    def status(self) -> Status:
        return self.desk.jobs.status(self._setup.specs)

    def section(self, results: Results) -> Section:
        return self.report(self._setup, results, False)[0]

    def next_picture(self) -> None:
        self.picture += 1

    def sections(self, hide_truth: bool) -> list[Section]:
        status = self.status()
        return [self.section(status.results)] if status.done and status.results else []

    @abstractmethod
    def pictures(self, results: Results) -> Sequence[Picture]: ...

    def reached(self, results: Results) -> str:
        """How far the figures on screen have got, while they are not final."""
        return ""

    def key(self, row: int) -> Span:
        """What stands for a row in the pictures."""
        return Span("")

    def side(self, results: Results, rows: range, width: int, height: int) -> list[Line]:
        """What is drawn to the right of these rows and their header."""
        return []

    def below(self, view: View) -> list[Line]:
        return []

    def draw(self, view: View) -> list[Line]:
        status = self.status()
        section = self.section(status.results)
        facts = [say(fact, "" if index else "title") for index, fact in enumerate(section.facts)]
        lines = [spread(facts, self._progress(status), view.width)]
        notes = [line for e in status.errors[:1] for line in wrap(describe(e), view.width, "warn")]
        words = self.below(view)
        observed = wrap(sentences(section.notes), view.width, "accent") if status.done else []
        if not section.tables:
            return [*lines, [], *notes, *observed]

        wide = view.width >= 70
        room = view.width - 4 - self.side_width * wide * view.width // 80
        grid = tables.arrange(section.tables[0], room, gap=max(2, view.width // 36))
        spare = view.height - 1 - len(grid.header) - len(notes) - len(words)
        if not view.in_lesson or spare - len(grid.rows) - len(observed) >= 14:
            notes += observed  # In a lesson, the scene's text and the picture come first.
            spare -= len(observed)
        count = len(grid.rows) if len(grid.rows) <= spare else max(3, spare - 1)
        if count > 14 and spare - count < 9 and not self.side_width:
            count = max(8, spare // 2)
        gap: list[Line] = [[]] * (spare - count >= 13 or 3 <= spare - count < _LOWEST_PICTURE)
        lines += gap
        table = self._table(grid, min(count, len(grid.rows)), len(lines))
        spare -= len(gap) + len(table) - len(grid.header)
        if self.side_width and wide:
            rows = range(self._first_row, self._first_row + min(count, len(grid.rows)))
            left = grid.width + 4
            extra = spare - len(gap) if spare < _LOWEST_PICTURE + 2 else view.height // 8
            side = self.side(status.results, rows, view.width - left, len(table) + max(0, extra))
            spare -= max(0, len(side) - len(table))
            table = beside(table, left, side)
        height = spare - 2 * len(gap)
        pictures = self._gallery(self.pictures(status.results), view.width, height)
        body = [*lines, *table, *gap, *pictures]
        return [*tall(body, view.height - len(words) - len(notes)), *words, *notes]

    def _table(self, grid: tables.Grid, count: int, top: int) -> list[Line]:
        total = len(grid.rows)
        self.row = min(self.row, total - 1)
        first = self._first_row = scrolled(self._first_row, self.row, count, total)
        indent = 2 + len(self.key(0).text)
        lines = [[blank(indent), *line] for line in grid.header]
        self.row_at = {top + len(lines) + index: first + index for index in range(count)}
        for row in range(first, first + count):
            chosen = row == self.row
            cells = [Span(span.text, "chosen" if chosen else "") for span in grid.rows[row]]
            lines.append([Span(">" if chosen else " ", "title"), self.key(row), blank(1), *cells])
        if count < total:
            note = tr("table.scrolled", first=first + 1, last=first + count, rows=total)
            lines.append([blank(indent), say(note, "dim")])
        return lines

    def _gallery(self, pictures: Sequence[Picture], width: int, height: int) -> list[Line]:
        """As many pictures as have room, starting from the chosen one."""
        if height < _LOWEST_PICTURE or not pictures:
            return []
        turn = self.picture % len(pictures)
        waiting = [*pictures[turn:], *pictures[:turn]]
        across, down = max(1, width // _ROOMY_PICTURE[0]), max(1, height // (_ROOMY_PICTURE[1] - 3))
        down = min(down, len(waiting))
        waiting = waiting[: across * down]
        lines: list[Line] = []
        for shelves_left in range(down, 0, -1):
            count = len(waiting) // shelves_left
            each, shelf = (width + 2) // count, list[Line]()
            for index in range(count):
                drawn = waiting.pop(0)(each - 2, (height + 1) // down - 1)
                shelf = beside(shelf, index * each, drawn)
            lines += [*shelf, []]
        return lines[:-1]

    def _progress(self, status: Status) -> Line:
        if status.done:
            return [
                say(tr("table.failed"), "warn") if status.errors else say(tr("table.done"), "dim")
            ]
        words = [self.reached(status.results)]
        if status.seconds_left > _LONG_WAIT:
            words.append(_duration(status.seconds_left))
        bar = Span(bars.bar(status.share, 8).ljust(8, "░"), "accent")
        return [say(" ".join([*filter(None, words), ""]), "accent"), bar]


def _duration(seconds: float) -> str:
    unit, size = (
        ("hours", 3600) if seconds > 7200 else ("minutes", 60) if seconds > 120 else ("seconds", 1)
    )
    return tr(f"table.{unit}", n=round(seconds / size))
