"""Reading a file as the flags say, or in its one evident way, or else asking how."""

from itertools import pairwise
from pathlib import Path

from tui.language import shell
from tui.language.errors import describe
from tui.language.i18n import tr
from tui.language.plain import inert
from tui.settings.data import candidates, labelled, layout, shapes, words
from tui.settings.data.cells import is_gap, is_number, readings
from tui.settings.data.columns import Columns
from tui.settings.data.layout import Layout, Reading, Unsure
from tui.settings.data.shapes import FileArms
from tui.settings.data.sheet import Sheet

_MOST_OFFERED, _MOST_TRIED = 4, 8


def read_or_ask(path: Path, given: Reading) -> tuple[FileArms, Reading | None]:
    """The file's arms, and the flags of another reading if the cells allow it just as well."""
    columns = _columns(path, given)
    try:
        arms = _read(columns, given)
    except Unsure as question:
        question.details = _question(columns.sheet, given, _choices(path, columns, given))
        raise
    return arms, _rival(columns, given, arms.layout)


def _columns(path: Path, given: Reading) -> Columns:
    return Columns(Sheet(path, layout.stated_shape(given), given.header, given.encoding))


def _read(columns: Columns, given: Reading) -> FileArms:
    if given.label:
        return labelled.read(columns, given)
    if not (given.header or given.arm) and _first_row_stands_out(columns):
        raise Unsure("data_header", line=columns.sheet.sample[0].line)
    arms = shapes.read(layout.named(columns, given) or candidates.choose(columns, given))
    is_stated = given.shape or given.columns or given.header == "yes"
    if arms.shape == "table" and arms.recorded and not (arms.recorded.law.unit or is_stated):
        raise Unsure("data_outside_later")  # The choice was made from the first rows.
    return arms


def _rival(columns: Columns, given: Reading, chosen: Layout) -> Reading | None:
    if chosen.shape == "table" and not given.header and _first_row_rises(columns):
        return given._replace(header="yes")
    if chosen.shape == "summary" and not (given.reward or given.out_of or given.arm):
        for other in candidates.likely(columns, given):
            if other.sheet.upright and not chosen.sheet.upright:
                return layout.as_flags(other, columns, given)
    return None


def _first_row_rises(columns: Columns) -> bool:
    """Whether a first row that was taken for data could be titles, such as ids or prices."""
    sheet = columns.sheet
    if sheet.header or len(sheet.sample) < 2:
        return False
    if any(cells[0] and cells[0] in cells[1:] for cells in map(sheet.first, columns.words)):
        return False
    found = [readings(sheet.first(column)[0]) for column in columns.numbers]
    titles = [max(one.values()) for one in found if one]
    return len(titles) > 1 and titles[-1] >= 1 and all(a < b for a, b in pairwise(titles))


def _first_row_stands_out(columns: Columns) -> bool:
    """Whether it has a word over a column of numbers, or ids far above the numbers under them."""
    sheet = columns.sheet
    if sheet.header or sheet.width < 2 or len(sheet.sample) < 3:
        return False
    corner, *titles = (cell.strip() for cell in sheet.sample[0].cells)
    if 0 in columns.numeric and not is_number(corner):
        return all(map(is_number, titles)) and not (corner and is_gap(corner))
    if not (_first_row_rises(columns) and all(title.isdecimal() for title in titles)):
        return False
    middle = columns.numbers[(len(columns.numbers) - 1) // 2]
    largest = max((v for c in columns.numbers for v in columns.values(c)[1:]), default=0)
    return columns.values(middle)[0] > 2 * max(largest, 1)


def _choices(path: Path, columns: Columns, given: Reading) -> list[tuple[Sheet, Reading]]:
    """The flags of each likely reading, with the sheet that they would read."""
    sheet = columns.sheet
    if given.label:
        usable = labelled.usable(columns, given)
        return [(sheet, given._replace(context=layout.listed(sheet, usable)))] if usable else []
    if given.header or not (_first_row_rises(columns) or _first_row_stands_out(columns)):
        return _likely(columns, given)
    titled = given._replace(header="yes")
    under_titles = _columns(path, titled)
    choices = [(under_titles.sheet, titled), *_likely(under_titles, titled)[: _MOST_OFFERED - 1]]
    return [*choices, *_likely(columns, given._replace(header="no"))]


def _likely(columns: Columns, given: Reading) -> list[tuple[Sheet, Reading]]:
    named = layout.named(columns, given)
    layouts = [named] if named else candidates.likely(columns, given)
    return [(columns.sheet, layout.as_flags(one, columns, given)) for one in layouts]


def _question(
    sheet: Sheet, given: Reading, choices: list[tuple[Sheet, Reading]]
) -> tuple[str, ...]:
    """The file's first rows, and the flags of each choice that works with what it would give."""
    offers: dict[str, list[str]] = {}  # By what they give, so that no reading is offered twice.
    lines = [tr("data.first_rows"), *(f"    {row}" for row in words.first_rows(sheet))]
    failures = []
    for its_sheet, flags in choices[:_MOST_TRIED]:
        try:
            arms = _read(Columns(its_sheet.beginning()), flags)
            offers.setdefault(words.how_read("", arms), _offer(flags, arms))
        except ValueError as fault:
            if not (offers or isinstance(fault, Unsure)):
                failures.append(tr("data.also", why=describe(fault)))
        if len(offers) == _MOST_OFFERED:
            break
    lines += failures[:1]
    if not offers:
        return (*lines, *tr("data.context_flag" if given.label else "data.all_flags").splitlines())
    lines += [tr("data.choose"), *(line for offer in offers.values() for line in offer)]
    if not given.label:
        lines.append(tr("data.other_flags"))
    if rows := sheet.beginning().most_rows:
        lines.append(tr("data.beginning", rows=rows))
    return tuple(lines)


def _offer(reading: Reading, arms: FileArms) -> list[str]:
    flags = reading.flags()
    if not arms.recorded and not all(0 <= mean <= 1 for mean in arms.means):
        flags += ["--rewards", "gaussian"]
    about = tr(f"data.offer_{arms.shape}", arms=len(arms.means), worked=words.worked_arm(arms))
    return [f"    {inert(shell.join(flags))}", f"        {about}"]
