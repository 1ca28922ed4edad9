"""What a report is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field

Record = dict[str, int | float | str | bool | None]
"""Raw values, under ids that are the same in every language."""


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[str]
    left: bool = False
    spare: int = 0
    """A screen that is too narrow leaves out the columns with the highest number first."""
    least: int = 0
    """A width to keep even when the cells are shorter, so that a changing table holds still."""


Table = Sequence[Column]


@dataclass(frozen=True)
class Section:
    report: str
    facts: Sequence[str] = ()
    """The parameters that the figures belong to."""
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    records: Sequence[Record] = ()
    figures: dict[str, str] = field(default_factory=dict)
    """What a lesson's text may quote."""
    title: str = ""
    story: Sequence[str] = ()
    """A scene's paragraphs, in a lesson's hand-out."""


@dataclass(frozen=True)
class Report:
    name: str
    command: str
    sections: Sequence[Section]
    title: str = ""


def by_row(**columns: Sequence[str]) -> dict[str, str]:
    """Figures named like `mean.2`: the column, then the row, from 0."""
    return {f"{name}.{i}": cell for name, cells in columns.items() for i, cell in enumerate(cells)}
