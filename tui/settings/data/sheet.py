"""A file's bytes as a header and rows of cells, whatever a spreadsheet put around them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, takewhile
from pathlib import Path

from bandits import limits
from bandits.arrays import Floats
from tui.language.i18n import InputError
from tui.settings.data.cells import BadCell, Notation, is_number

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_SAMPLE_ROWS, _SAMPLE_CELLS = 250, 12
_CELLS_AT_ONCE = 3_000
_BLOCK = 2**20
_MEANT_AS_A_NUMBER = re.compile(r".*[.,]\d+%?|\d[\d.,]*\D?|#\S+[!?]|#?n/?a|nan|null|-?inf", re.I)
"""A lone cell like this is a slip to point out, and no title to pass over."""


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]


class Sheet:
    """Columns count from 0 here, and from 1 in messages.

    `sample` holds the first rows under the header, and `columns` those that are not blank there.
    """

    def __init__(self, path: Path, shape: str = "") -> None:
        self._path, self._encoding = path, _encoding(path)
        self.lines = _count_lines(path)
        if self.lines > limits.MAX_ROWS:
            raise InputError("data_many_lines", most=f"{limits.MAX_ROWS:,}")
        self._delimiter = self._find_delimiter(shape)
        self.notation = Notation(self._delimiter)
        top = self._top(self._delimiter)
        header, self.sample = _split_header(top) if top else (None, [])
        if not self.sample:
            raise InputError("data_empty")
        self.width = _filled(header) if header else _usual_width(self.sample)
        self.header = [cell.strip() for cell in header.cells[: self.width]] if header else []
        self.sample = [self._fitted(row) for row in self.sample]
        self.columns = [c for c in range(self.width) if self.title(c) or any(self.first(c))]

    def title(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def first(self, column: int) -> list[str]:
        """A column's cells in the sample."""
        return [row.cells[column].strip() for row in self.sample]

    def batches(self) -> Iterator[list[Row]]:
        """Every row under the header, some hundreds at a time, so that memory stays small."""
        rows = dropwhile(lambda row: row.line < self.sample[0].line, self._rows(self._delimiter))
        while batch := list(islice(rows, 1 + _CELLS_AT_ONCE // self.width)):
            yield [row if len(row.cells) == self.width else self._fitted(row) for row in batch]

    def values(self, rows: Sequence[Row], columns: Sequence[int], whole: bool = False) -> Floats:
        """The numbers in some columns: (rows, columns)."""
        cells = [row.cells[column] for row in rows for column in columns]
        try:
            values = self.notation.counts(cells) if whole else self.notation.values(cells)
        except BadCell as error:
            row, column = divmod(error.position, len(columns))
            raise self.fault(rows[row], columns[column], error) from error
        return values.reshape(len(rows), len(columns))

    def fault(self, row: Row, column: int, what: ValueError) -> InputError:
        name = f"{column + 1} ({self.title(column)[:40]})" if self.title(column) else column + 1
        return InputError("data_at", line=row.line, column=name, what=what)

    def _fitted(self, row: Row) -> Row:
        if len(row.cells) < self.width or _filled(row) > self.width:
            found = len(row.cells) if len(row.cells) < self.width else _filled(row)
            what = InputError("data_ragged", found=found, width=self.width)
            raise InputError("data_at", line=row.line, column=min(found, self.width) + 1, what=what)
        return Row(row.line, row.cells[: self.width])

    def _rows(self, delimiter: str) -> Iterator[Row]:
        """The rows that are not empty."""
        with self._path.open(encoding=self._encoding, newline="") as file:
            try:
                lines = chain([file.readline().lstrip("\ufeff")], file)
                reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
                for cells in reader:
                    if "".join(cells).strip():
                        yield Row(reader.line_num, cells)
            except csv.Error as error:
                raise InputError("data_unsplit", line=reader.line_num) from error
            except UnicodeError as error:
                raise InputError("data_not_text") from error

    def _top(self, delimiter: str) -> list[Row]:
        return list(islice(self._rows(delimiter), _SAMPLE_ROWS))

    def _find_delimiter(self, shape: str) -> str:
        """The one that lays bare the most numbers."""
        if shape != "table" and _is_one_column(self._top(","), shape):
            return ";"
        scores = {mark: _count_numbers(self._top(mark)) for mark in "\t;,"}
        if not any(scores.values()):
            return " " if _count_numbers(self._top(" ")) else ","
        return max(scores, key=lambda mark: scores[mark])


def _count_lines(path: Path) -> int:
    """Roughly, and without splitting them."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK), b"")
        return sum(block.count(b"\n") or block.count(b"\r") for block in blocks)


def _encoding(path: Path) -> str:
    from charset_normalizer import from_bytes  # Not needed for the first frame.

    with path.open("rb") as file:
        head = file.read(_BLOCK)
        if rest := file.readline(_BLOCK):  # Up to a line's end, which in UTF-16 takes two bytes.
            head += rest
            if len(rest) % 2:
                head += b"\0"
    # Digits say too little about a language to rank by, so the strictest encoding that fits wins.
    fitting = [match.encoding for match in from_bytes(head, cp_isolation=_ENCODINGS, threshold=1)]
    if not fitting:
        raise InputError("data_not_text")
    return min(fitting, key=_ENCODINGS.index)


def _count_numbers(rows: Iterable[Row]) -> int:
    ends = (row.cells[:_SAMPLE_CELLS] + row.cells[_SAMPLE_CELLS:][-_SAMPLE_CELLS:] for row in rows)
    cells = Counter(chain.from_iterable(ends))
    return sum(times for cell, times in cells.items() if is_number(cell))


def _is_one_column(rows: list[Row], shape: str) -> bool:
    """Whether lines such as `0,25` are means with a decimal comma, and not two cells each."""
    titles = list(takewhile(_is_words, rows))
    body = rows[len(titles) :]
    if titles and len(titles[-1].cells) > 1:
        return False
    lines = [",".join(row.cells).strip() for row in body]
    if len(lines) < 2 or not all(map(is_number, lines)):
        return False
    if shape == "means":
        return True
    shares = all(re.fullmatch(r"0,\d+|[01]|1,0+|.*%", line) for line in lines)
    return shares and not set(lines) <= {"0,0", "0,1", "1,0"}


def _filled(row: Row) -> int:
    """How many cells a row has, up to its last that is not blank."""
    return max(column for column, cell in enumerate(row.cells, 1) if cell.strip())


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(_filled(row) for row in rows if not _is_words(row)) or Counter([1])
    return max(widths, key=lambda width: (widths[width], width))


def _is_words(row: Row) -> bool:
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    if len(cells) == 1 and _MEANT_AS_A_NUMBER.fullmatch(cells[0][:40]):
        return False
    return not any(map(is_number, cells))


def _split_header(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows under it. Titles above it are left out."""
    width = _usual_width(rows)
    start = 0
    while start + 1 < len(rows) and _is_title(rows[start], rows[start + 1], width):
        start += 1
    first, rest = rows[start], rows[start + 1 :]
    if _is_words(first) or (rest and _numbers_the_columns(first, rest[0])):
        return first, rest
    return None, rows[start:]


def _is_title(row: Row, below: Row, width: int) -> bool:
    if is_number(row.cells[0]) or (_filled(row) == 1 and not _is_words(row)):
        return False
    if not _is_words(below):
        return width > 1 and sum(bool(cell.strip()) for cell in row.cells) == 1 == _filled(row)
    set_apart = below.line > row.line + 1 and _filled(below) >= width
    return width == 1 or _filled(row) < width or (set_apart and _filled(row) <= 2)


def _numbers_the_columns(row: Row, below: Row) -> bool:
    """pandas heads columns that have no names 0, 1, 2, and leaves its index's title blank."""
    cells = [cell.strip() for cell in row.cells[: _filled(row)]]
    over_index = not cells[0] and bool(below.cells[0].strip())
    titles = cells[1:] if over_index else cells
    counted = [str(column) for column in range(len(titles) + 1)]
    return titles in (counted[:-1], counted[1:]) and (over_index or len(titles) > 2)
