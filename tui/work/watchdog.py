"""Ends a call of a student's policy that does not return, in whichever thread it is.

A thread cannot be killed, but Python can be asked to raise an exception in it. The library then
reports that like any other fault of the policy, with its file and line.
"""

import ctypes
import sys
import threading
import time
from types import CodeType, FrameType

from tui.language.i18n import tr

LONGEST_CALL = 5.0
"""Seconds."""

_LOOK_EVERY = 0.05
_MODULE = "own_policy"


class TookTooLong(Exception):
    def __str__(self) -> str:
        return tr("message.took_too_long", seconds=f"{LONGEST_CALL:g}")


class Watchdog:
    def __init__(self) -> None:
        self._calls: dict[int, tuple[FrameType, int]] = {}
        """For each thread: the call that it is in, and how many looks have found it there."""
        self._caught: set[CodeType] = set()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def _watch(self) -> None:
        while True:
            time.sleep(_LOOK_EVERY)
            self.look()

    def look(self) -> None:
        """Looks are counted, and not seconds, so that time spent suspended does not count."""
        before, self._calls = self._calls, {}
        for thread, top in sys._current_frames().items():
            if call := _policy_call(top):
                earlier, looks = before.get(thread, (None, 0))
                looks = looks + 1 if call is earlier else 0
                if looks < self._looks_allowed(call):
                    self._calls[thread] = call, looks
                else:
                    self._caught.add(call.f_code)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(TookTooLong)
                    )

    def _looks_allowed(self, call: FrameType) -> float:
        """Every frame drawn may ask the policy again, so one that was caught gets little time."""
        return 2 if call.f_code in self._caught else LONGEST_CALL / _LOOK_EVERY


def _policy_call(frame: FrameType | None) -> FrameType | None:
    """The outermost frame of a student's file."""
    found = None
    while frame:
        if frame.f_globals.get("__name__") == _MODULE:
            found = frame
        frame = frame.f_back
    return found
