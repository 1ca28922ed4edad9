"""The help screen: the keys that work on this tab, and how to read it."""

from collections.abc import Mapping
from typing import ClassVar

from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from tui.app.sheet import Sheet
from tui.language.i18n import tr
from tui.render.text import Line, beside, blank, fit, say, tall, wrap
from tui.session.session import Session

_COLUMN = 39


def help_lines(session: Session, width: int) -> list[Line]:
    lines: list[Line] = []
    if session.presenter.scene:
        for text, role in session.presenter.paragraphs(session.presenter.revealed):
            lines += wrap(text, width, role)
        lines.append([])
    keys = [key for key in session.offered_keys() if not key.action.startswith("tab_")]
    entries = [(key.shown, tr(f"key.{key.action}")) for key in keys] + [
        (f"1-{len(session.tabs)}", tr("key.tabs"))
    ]
    rows = [[*fit([say(shown, "accent")], 7), say(text)] for shown, text in entries]
    height = -(-len(rows) // max(1, width // _COLUMN))
    table: list[Line] = []
    for column, start in enumerate(range(0, len(rows), height)):
        table = beside(table, column * _COLUMN, rows[start : start + height])
    lines += [[say(tr("help.keys"), "title")], *table]
    for topic in session.tab.name, "conventions":
        lines += [[], *wrap(tr(f"help.{topic}"), width)]
    return lines


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q,enter", "dismiss", priority=True),
        Binding("down", "slide(1)", priority=True),
        Binding("up", "slide(-1)", priority=True),
        Binding("space", "slide(10)", priority=True),
    ]

    def __init__(self, session: Session, styles: Mapping[str, Style]) -> None:
        super().__init__()
        self._session, self._looks, self._top = session, styles, 0

    def compose(self) -> ComposeResult:
        yield Sheet()

    def on_resize(self) -> None:
        self.action_slide(0)

    def action_slide(self, rows: int) -> None:
        width, height = self.app.size
        lines = help_lines(self._session, width - 2)
        self._top = max(0, min(self._top + rows, len(lines) - height + 1))
        more = self._top + height - 1 < len(lines)
        footer = [say(tr("help.more" if more else "help.close"), "banner")]
        shown = [*tall(lines[self._top :], height - 1), footer]
        self.query_one(Sheet).show([fit([blank(1), *line], width) for line in shown], self._looks)
