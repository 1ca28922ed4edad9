"""The saved state that `--resume` brings back: settings as the texts that a dialog would take."""

import contextlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bandits import limits
from tui.language import i18n
from tui.language.errors import describe
from tui.language.i18n import InputError, sentences, tr
from tui.lessons import loading
from tui.lessons.presenter import Before, Presenter
from tui.session import files
from tui.session.settings import THEMES, Settings
from tui.settings.readers import true_or_false
from tui.settings.setup import FieldError, Setup
from tui.tabs.listing import TABS

VERSION = 1
_NEEDS_A_POLICY = ("policy", "compare", "compare_by_hand", "param", "values")


@dataclass(frozen=True)
class Saved:
    settings: Settings
    presenter: Presenter = field(default_factory=Presenter)
    warning: str = ""
    restage: bool = False


def path() -> Path:
    import platformdirs  # Not needed for the first frame.

    return platformdirs.user_state_path("bandits-tui", appauthor=False) / "state.json"


def document(settings: Settings, presenter: Presenter) -> dict[str, Any]:
    lesson = presenter.lesson if presenter.scene else None
    return {
        "version": VERSION,
        **{key: getattr(settings, key) for key in ("tab", "lang", "theme", "ascii", "hide_truth")},
        "setups": {tab: setup.texts() for tab, setup in settings.setups.items()},
        "lesson": lesson and lesson.source,
        "scene": presenter.index,
        "revealed": presenter.revealed,
    }


def save(state: dict[str, Any]) -> None:
    """Raises `InputError` if it cannot, and then the file that was there is untouched."""
    file = path()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("cannot_write", file=file, why=describe(error)) from error
    if _is_newer(file):
        with contextlib.suppress(OSError):
            file.replace(file.with_name("state.newer.json"))
    files.write(file, json.dumps(state, indent=1), replace=True)


def _is_newer(file: Path) -> bool:
    try:
        return bool(json.loads(file.read_bytes())["version"] > VERSION)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def load(fresh: Settings) -> Saved:
    """What was saved or, with a warning that says why not, `fresh`."""
    file = path()
    if _is_newer(file):
        return Saved(fresh, warning=tr("state.newer"))
    try:
        return _restore(json.loads(file.read_bytes()))
    except FileNotFoundError:
        return Saved(fresh, warning=tr("state.none"))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        i18n.use(fresh.lang)
        return Saved(fresh, warning=tr("state.damaged", file=file))


def _restore(state: dict[str, Any]) -> Saved:
    choices = {"version": [VERSION], "tab": TABS, "lang": i18n.LANGUAGES, "theme": THEMES}
    if any(state[key] not in valid for key, valid in choices.items()):
        raise ValueError
    i18n.use(state["lang"])
    warnings: list[str] = []
    setups = {tab: _setup(tab, state["setups"].get(tab, {}), warnings) for tab in TABS}
    switches = {key: true_or_false(state[key]) for key in ("ascii", "hide_truth")}
    settings = Settings(setups, state["tab"], lang=state["lang"], theme=state["theme"], **switches)
    presenter = Presenter()
    if state["lesson"] is not None:
        try:
            lesson = loading.load(state["lesson"])
            index = limits.whole("scene", state["scene"], 0, len(lesson.scenes) - 1)
            presenter = Presenter(lesson, index, Before(settings.tab, setups, settings.hide_truth))
            presenter.remember(step=lesson.scenes[index].last_step if state["revealed"] else 0)
        except ValueError as error:
            warnings.append(tr("state.lesson_lost", why=describe(error)))
    return Saved(settings, presenter, sentences(dict.fromkeys(warnings)))


def _setup(tab: str, texts: dict[str, Any], warnings: list[str]) -> Setup:
    """What the file lacks, such as a tab of a later release, has its defaults."""
    defaults: Setup = TABS[tab].defaults
    try:
        return defaults.edit(texts)
    except FieldError as error:
        if error.field not in ("policy", "compare"):
            raise
        warnings.append(tr("state.policy_lost"))
        return defaults.edit({k: v for k, v in texts.items() if k not in _NEEDS_A_POLICY})
