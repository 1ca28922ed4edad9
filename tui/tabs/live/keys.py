"""The Live tab's keys. Each is given the tab."""

from typing import TYPE_CHECKING

from tui.tabs.shared.keys import Hint, Key

if TYPE_CHECKING:
    from tui.tabs.live.tab import LiveTab


def _has_policy(tab: "LiveTab") -> bool:
    """In blind play only the room pulls."""
    return not tab.is_blind


KEYS = (
    Key("step", "right", "→", lambda tab: tab.step(1), _has_policy),
    Key("back", "left", "←", lambda tab: tab.step(-1)),
    Key("decade", "right_square_bracket,】", "]", lambda tab: tab.jump(1), _has_policy),
    Key("decade_back", "left_square_bracket,【", "[", lambda tab: tab.jump(-1), _has_policy),
    Key("play", "space", "space", lambda tab: tab.play(), _has_policy),
    Key("faster", "plus,equals_sign", "+", lambda tab: tab.change_speed(1), _has_policy),
    Key("slower", "minus", "-", lambda tab: tab.change_speed(-1), _has_policy),
    Key("go_to", "g", "g", when=_has_policy),
    Key("restart", "home", "Home", lambda tab: tab.restart()),
    Key("event", "n", "n", lambda tab: tab.next_event(), _has_policy),
    Key("pull", "enter", "Enter", lambda tab: tab.enter()),
    Key("predict", "p", "p", lambda tab: tab.predict(), _has_policy),
    Key("pin", "c", "c", lambda tab: tab.pin(), _has_policy),
)

HINTS = (
    Hint("space", "play"),
    Hint("←/→", "step", ("back", "step")),
    Hint("g", "go_to"),
    Hint("e", "edit"),
    Hint("v", "picture"),
    Hint("z", "zoom"),
    Hint("t", "truth"),
    Hint("n", "event"),
    Hint("[ ]", "decade", ("decade_back", "decade")),
    Hint("+ -", "speed", ("faster", "slower")),
    Hint("p", "predict"),
    Hint("c", "pin"),
)

BLIND_HINTS = (
    Hint("↑/↓", "choose_arm", ("up", "down")),
    Hint("Enter", "pull"),
    Hint("←", "back"),
)
