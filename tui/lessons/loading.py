"""Reading a lesson file, and checking the whole of it. Nothing in it is ever run."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from bandits import limits
from tui.language.errors import describe
from tui.language.i18n import LANGUAGES, InputError, tr, unknown
from tui.lessons.model import FIGURE, Lesson, Scene, Words
from tui.settings.numbers import keyword
from tui.settings.readers import true_or_false
from tui.settings.setting import LESSON_DEFAULTS
from tui.settings.setup import FieldError, Setup
from tui.tabs.listing import TABS

BUILT_IN = ("lecture", "beyond")
VERSION = 1
MOST_BYTES = 1_000_000

_TEXTS = ("title", "text", "question", "answer")
_STAGING = ("tab", "hide_truth", "row", "picture")
_SETUPS: dict[str, Setup] = {name: tab.defaults for name, tab in TABS.items()}
_SETTINGS = dict.fromkeys(key for setup in _SETUPS.values() for key in setup.declared())
_SHARED = dict.fromkeys(key for s in _SETUPS.values() for key in s.keys_for(LESSON_DEFAULTS))
_LINE_BREAK = re.compile(r"(?<=[\u2e80-\uffef])\s*\n\s*(?=[\u2e80-\uffef])")

Value = TypeVar("Value")


def load(source: str) -> Lesson:
    """`source` is a built-in lesson's name, or a path."""
    built_in = source in BUILT_IN
    path = Path(__file__).with_name(f"{source}.toml") if built_in else Path(source).expanduser()
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError("cannot_read", file=source, why=describe(error)) from error
    try:
        return _lesson(source if built_in else str(path.absolute()), _document(data))
    except ValueError as error:
        raise InputError("in_file", file=source, what=describe(error)) from error


def _document(data: bytes) -> dict[str, Any]:
    if len(data) > MOST_BYTES:
        raise InputError("lesson_size")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("not_utf8") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError("not_toml", why=error) from error


def _lesson(source: str, document: dict[str, Any]) -> Lesson:
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise InputError("lesson_newer", version=version, known=VERSION)
    _check_keys(document, ("version", "title", "defaults", "scene"))
    if type(version) is not int or version != VERSION:
        raise InputError("lesson_version", known=VERSION)
    defaults = _at("defaults", _defaults, document.get("defaults", {}))
    tables = document.get("scene")
    if not tables or not isinstance(tables, list):
        raise InputError("no_scenes")
    scenes = [
        _at(tr("lesson.scene", number=number), partial(_scene, defaults), table)
        for number, table in enumerate(tables, 1)
    ]
    title = _at("title", partial(_words, ()), document.get("title", Path(source).stem))
    return Lesson(source, title, scenes)


def _at(place: str, read: Callable[[Any], Value], value: object) -> Value:
    """Read a value, and say where it stands if it is at fault."""
    try:
        return read(value)
    except ValueError as error:
        raise FieldError(place, error) from error


def _check_keys(table: object, valid: Collection[str]) -> None:
    if not isinstance(table, dict):
        raise InputError("not_a_table")
    for key in table:
        if key not in valid:
            raise unknown("key", key, valid)


def _defaults(table: dict[str, Any]) -> dict[str, Any]:
    _check_keys(table, _SHARED)
    for setup in _SETUPS.values():
        _setup(setup, table, {})
    return table


def _scene(defaults: Mapping[str, Any], table: dict[str, Any]) -> Scene:
    _check_keys(table, (*_TEXTS, *_STAGING, *_SETTINGS))
    tab = _at("tab", partial(keyword, "tab", valid=TABS), str(table.get("tab", "live")))
    for key in table:
        if key in _SETTINGS and key not in _SETUPS[tab].declared():
            raise InputError(
                "other_tab", key=key, tab=tab, valid=", ".join(_SETUPS[tab].declared())
            )
    setup = _setup(_SETUPS[tab], defaults, table)
    figures = TABS[tab].quotable(setup)
    title, text, question, answer = (
        _at(key, partial(_words, figures), table.get(key, "")) for key in _TEXTS
    )
    if not title:
        raise InputError("missing", key="title")
    if answer and not question:
        raise InputError("missing", key="question")
    hide_truth = _at("hide_truth", true_or_false, table.get("hide_truth", False))
    row = limits.whole("row", table.get("row", 0), 0, limits.MAX_ARMS - 1)
    picture = limits.whole("picture", table.get("picture", 0), 0, 2)
    return Scene(title, text, question, answer, tab, setup, hide_truth, row, picture)


def _setup(base: Setup, defaults: Mapping[str, Any], table: Mapping[str, Any]) -> Setup:
    values = {**defaults, **table}
    if "means" in table and "names" not in table:
        values.pop("names", None)  # They were for other arms.
    return base.edit({k: _typed(k, v) for k, v in values.items() if k in base.declared()})


def _typed(key: str, value: Any) -> Any:
    """A TOML value as it would be typed, so that it meets the same checks as a flag."""
    if key == "names" or isinstance(value, bool | dict):
        return value
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _words(figures: Collection[str], value: object) -> Words:
    texts: dict[str, Any] = value if isinstance(value, dict) else {"en": value}
    for code, text in texts.items():
        if code not in LANGUAGES:
            raise unknown("lang", code, LANGUAGES)
        if not isinstance(text, str):
            raise InputError("not_text")
        for name in FIGURE.findall(text):
            if name not in figures:
                raise unknown("figure", name, list(figures)[:40])
    flowed = {code: " ".join(_LINE_BREAK.sub("", text).split()) for code, text in texts.items()}
    return Words({code: text for code, text in flowed.items() if text})
