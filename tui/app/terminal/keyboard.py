r"""Cuts the terminal's input into whole keys and pastes, however a slow link has split it.

Textual's parser gives up on an escape sequence after 0.1 s, and types out any that it does not
know. `→` is `ESC [ C`, so its `[` would jump a decade. Here that parser sees only whole sequences.
"""

import re
from collections.abc import Iterator
from time import monotonic

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

ESCAPE_WAIT = 0.25
"""Seconds after which an ESC with nothing behind it is the Esc key."""
SEQUENCE_WAIT = 2.0
"""Seconds of silence after which a sequence or a paste that has begun is given up."""

_ESC, _PASTE_START, _PASTE_END = "\x1b", "\x1b[200~", "\x1b[201~"
_LONGEST_KNOWN = 32

_WHOLE = re.compile(
    r"""\x1b(?: \[M[^\x1b]{3}                       # an old-style mouse report
              | \[\[[A-E] | \[\d+\$                 # keys of the Linux console and of rxvt
              | \[(?!M|\[)[0-?]*[ -/]*[@-~]         # most keys, the mouse, and replies
              | O\d*[@-~]                           # F1 to F4, and some terminals' arrows
              | []P][\d>$+!][^\x07\x1b]*(?:\x07|\x1b\\)  # replies that carry text
              | [bf\x7f]                            # Alt with ←, → or Backspace
            )""",
    re.VERBOSE,
)
_BEGUN = re.compile(
    r"""\x1b(?: \[M[^\x1b]{0,2} | \[\[ | \[[0-?]*[ -/]* | O\d*
              | []P][\d>$+!][^\x00-\x1f]*\x1b?
            )?""",
    re.VERBOSE,
)
_LATE_TAIL = re.compile(r"\[(?:[\d;]*[A-D]|[\d;]+[~u]|<[\d;]+[Mm])")
"""Nobody types these so fast that they arrive together."""


class Keyboard:
    """It has the two methods of `XTermParser` that Textual's drivers call."""

    def __init__(self, debug: bool = False) -> None:
        self._held = ""
        self._heard = 0.0
        self._gave_escape = False

    def feed(self, data: str) -> Iterator[Message]:
        if self._gave_escape and self._silence() < SEQUENCE_WAIT and _LATE_TAIL.match(data):
            data = _ESC + data
        self._held, self._heard, self._gave_escape = self._held + data, monotonic(), False
        while self._held and (length := _first_length(self._held)):
            first, self._held = self._held[:length], self._held[length:]
            yield from _meaning(first)

    def tick(self) -> Iterator[Message]:
        """Called at least ten times a second."""
        if self._held == _ESC and self._silence() > ESCAPE_WAIT:
            self._held, self._gave_escape = "", True
            yield from _meaning(_ESC)
        elif self._silence() > SEQUENCE_WAIT:
            self._held = ""

    def _silence(self) -> float:
        return monotonic() - self._heard


def _first_length(text: str) -> int:
    """The length of the first key, sequence or paste; 0 if the rest of it is yet to come."""
    if text.startswith(_PASTE_START):
        end = text.find(_PASTE_END)
        return end + len(_PASTE_END) if end >= 0 else 0
    if whole := _WHOLE.match(text):
        return whole.end()
    if begun := _BEGUN.match(text):  # If something else follows, it was Esc, or is broken.
        return begun.end() if begun.end() < len(text) else 0
    return 1


def _meaning(text: str) -> list[Message]:
    """Nothing, for a sequence that Textual does not know: its parser waits for more."""
    if text == _ESC:
        return [events.Key("escape", _ESC)]
    if text.startswith(_PASTE_START):
        return [events.Paste(text[len(_PASTE_START) : -len(_PASTE_END)])]
    if len(text) > _LONGEST_KNOWN or _ESC in text[1:]:  # The parser would type these out.
        return []
    try:
        return list(XTermParser().feed(text))
    except (ValueError, IndexError, OverflowError):  # It trips on some malformed ones.
        return []
