"""What the session asks of every tab."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from tui.render.text import Line
from tui.report.model import Section
from tui.settings.setups import Live


@dataclass(frozen=True)
class View:
    """The room that a tab has, and what it needs to know of the rest of the app."""

    width: int
    height: int
    hide_truth: bool
    in_lesson: bool
    live: Live


class Tab(ABC):
    def __init__(self, name: str) -> None:
        self.name = name
        self.row_at: dict[int, int] = {}
        """For the mouse: the row that was last drawn on each line."""

    @property
    @abstractmethod
    def setup(self) -> Any:
        """The tab's settings, as they now stand."""

    @abstractmethod
    def load(self, setup: Any) -> None: ...

    @abstractmethod
    def draw(self, view: View) -> list[Line]: ...

    @abstractmethod
    def least_height(self) -> int:
        """The lines that a lesson's text must leave to the tab."""

    @abstractmethod
    def sections(self, hide_truth: bool) -> list[Section]:
        """What a hand-out would hold; nothing while the figures are not final."""

    @abstractmethod
    def select(self, row: int) -> None: ...

    @abstractmethod
    def move(self, rows: int) -> None: ...
