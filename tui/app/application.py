"""Wires a session to Textual: keys in, frames out, and the dialogs between."""

from tui.app import terminal  # isort: skip (it must come before Textual)

import asyncio
import contextlib
import gc
import os
import time
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from tui.app import themes
from tui.app.sheet import Sheet
from tui.language import plain
from tui.language.i18n import InputError, tr
from tui.session import frame, state
from tui.session.keys import EVERY_KEY
from tui.session.session import Session
from tui.settings.readers import read_t

FRAME_INTERVAL, KEY_INTERVAL, SAVE_INTERVAL = 0.1, 0.02, 0.4


class Main(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, f"app.press({keys!r})", priority=True)
        for keys in dict.fromkeys(key.keys for key in EVERY_KEY)
    ]

    def compose(self) -> ComposeResult:
        yield Sheet()


class BanditsApp(App[None]):
    TITLE = "bandits-tui"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # It is opened from the table of keys, like everything else.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
        Binding("pagedown", "page('next_scene')", priority=True),
        Binding("pageup", "page('previous_scene')", priority=True),
    ]

    def __init__(self, session: Session) -> None:
        # With this, Textual sends no colours under NO_COLOR; without it, shades of grey.
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.session, self._link = session, terminal.Link()
        hang_up = partial(terminal.leave_without_terminal, self)
        self.driver_class = terminal.driver(self.driver_class, self._link, hang_up)
        self._main, self._frame, self._ascii = Main(), frame.Frame([]), terminal.AsciiFilter()
        self._wake = asyncio.Event()
        self._stale = self._after_key = True
        self._quit_asked = self._touched = self._save_failed = False
        self._saved = self._state()
        self._wear_theme()

    def get_default_screen(self) -> Screen[None]:
        return self._main

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *[self._ascii] * plain.is_ascii()]

    def on_mount(self) -> None:
        self.paint()
        self.run_worker(self._keep_up())
        self.call_after_refresh(self._start_jobs)

    def _start_jobs(self) -> None:
        gc.enable()  # The command line has had it off until the first frame.
        loop = asyncio.get_running_loop()

        def tell() -> None:
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._on_news)

        self.session.jobs.start(tell)

    def on_unmount(self) -> None:
        self.session.jobs.stop()

    def _on_news(self) -> None:
        if self.session.tab is not self.session.live:
            self._stale = True
            self._wake.set()

    def changed(self) -> None:
        """The user has done something: show it as soon as the link allows, and save it."""
        self._stale = self._after_key = self._touched = True
        self._wake.set()

    async def _keep_up(self) -> None:
        """The one loop that plays, paints and saves. It sleeps for good when nothing is due."""
        live, painted, saved = self.session.live, 0.0, 0.0
        while True:
            self._wake.clear()
            if live.tick():
                self._stale = self._touched = True
            now, due = time.perf_counter(), []
            if self._stale and (self._after_key or self.screen is self._main):
                interval = KEY_INTERVAL if self._after_key else FRAME_INTERVAL
                urgent = self._after_key or self.session.tab is not live
                due.append(max(painted + interval, self._link.free_at(urgent)))
                if due[-1] <= now:
                    self.paint()
                    painted = now
            if self._touched:
                due.append(saved + SAVE_INTERVAL)
                if due[-1] <= now:
                    self.save()
                    saved = now
            if live.busy or live.playing:
                due.append(now + (0 if live.busy else FRAME_INTERVAL / 4))
            pause = max(0.002, min(due) - time.perf_counter()) if due else None
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), pause)

    def paint(self) -> None:
        self._stale = self._after_key = False
        if self.theme != self.session.theme:
            self._wear_theme()
        self._link.fit(self.size.area)
        self._frame = frame.draw(self.session, *self.size)
        for sheet in self._main.query(Sheet):
            sheet.show(self._frame.lines, self._looks)

    def _wear_theme(self) -> None:
        colours = themes.palette(self.session.theme, self.console.color_system)
        self._looks = themes.styles(colours, self.no_color)
        self.register_theme(themes.textual_theme(self.session.theme, colours))
        self.theme = self.session.theme

    def _state(self) -> dict[str, Any]:
        return state.document(self.session.settings, self.session.presenter)

    def save(self) -> None:
        """Only a change is saved, so a start and a quit leave the last lecture's state alone."""
        self._touched, now = False, self._state()
        try:
            if now != self._saved:
                state.save(now)
                self._saved = now
        except InputError as error:
            if not self._save_failed:
                self.session.tell(tr("state.unsaved", why=error))
                self._save_failed = self._stale = True

    def on_resize(self) -> None:
        self.changed()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            if self.focused:
                await terminal.caught_up(self.focused)
            if self.session.message and self.screen is self._main:
                self.session.message = ""
                self.changed()
            self._quit_asked &= event.key == "q"
        await super().on_event(event)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.screen is self._main:
            if event.screen_y == 0 and event.screen_x in self._frame.tab_at:
                self.session.act(f"tab_{self._frame.tab_at[event.screen_x]}")
            elif event.screen_y in self._frame.row_at:
                self.session.tab.select(self._frame.row_at[event.screen_y])
            self.changed()

    async def action_press(self, keys: str) -> None:
        for key in self.session.offered_keys():
            if key.keys == keys:
                await self.perform(key.action)
                return

    async def action_page(self, action: str) -> None:
        """A clicker works whatever is open."""
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        await self.perform(action)

    async def perform(self, action: str) -> None:
        if action == "quit":
            if self._quit_asked:
                self.exit()
            self._quit_asked = True
            self.session.tell(tr("message.quit_again"))
        elif action in ("edit", "go_to", "export", "help", "palette"):
            self.session.live.playing = False
            await self.push_screen(self._dialog(action))
        else:
            self.session.act(action)
        self.changed()

    def _dialog(self, action: str) -> Screen[Any]:
        # Imported here, to keep them out of the way of the first frame.
        from textual.command import CommandPalette

        from tui.app import dialogs, palette
        from tui.app.help import Help
        from tui.session import export

        session = self.session
        if action == "help":
            return Help(session, self._looks)
        if action == "palette":
            return CommandPalette(
                [palette.Commands], placeholder=plain.displayed(tr("dialog.search"))
            )
        if action == "export":
            options = {choice: tr(f"export.{choice}") for choice in export.CHOICES}
            return dialogs.Menu(tr("dialog.export"), options, self._export)
        if action == "go_to":
            return dialogs.Form(tr("dialog.go_to"), {"at": ""}, self._go_to)
        values = session.tab.setup.form(session.hide_truth)
        return dialogs.Form(tr("dialog.edit"), values, self._edit)

    def _go_to(self, typed: dict[str, str]) -> None:
        if typed:
            self.session.live.go(read_t(typed["at"]))
            self.changed()

    def _edit(self, typed: dict[str, str]) -> None:
        self.session.edit({key: text for key, text in typed.items() if key != "c" or text.strip()})
        self.changed()

    def _export(self, choice: str) -> None:
        from tui.session import export

        if choice == "command":
            self.copy_to_clipboard(command := export.command(self.session))
            shown = tr("word.hidden") if self.session.hide_truth else command
            self.session.tell(tr("message.copied", command=shown))
        else:
            self.session.tell(export.save(self.session, choice, self.picture()))
        self.changed()

    def picture(self) -> str:
        """The screen as SVG."""
        self.paint()
        return terminal.aligned_svg(self.export_screenshot(simplify=True))
