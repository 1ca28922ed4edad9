"""A report as text, Markdown, CSV or JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterator

from tui import __version__
from tui.language.i18n import sentences, tr
from tui.language.plain import displayed, inert
from tui.render import tables
from tui.render.text import text_of, wrap
from tui.report.model import Record, Report, Section, Table

JSON_FORMAT = 1
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~$]|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?=\s)")


def _title(section: Section) -> str:
    return section.title or tr(f"report.{section.report}")


def _story(section: Section) -> list[str]:
    return [line for p in section.story for line in ([p] if isinstance(p, str) else p.lines)]


def as_text(report: Report) -> str:
    def paragraph(text: str) -> Iterator[str]:
        return map(text_of, wrap(text, 80))

    lines = [displayed(report.title), ""] if report.title else []
    for section in report.sections:
        lines.append(displayed(_title(section)))
        lines += [row for text in _story(section) for row in paragraph(text)]
        lines += [*[""] * bool(section.story), displayed("   ".join(section.facts)), ""]
        for table in section.tables:
            grid = tables.arrange(table)
            lines += [text_of(line).rstrip() for line in (*grid.header, *grid.rows)] + [""]
        lines += [*paragraph(sentences(section.notes)), "", ""]
    lines[-1:] = [f"bandits-tui {__version__}", inert(report.command)]
    return "\n".join(lines) + "\n"


def as_markdown(report: Report) -> str:
    blocks = [f"# {_escaped(report.title)}"] if report.title else []
    for section in report.sections:
        blocks += [f"## {_escaped(_title(section))}", *map(_escaped, _story(section))]
        blocks += [_escaped("; ".join(section.facts)), *map(_markdown_table, section.tables)]
        blocks.append(_escaped(sentences(section.notes)))
    blocks += [f"bandits-tui {__version__}", f"    {inert(report.command)}"]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_table(table: Table) -> str:
    header = [_escaped(column.header.replace("\n", " ")) for column in table]
    rule = [":--" if column.left else "--:" for column in table]
    rows = zip(*(map(_escaped, column.cells) for column in table), strict=True)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", displayed(text))


def _records(report: Report) -> list[Record]:
    """One table. Where it holds several reports, a first column says which a row is from."""
    mixed = report.name in ("all", "lesson")
    return [
        ({"report": section.report} if mixed else {})
        | {k: None if isinstance(v, float) and not math.isfinite(v) else v for k, v in row.items()}
        for section in report.sections
        for row in section.records
    ]


def as_csv(report: Report) -> str:
    records, out = _records(report), io.StringIO()
    columns = dict.fromkeys(key for record in records for key in record)
    writer = csv.DictWriter(out, list(columns) or _EMPTY_HEADER, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in record.items()} for record in records)
    return out.getvalue()


# Only the pulls can have no rows: when no arm is worse than another.
_EMPTY_HEADER = ["problem", "policy", "arm", "mu", "gap", "pulls", "upper", "lower", "regret"]


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return "'" + value  # A spreadsheet would run it as a formula.
    return int(value) if isinstance(value, bool) else value


def as_json(report: Report) -> str:
    document = {
        "format": JSON_FORMAT,
        "version": __version__,
        "command": inert(report.command),
        "report": report.name,
        "rows": _records(report),
        "sections": [
            {"title": _title(s), "text": _story(s), "facts": s.facts, "observations": s.notes}
            for s in report.sections
        ],
    }
    return json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1) + "\n"


FORMATS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "md": as_markdown,
    "csv": as_csv,
    "json": as_json,
}
