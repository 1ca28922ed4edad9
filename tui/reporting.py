"""`python -m tui report …`."""

import contextlib
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from bandits import PRESETS, limits
from tui.language import i18n
from tui.language.errors import describe
from tui.language.i18n import InputError
from tui.lessons import handout, loading
from tui.render.formats import FORMATS
from tui.report.model import Report, Section
from tui.session import files
from tui.session import flags as flag_rules
from tui.session.settings import Settings
from tui.settings.numbers import count
from tui.settings.readers import read_times
from tui.settings.setup import FieldError, Setup
from tui.settings.study import Study
from tui.tabs.listing import TABS
from tui.tabs.live import report as trace
from tui.tabs.live.settings import Live
from tui.work.compute import compute

MOST_JOBS = 64
_TRACE_TIMES = "10,100,1000,10000"
_DELIVERY = ("output", "force", "jobs", "format", "lang")


def run(name: str, flags: dict[str, Any]) -> None:
    jobs = limits.whole("--jobs", count(flags.get("jobs", "1")), 1, MOST_JOBS)
    output = Path(flags["output"]).expanduser() if flags.get("output", "-") != "-" else None
    suffix = output.suffix[1:].lower() if output else ""
    form = flags.get("format", suffix if suffix in FORMATS else "text")
    if "resume" in flags:
        raise InputError("app_only", flag="--resume")
    if output:
        files.check_free(output, replace="force" in flags)
    ending = {"format": form} if form != "text" else {}
    ending |= {"lang": i18n.language()} if i18n.language() != "en" or "lang" in flags else {}
    asked = {key: value for key, value in flags.items() if key not in _DELIVERY}
    with contextlib.redirect_stdout(sys.stderr):  # A student's print() must not spoil a CSV.
        build = _lesson if name == "lesson" else _tabs
        title, sections, reproducing = build(name, asked, jobs)
    report = Report(name, flag_rules.command(name, reproducing | ending), sections, title)
    if output:
        files.write(output, FORMATS[form](report), replace="force" in flags)
    else:
        _print(FORMATS[form](report))


def _print(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        with contextlib.suppress(OSError):
            sys.stdout.close()
        raise InputError("cannot_write", file="stdout", why=describe(error)) from error


_Built = tuple[str, list[Section], dict[str, Any]]


def _lesson(name: str, flags: dict[str, Any], jobs: int) -> _Built:
    flag_rules.load_policies(flags)
    lesson = loading.load(flags.get("lesson", loading.BUILT_IN[0]))
    return str(lesson.title), handout.sections(lesson, "no_answers" not in flags, jobs), flags


def _tabs(name: str, flags: dict[str, Any], jobs: int) -> _Built:
    tabs = [tab.name for tab in TABS.values() if name in (tab.report_name(), "all")]
    try:
        times = read_times(flags.get("at", _TRACE_TIMES))
    except ValueError as error:
        raise FieldError("--at", error) from error
    settings = flag_rules.apply(Settings(), flags | {"at": str(max(times))}, tabs)
    chosen = [(tab, settings.setups[tab]) for tab in tabs]
    if settings.hide_truth and any(isinstance(setup, Study) for _, setup in chosen):
        raise InputError("hidden_report")
    parts = [(tab, one) for tab, setup in chosen for one in _problems(setup, "means" in flags)]
    results = compute([spec for _, setup in parts for spec in setup.specs], jobs)
    sections: list[Section] = []
    for tab, setup in parts:
        if isinstance(setup, Live):
            sections += trace.at_times(setup, times, settings.hide_truth)
        else:
            sections += TABS[tab].report(setup, results, settings.hide_truth)
    if name == "all":
        return "", sections, flags
    tidy = settings.setups[tabs[0]].to_flags(TABS[tabs[0]].defaults)
    tidy |= {"at": " ".join(map(str, times))} if name == "trace" else {}
    if "means" not in flags:
        tidy.pop("means", None)
    return "", sections, tidy | {key: True for key in ("hide_truth", "ascii") if key in flags}


def _problems(setup: Setup, means_given: bool) -> list[Setup]:
    if means_given or not isinstance(setup, Study):
        return [setup]
    return [replace(setup, means=PRESETS[name]) for name in ("easy", "hard")]
