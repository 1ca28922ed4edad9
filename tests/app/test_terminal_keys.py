"""The terminal's input, as a slow link splits it."""

import pytest
from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._xterm_parser import XTermParser

from tests.pty_terminal import PAGE_DOWN, RIGHT, mouse, pasted
from tui.app.terminal import keyboard


def named(event):
    if isinstance(event, events.Paste):
        return event.text
    return event.key if isinstance(event, events.Key) else type(event).__name__


@pytest.fixture
def hear(monkeypatch):
    """What comes of texts, and of pauses in seconds between them."""
    monkeypatch.setattr("textual.constants.DISABLE_KITTY_KEY", True)  # As in the app.

    def hear(*parts):
        now, heard = 100.0, []
        monkeypatch.setattr(keyboard, "monotonic", lambda: now)
        board = keyboard.Keyboard()
        for part in parts:
            if isinstance(part, str):
                heard += board.feed(part)
            else:
                now += part
            heard += board.tick()
        return [named(event) for event in heard]

    return hear


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (RIGHT, ["right"]),
        ("\x1bOC", ["right"]),
        (PAGE_DOWN, ["pagedown"]),
        ("\x1b[1;5D", ["ctrl+left"]),
        (mouse(3, 4), ["MouseDown", "MouseUp"]),
        (pasted("0.1\r\x1b[C[q"), ["0.1\r\x1b[C[q"]),
        ("\x1b[57418u", []),
        ("\x1b[?62;4c", []),
        ("\x1b[" + "1;" * 40 + "q", []),
        ("\x1b[M#qq", []),
        ("\x1b[<;m", []),
    ],
)
def test_a_sequence_means_the_same_wherever_it_is_split(hear, text, meant):
    for cut in range(len(text)):
        assert hear("a" + text[:cut], 0.15, text[cut:] + "b", 5) == ["a", *meant, "b"], cut


def test_every_key_that_textual_knows_is_still_known(hear):
    for text in ANSI_SEQUENCES_KEYS:
        if text.startswith(("\x1b[", "\x1bO")):
            assert hear(text) == [named(event) for event in XTermParser().feed(text)], repr(text)


def test_a_reply_that_carries_text_fires_no_key(hear):
    assert hear("\x1b]11;rgb:0/0", 0.15, "/0\x07\x1bP1$r0m\x1b\\q") == ["q"]


def test_esc_is_prompt_and_swallows_nothing(hear):
    assert hear("\x1b", 0.3) == ["escape"]
    assert hear("\x1b", 0.05, "e") == ["escape", "e"]
    assert hear("\x1b\x1b" + RIGHT) == ["escape", "escape", "right"]
    assert hear("\x1b", 0.3, "[") == ["escape", "left_square_bracket"]


def test_a_tail_that_comes_very_late_is_still_no_bracket(hear):
    assert hear("\x1b", 0.6, "[C") == ["escape", "right"]
    assert hear("\x1b[", 0.6, "C") == ["right"]


def test_what_is_never_finished_does_not_block_the_keys(hear):
    assert hear("\x1b[12\x03") == ["ctrl+c"]
    assert hear("\x1b[200~qq", 3, "e") == ["e"]
