"""The Live tab's state: where the run is, where it is going, and the room's part in it."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from bandits import PolicyError, limits
from bandits.run import events
from tui.language.errors import describe
from tui.language.i18n import tr
from tui.render.text import Line
from tui.report.model import Section
from tui.tabs.live import report as trace
from tui.tabs.live import view as live_screen
from tui.tabs.live.keys import HINTS, KEYS
from tui.tabs.live.runs import LiveRuns
from tui.tabs.live.settings import Live
from tui.tabs.shared.facts import arm_name
from tui.tabs.shared.keys import Hint
from tui.tabs.shared.tab import Desk, Tab, View, by_rows
from tui.work.experiments import Results

SPEEDS = (1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
SLICE = 0.015
"""Seconds for which a jump may hold up the keys."""


class LiveTab(Tab):
    name = "live"
    defaults = Live()
    keys = KEYS

    def __init__(self, setup: Live, desk: Desk) -> None:
        super().__init__(setup, desk)
        self.speed, self._played_to = 10, 0.0
        self.load(setup)

    @classmethod
    def report_name(cls) -> str:
        return "trace"

    @classmethod
    def report(cls, setup: Live, results: Results, hide_truth: bool) -> list[Section]:
        return trace.at_times(setup, [setup.at], hide_truth)

    @classmethod
    def quotable(cls, setup: Live) -> Collection[str]:
        return [*trace.RUN_FIGURES, *by_rows(trace.FIGURES, setup.problem.arms)]

    def hints(self) -> Sequence[Hint]:
        return HINTS

    def load(self, setup: Live) -> None:
        self.runs, self.predicting, self.playing = LiveRuns(setup), setup.predict, False
        self.cursor: int | None = None
        self.first_row = 0
        self.go(setup.at)

    @property
    def setup(self) -> Live:
        return replace(self.runs.setup(self.target), predict=self.predicting)

    @property
    def veiled(self) -> bool:
        """Whether the next arm is hidden, awaiting a guess."""
        return self.predicting and not self._revealed

    @property
    def busy(self) -> bool:
        return self._work is not None

    def go(self, t: int) -> None:
        self.target = max(0, min(t, limits.MAX_STEPS))
        self._begin(self.runs.reach(self.target))

    def _begin(self, work: Iterator[float]) -> None:
        self._work: Iterator[float] | None = work
        self.guess: int | None = None
        self._revealed, self.follows_cursor, self.progress = False, False, 0.0
        self.work()

    def work(self) -> None:
        """Carry a jump on for one slice of time."""
        deadline = time.perf_counter() + SLICE
        try:
            for progress in self._work or ():
                self.progress = progress
                if time.perf_counter() > deadline:
                    return
            self._work = None
        except PolicyError as error:
            self.playing = False
            self.desk.tell(describe(error))
            self.go(min(self.target, self.runs.stuck_at))

    def tick(self) -> bool:
        """Do what time has made due. Returns whether anything changed."""
        if self.busy:
            self.work()
            return True
        if not self.playing:
            return False
        now = time.perf_counter()
        self._played_to = max(self._played_to, now - 0.25 - 1 / self.speed)  # No catching up.
        if pulls := int((now - self._played_to) * self.speed):
            self._played_to += pulls / self.speed
            self.playing = self.target + pulls < limits.MAX_STEPS
            self.go(self.target + pulls)
        return pulls > 0

    def step(self, pulls: int) -> None:
        self.playing = False
        if self.target + pulls > limits.MAX_STEPS:
            self.desk.tell(tr("message.last_step", most=f"{limits.MAX_STEPS:,}"))
        self.go(self.target + pulls)

    def jump(self, direction: int) -> None:
        """To the next or the previous power of ten."""
        stops = [0, *(10**power for power in range(1, 9))][::direction]
        t = next((t for t in stops if (t - self.target) * direction > 0), self.target)
        self.step(t - self.target)

    def restart(self) -> None:
        self.step(-self.target)

    def play(self) -> None:
        """Play or pause. During a jump, stop where it has got to."""
        if self.playing or self.busy:
            self.playing = False
            self.go(self.runs.main.t)
        else:
            self.playing, self._played_to = True, time.perf_counter() - 1 / self.speed

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + notches))]

    def next_event(self, hide_truth: bool) -> None:
        self.playing = False
        self._begin(self._search(hide_truth))

    def _search(self, hide_truth: bool) -> Iterator[float]:
        yield from self.runs.reach(self.target)
        run, until = self.runs.main, min(max(10 * self.target, 100_000), limits.MAX_STEPS)
        news = tr("event.none", until=f"{until:,}")
        for event in events.search(run, until, bounds=not hide_truth):
            if event:
                self.target = event.t
                news = tr(f"event.{event.kind}", arm=arm_name(self.setup, event.arm))
                news = "" if self.predicting and event.kind == "return" else news
            yield run.t / until
        self.desk.tell(news)
        yield from self.runs.reach(self.target)

    def select(self, row: int) -> None:
        self.cursor, self.follows_cursor = row % self.runs.main.problem.arms, True

    def move(self, rows: int) -> None:
        self.select(min(0, rows) if self.cursor is None else self.cursor + rows)

    def enter(self) -> None:
        """Guess the chosen arm or, with no prediction under way, pull it."""
        if self.busy and not self.playing:
            return
        if self.veiled:
            self.playing, self.guess, self._revealed = False, self.cursor, True
            self.follows_cursor = False
        elif self.predicting:
            self.step(1)
        elif self.cursor is None:
            self.desk.tell(tr("message.choose_arm"))
        elif self.runs.main.t < limits.MAX_STEPS:
            self.playing = False
            self.runs.main.pull(self.cursor)
            self.go(self.runs.main.t)
            self.follows_cursor = True

    def predict(self) -> None:
        self.predicting, self._revealed, self.guess = not self.predicting, False, None

    def reveal(self) -> None:
        """End the prediction, and judge the arm that was chosen, if one was."""
        self.guess = self.cursor if self.veiled else self.guess
        self.predicting = self.follows_cursor = False

    def pin(self) -> None:
        setup = self.setup
        if setup.compare:
            self.load(replace(setup, compare=None, compare_by_hand=()))
        else:
            self.load(replace(setup, compare=setup.policy, compare_by_hand=setup.by_hand))
            self.desk.tell(tr("message.pinned"))

    def least_height(self) -> int:
        return live_screen.least_height(self.runs)

    def sections(self, hide_truth: bool) -> list[Section]:
        setup = replace(self.setup, predict=self.veiled)
        try:
            return [] if self.busy else trace.sections(setup, self.runs, hide_truth)
        except PolicyError:  # `draw` shows it.
            return []

    def draw(self, view: View) -> list[Line]:
        return live_screen.draw(self, view)
