"""The Live tab's keys. Each is given the tab."""

from tui.tabs.shared.keys import Hint, Key

KEYS = (
    Key("step", "right", "→", lambda tab: tab.step(1)),
    Key("back", "left", "←", lambda tab: tab.step(-1)),
    Key("decade", "right_square_bracket,】", "]", lambda tab: tab.jump(1)),
    Key("decade_back", "left_square_bracket,【", "[", lambda tab: tab.jump(-1)),
    Key("play", "space", "space", lambda tab: tab.play()),
    Key("faster", "plus,equals_sign", "+", lambda tab: tab.change_speed(1)),
    Key("slower", "minus", "-", lambda tab: tab.change_speed(-1)),
    Key("go_to", "g", "g"),
    Key("restart", "home", "Home", lambda tab: tab.restart()),
    Key("event", "n", "n", lambda tab: tab.next_event(tab.desk.hide_truth)),
    Key("pull", "enter", "Enter", lambda tab: tab.enter()),
    Key("predict", "p", "p", lambda tab: tab.predict()),
    Key("pin", "c", "c", lambda tab: tab.pin()),
)

HINTS = (
    Hint("space", "play"),
    Hint("←/→", "step", ("back", "step")),
    Hint("g", "go_to"),
    Hint("e", "edit"),
    Hint("t", "truth"),
    Hint("n", "event"),
    Hint("[ ]", "decade", ("decade_back", "decade")),
    Hint("+ -", "speed", ("faster", "slower")),
    Hint("p", "predict"),
    Hint("c", "pin"),
)
