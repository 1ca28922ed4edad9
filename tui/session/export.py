"""Saving the visible tab from inside the app.

`snapshot` is quick and reads the session. `render` may take seconds, and is safe in any thread.
"""

from dataclasses import dataclass, replace
from pathlib import PurePath

from tui.language import i18n
from tui.language.i18n import InputError, tr
from tui.render import forms
from tui.report.model import Report
from tui.report.veil import TRUTH, conceal
from tui.session import files, flags
from tui.session.session import Session

FORMS = ("md", "csv", "png", "svg", "pdf", "html")


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    mime: str


def command(session: Session) -> str:
    """The command that prints the visible tab's numbers, and gives away nothing that is hidden."""
    setup = session.tab.setup
    if session.tab is session.live:
        setup = replace(setup, predict=session.live.veiled)
    given = setup.to_flags(session.tab.defaults)
    if session.veil.hides(TRUTH):
        given["hide_truth"] = True
    if i18n.language() != "en":
        given["lang"] = i18n.language()
    return flags.command(session.tab.report_name(), given)


def snapshot(session: Session) -> Report:
    """What the room may see of the tab, with the chosen picture first and its axes as they are."""
    sections = [conceal(section, session.veil) for section in session.tab.sections()]
    if not any(section.records or section.charts for section in sections):
        raise InputError("not_ready")
    sections[0] = replace(sections[0], charts=session.tab.gallery.in_turn(sections[0].charts))
    return Report(session.tab.report_name(), command(session), sections)


def render(report: Report, form: str) -> File:
    """A PNG or an SVG is of the chosen picture alone. A PDF and an HTML file have them all."""
    if form in ("png", "svg"):
        first = report.sections[0]
        report = replace(report, sections=[replace(first, charts=first.charts[:1])])
    return File(
        f"bandits-{report.name}.{form}", forms.encoded(report, form), forms.MIME_TYPES[form]
    )


def save(file: File) -> str:
    """Write a new file in the current folder, and return the message to show."""
    name = PurePath(file.name)
    path = files.unused(name.stem, name.suffix[1:])
    files.write(path, file.data)
    return tr("message.saved", file=path.absolute())
