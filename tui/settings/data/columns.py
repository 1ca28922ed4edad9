"""What a sheet's columns are for, by their titles and their first cells."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from tui.language.i18n import InputError, unknown
from tui.settings.data.cells import is_number
from tui.settings.data.sheet import Sheet

_INDEX = re.compile(r"|unnamed: \d+|index")
_NAME = re.compile(
    r"(name|arm|variant|version|group|treatment|action)([ _]?id)?|名称|臂|版本|组别?"
)
_REMARKS = re.compile(r"(remark|note|comment)s?|备注|说明")
TRIALS = re.compile(
    r"trial|visit|impression|view|user|session|pull|shown|sent|sample|total|^n$"
    r"|试验|访客|访问|展示|曝光|样本|用户|总"
)
SUCCESSES = re.compile(r"success|conver|click|win|purchase|order|sign|成功|转化|点击|购买")
FAILURES = re.compile(r"fail|loss|miss|\bnon?[ _-]|\bnot[ _]|失败|未")
RATE = re.compile(r"rate|ctr|cvr|%|率")
TOTAL = re.compile(r"(grand )?total:?|sum|合计|总计")


def folded(name: str) -> str:
    """The same for `Old`, `OLD.` and `ｏｌｄ`."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def titled(sheet: Sheet, columns: Sequence[int], words: re.Pattern[str]) -> list[int]:
    """Those of the columns whose titles have one of the words."""
    return [column for column in columns if words.search(folded(sheet.title(column)))]


def find(sheet: Sheet, typed: str) -> int:
    """The column that `--arm` or `--reward` means: by its title, or by its number from 1."""
    found = [c for c in sheet.columns if sheet.title(c) == typed]
    found = found or [c for c in sheet.columns if folded(sheet.title(c)) == folded(typed)]
    if len(found) > 1:
        raise InputError("data_twin_columns", title=typed[:40])
    places = [str(column + 1) for column in range(sheet.width)]
    if not found and typed not in places:
        raise unknown("column", typed, list(filter(None, sheet.header))[:30] or places[:30])
    return found[0] if found else places.index(typed)


def split(sheet: Sheet) -> tuple[int | None, list[int]]:
    """The column that names the rows, if any, and the others. Indexes and remarks are neither."""
    columns = [c for c in sheet.columns if not _REMARKS.fullmatch(folded(sheet.title(c)))]
    while len(columns) > 1 and _is_index(sheet, columns[0]):
        columns = columns[1:]
    named = [c for c in columns if _NAME.fullmatch(folded(sheet.title(c)))]
    if columns and _is_text(sheet, columns[0]):
        named.append(columns[0])
    if len(columns) < 2 or not named:
        return None, columns or sheet.columns
    return named[0], [column for column in columns if column != named[0]]


def _is_index(sheet: Sheet, column: int) -> bool:
    cells, title = sheet.first(column), folded(sheet.title(column))
    if _NAME.fullmatch(title) or not all(re.fullmatch(r"\d{1,18}", cell) for cell in cells):
        return False
    if sheet.header and _INDEX.fullmatch(title):
        return len(set(cells)) == len(cells)
    counts_up = all(int(b) == int(a) + 1 for a, b in pairwise(cells))
    # 0 and 1 could be rewards, unless they stand before two means as pandas prints them.
    two_means = not sheet.header and sheet.width == 2 and all("." in c for c in sheet.first(1))
    return int(cells[0]) <= 1 and counts_up and (len(cells) > 2 or (len(cells) == 2 and two_means))


def _is_text(sheet: Sheet, column: int) -> bool:
    cells = sheet.first(column)
    return 2 * sum(bool(cell) and not is_number(cell) for cell in cells) > len(cells)
