"""Every workaround for terminals, slow links and Textual, each with its reason.

Import this before Textual, which reads its environment variables once.
"""

import os

# The Kitty keyboard protocol loses input-method text in some terminals; animations cost bytes.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
os.environ.setdefault("TEXTUAL_ANIMATIONS", "none")

import asyncio
import codecs
import contextlib
import html
import re
import signal
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate
from textual.color import Color
from textual.driver import Driver
from textual.filter import LineFilter
from textual.message_pump import MessagePump
from textual.strip import Strip

from tui.language.plain import GLYPHS

if TYPE_CHECKING:
    from tui.app.application import BanditsApp


class Link:
    """Keeps painting below what a slow link can carry.

    SSH queues output without limit, so a program that paints faster than the link drains shows
    a Pause many seconds late. This tracks the backlog that a 32 kB/s link would have.
    """

    KEY_RATE, FRAME_RATE, KEY_BURST = 24_000, 13_000, 3_500  # Bytes a second; bytes.

    def __init__(self) -> None:
        self.scale = 1.0
        self._clear_for_keys = self._clear_for_frames = 0.0

    def fit(self, cells: int) -> None:
        """A large local window may paint more. Over SSH the link is the limit at any size."""
        self.scale = 1.0 if "SSH_CONNECTION" in os.environ else max(1.0, (cells / 1920) ** 2)

    def sent(self, size: int) -> None:
        now, size = time.perf_counter(), round(size / self.scale)
        self._clear_for_keys = max(now, self._clear_for_keys) + size / self.KEY_RATE
        self._clear_for_frames = max(now, self._clear_for_frames) + size / self.FRAME_RATE
        # Bursts of keys may outrun the frame rate, but must not hold play up afterwards.
        self._clear_for_frames = min(self._clear_for_frames, self._clear_for_keys + 1)

    def free_at(self, urgent: bool) -> float:
        """The time from which the next paint may start. Only the frames of play are not urgent."""
        if urgent:
            return self._clear_for_keys - self.KEY_BURST / self.KEY_RATE
        return self._clear_for_frames


def driver(usual: type[Driver], link: Link, hang_up: Callable[[], None]) -> type[Driver]:
    """Textual's POSIX driver, made to survive any input and to count its output."""
    if usual.__name__ != "LinuxDriver":
        return usual
    from textual.drivers import linux_driver

    class Decoder(codecs.getincrementaldecoder("utf-8")):  # type: ignore[misc]
        def decode(self, data: bytes, final: bool = False) -> str:
            if not data:  # End of input. Textual would spin on it for ever.
                raise EOFError
            self.errors = "replace"  # GBK text and old-style mouse reports are not UTF-8.
            return str(super().decode(data, final))

    vars(linux_driver)["getincrementaldecoder"] = lambda encoding: Decoder

    class SturdyDriver(linux_driver.LinuxDriver):
        def write(self, data: str) -> None:
            link.sent(len(data.encode(errors="replace")))
            super().write(data)

        def resume_application_mode(self) -> None:
            """After `fg` the terminal is blank, and Textual would paint only what changes."""
            super().resume_application_mode()
            self._loop.call_soon_threadsafe(self._app.refresh)

        def run_input_thread(self) -> None:
            while not self.exit_event.is_set():
                try:
                    super().run_input_thread()
                except (EOFError, OSError):
                    hang_up()
                    return
                except Exception:  # The parser trips on some malformed escapes. Start it afresh.
                    continue

    return SturdyDriver


def _render_changes(update: ChopsUpdate, console: Console) -> str:
    """Stands in for Textual's, which repaints a line from its widget's left edge to the change,
    and resets and restates the whole style for every span. Both cost more than the text does.
    """
    out: list[str] = []
    system, pen = console._color_system or ColorSystem.TRUECOLOR, Style()
    for y, left, right in update.spans:
        for end, (x, strip) in zip(update.chop_ends[y], update.chops[y].items(), strict=False):
            if strip is not None and x < right and end > left:
                out.append(f"\x1b[{y + 1};{max(x, left) + 1}H")
                for text, style, _ in strip.crop(max(0, left - x), min(end, right) - x):
                    out += [_restyle(pen, pen := style or Style(), system), text]
    return "".join(out) + "\x1b[0m"


@lru_cache(maxsize=1024)
def _restyle(old: Style, new: Style, system: ColorSystem) -> str:
    """The escape sequence from one style to another: just the ink, if nothing else differs."""
    if new.color and old.bgcolor == new.bgcolor and old.without_color == new.without_color:
        codes = Strip.render_ansi(Style(color=new.color), system) * (new.color != old.color)
    else:
        codes = f"0;{Strip.render_ansi(new, system)}".rstrip(";")
    return f"\x1b[{codes}m" if codes else ""


ChopsUpdate.render_segments = _render_changes  # type: ignore[method-assign, assignment]


class AsciiFilter(LineFilter):
    """Reaches what Textual draws itself, such as borders and scrollbars."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(GLYPHS), *rest) for text, *rest in segments]  # type: ignore[arg-type]


async def caught_up(widget: MessagePump) -> None:
    """Wait until a widget has handled its queue, so that a key cannot overtake the one before."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), 0.25)


def aligned_svg(svg: str) -> str:
    """Rich sizes SVG text by its characters, which squeezes Chinese and stretches μ̂."""

    def resize(found: re.Match[str]) -> str:
        text = html.unescape(found[3])
        length = float(found[1]) * cell_len(text) / max(1, len(text))
        return f'textLength="{length:g}"{found[2]}>{found[3]}<'

    svg = re.sub(
        r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL
    )  # They are fetched from the web.
    return re.sub(r'textLength="([\d.]+)"([^>]*)>([^<]*)<', resize, svg)


def leave_without_terminal(app: "BanditsApp") -> None:
    """After a hang-up Textual's writer is dead, and an orderly exit would wait on it for ever."""
    try:
        app.save()
    finally:
        os._exit(128 + 1)


def run(app: "BanditsApp") -> int:
    """Run the app and return its exit status, which Textual would leave at 0 after a crash."""

    def on_signal(number: int, frame: Any) -> None:
        if not os.isatty(0) and number != signal.SIGTERM:
            leave_without_terminal(app)
        try:
            asyncio.get_running_loop().call_soon_threadsafe(app.exit, None, 128 + number)
        except RuntimeError:  # The app has not started, or has finished.
            sys.exit(128 + number)

    for name in "SIGTERM", "SIGHUP", "SIGINT":
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), on_signal)
    sys.setswitchinterval(0.001)  # The worker thread gives way to a key sooner.
    app.run()
    app.save()
    return app.return_code or 0
