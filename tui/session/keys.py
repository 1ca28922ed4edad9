"""Every key, once. The bindings, the footer, the help and the palette are made from this table."""

from dataclasses import dataclass

from tui.cli import TABS

LIVE, EXPERIMENTS, STUDIES = TABS[:1], TABS[1:], TABS[2:]


@dataclass(frozen=True)
class Key:
    action: str
    """The catalogue describes it under `key.<action>`."""
    keys: str
    """Textual's names for them. The full-width ones come from a Chinese input method."""
    shown: str
    tabs: tuple[str, ...] = TABS


KEYS = (
    Key("step", "right", "→", LIVE),
    Key("back", "left", "←", LIVE),
    Key("decade", "right_square_bracket,】", "]", LIVE),
    Key("decade_back", "left_square_bracket,【", "[", LIVE),
    Key("play", "space", "space", LIVE),
    Key("faster", "plus,equals_sign", "+", LIVE),
    Key("slower", "minus", "-", LIVE),
    Key("go_to", "g", "g", LIVE),
    Key("restart", "home", "Home", LIVE),
    Key("event", "n", "n", LIVE),
    Key("pull", "enter", "Enter", LIVE),
    Key("predict", "p", "p", LIVE),
    Key("pin", "c", "c", LIVE),
    Key("to_table", "backspace", "Bksp", LIVE),
    Key("worst", "enter", "Enter", STUDIES),
    Key("median", "m", "m", STUDIES),
    Key("picture", "v", "v", ("hoeffding", "policies")),
    Key("next_policy", "right", "→", ("pulls",)),
    Key("previous_policy", "left", "←", ("pulls",)),
    Key("up", "up", "↑"),
    Key("down", "down", "↓"),
    Key("edit", "e", "e"),
    Key("defaults", "d", "d"),
    Key("problem", "h", "h", LIVE + STUDIES),
    Key("problem_back", "H", "H", LIVE + STUDIES),
    Key("truth", "t", "t"),
    Key("next_scene", "pagedown", "PgDn"),
    Key("previous_scene", "pageup", "PgUp"),
    Key("to_scene", "s", "s"),
    *(Key(f"tab_{tab}", f"{n},{chr(0xFF10 + n)}", str(n)) for n, tab in enumerate(TABS, 1)),
    Key("language", "l", "l"),
    Key("theme", "T", "T"),
    Key("export", "x", "x"),
    Key("palette", "ctrl+p", "Ctrl+P"),
    Key("help", "question_mark,？,f1", "?"),
    Key("quit", "q", "q"),
)

# A key and its entry under `hint` in the catalogue. The vital ones come first, for narrow screens.
_STUDY_HINTS = ("↑/↓", "row"), ("Enter", "worst"), ("e", "edit"), ("h", "problem")
HINTS: dict[str, tuple[tuple[str, str], ...]] = {
    "live": (
        ("space", "play"), ("←/→", "step"), ("g", "go_to"), ("e", "edit"), ("t", "truth"),
        ("n", "event"), ("[ ]", "decade"), ("+ -", "speed"), ("p", "predict"), ("c", "pin"),
    ),
    "hoeffding": (("↑/↓", "row"), ("v", "picture"), ("e", "edit"), ("d", "defaults")),
    "policies": (*_STUDY_HINTS, ("v", "picture"), ("m", "median"), ("d", "defaults")),
    "pulls": (("←/→", "policy"), *_STUDY_HINTS[1:], ("m", "median"), ("d", "defaults")),
    "sweep": (*_STUDY_HINTS, ("m", "median"), ("d", "defaults")),
}  # fmt: skip
