"""Saving the visible tab from inside the app."""

from dataclasses import replace

from tui.language import i18n
from tui.language.i18n import InputError, tr
from tui.render.formats import FORMATS
from tui.report.model import Report
from tui.session import files, flags
from tui.session.session import Session

CHOICES = ("md", "csv", "svg", "command")


def command(session: Session) -> str:
    """The command that prints the visible tab's figures."""
    setup = session.tab.setup
    if session.tab is session.live:
        setup = replace(setup, predict=session.live.veiled)
    given = setup.to_flags(session.tab.defaults)
    given |= {"hide_truth": True} if session.hide_truth and session.tab is session.live else {}
    given |= {"lang": i18n.language()} if i18n.language() != "en" else {}
    return flags.command(session.tab.report_name(), given)


def save(session: Session, form: str, picture: str = "") -> str:
    """Write a new file in the current folder, and return the message to show."""
    sections = session.tab.sections(session.hide_truth)
    if form != "svg" and not sections:
        return tr("message.not_ready")
    report = Report(session.tab.report_name(), command(session), sections)
    path = files.unused(f"bandits-{report.name}", form)
    try:
        files.write(path, picture if form == "svg" else FORMATS[form](report))
    except InputError as error:
        return str(error)
    return tr("message.saved", file=path.absolute())
