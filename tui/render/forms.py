"""A report as the bytes of a file, in any form."""

import codecs
import importlib.util

from tui.language.i18n import InputError, tr
from tui.render.formats import TEXT_FORMS
from tui.report.charts import Chart
from tui.report.model import Report

MIME_TYPES = {
    "text": "text/plain",
    "md": "text/markdown",
    "csv": "text/csv",
    "json": "application/json",
    "html": "text/html",
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}
PICTURE_FORMS = ("png", "svg", "pdf")
MOST_PANELS = 36


def check_ready(form: str) -> None:
    """Refuse before a long computation what could not be drawn after it."""
    if form in TEXT_FORMS:
        return
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError("no_matplotlib")
    from tui.render.figures import fonts

    fonts.families([tr("file.title")])


def encoded(report: Report, form: str) -> bytes:
    """What a saved file holds."""
    check_ready(form)
    if form in PICTURE_FORMS:
        return _picture(report, form)
    if form == "html":
        from tui.render.html import as_html

        return as_html(report, _svg_of).encode()
    text = TEXT_FORMS[form](report)
    # Without the mark, Excel reads a CSV file in the system's old encoding.
    mark = codecs.BOM_UTF8 if form == "csv" and not text.isascii() else b""
    return mark + text.encode(errors="replace")


def _svg_of(chart: Chart) -> bytes:
    from tui.render.figures import pages

    return pages.svg([pages.Panel(chart)])


def _picture(report: Report, form: str) -> bytes:
    from tui.render.figures import pages

    panels = [
        pages.Panel(chart, tr("file.semicolon").join(filter(None, [section.title, *section.facts])))
        for section in report.sections
        for chart in section.charts
    ]
    if not panels:
        raise InputError("no_picture")
    if form == "pdf":
        return pages.pdf(panels)
    if len(panels) > MOST_PANELS:
        raise InputError("many_panels", count=len(panels), most=MOST_PANELS)
    return pages.png(panels) if form == "png" else pages.svg(panels)
