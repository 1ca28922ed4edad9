"""Every way of ending the app ends it, and leaves the terminal as it was found."""

import asyncio
import contextlib
import io
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from tui.settings import policies
from tui.work.job import COMPUTING
from tui.work.watchdog import Watchdog

if TYPE_CHECKING:
    from tui.app.application import BanditsApp

GRACE = 1.0
"""Seconds that an orderly exit gets. A student's policy may be holding the main thread."""

_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGINT")]
_BY_SIGNAL, _HUNG_UP = 128, 129


class Endings:
    """Its methods may be called from any thread."""

    def __init__(self, app: "BanditsApp") -> None:
        self._app = app
        self.restore_terminal: Callable[[], None] = lambda: None

    def insist(self, status: int) -> None:
        """End the process, unless it ends by itself soon."""
        deadline = threading.Timer(GRACE, self._leave, [status])
        deadline.daemon = True
        deadline.start()

    def hang_up(self) -> NoReturn:
        """Textual's writer is now dead, and an orderly exit would wait on it for ever."""
        self._leave(_HUNG_UP)

    def _leave(self, status: int) -> NoReturn:
        try:
            self.restore_terminal()
            self._app.save()
        finally:
            os._exit(status)

    def hear_signals(self, loop: asyncio.AbstractEventLoop) -> None:
        """Python's handlers wait for the main thread, but its wake-up socket is told at once."""
        self._ours, self._pythons = socket.socketpair()  # Both stay open for later signals.
        self._pythons.setblocking(False)
        signal.set_wakeup_fd(self._pythons.fileno(), warn_on_full_buffer=False)
        for number in _SIGNALS:
            # In a browser, Textual's driver takes the wake-up socket for itself.
            signal.signal(number, lambda number, frame: self._pythons.send(bytes([number])))
        threading.Thread(target=self._listen, args=[loop], daemon=True).start()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        number = 0
        while number not in _SIGNALS:
            (number,) = self._ours.recv(1)
        if not os.isatty(0) and number != signal.SIGTERM:
            self.hang_up()
        self.insist(_BY_SIGNAL + number)
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(self._app.exit, None, _BY_SIGNAL + number)


def run(app: "BanditsApp") -> int:
    """Run the app and return its exit status, which Textual would leave at 0 after a crash."""

    async def main() -> None:
        app.endings.hear_signals(asyncio.get_running_loop())
        await app.run_async()

    sys.setswitchinterval(0.001)  # The worker thread gives way to a key sooner.
    sys.stdin = io.StringIO()  # Textual reads `sys.__stdin__`. No policy may take its keys.
    if policies.LOADED:
        Watchdog().start()
    asyncio.run(main())
    app.save()
    status = app.return_code or 0
    if any(thread.name == COMPUTING for thread in threading.enumerate()):
        os._exit(status)  # Python aborts if it shuts down while a thread is in numpy's C++ code.
    return status
