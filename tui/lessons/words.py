"""A lesson's text: its paragraphs, lists and formulas, in one language or both."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from tui.language import i18n
from tui.language.i18n import LANGUAGES, InputError, unknown

LONGEST_TEXT = 20_000

_QUOTED = re.compile(r"\{\{([^{}]*)\}\}")
_INDENT = " " * 4


@dataclass(frozen=True)
class Piece:
    """A line of a paragraph or of a formula, or an item of a list."""

    kind: Literal["paragraph", "list", "formula"]
    text: str
    after_gap: bool = False
    """A blank line comes before it."""


class Words(NamedTuple):
    """It shows in the current language if it can."""

    by_language: Mapping[str, Sequence[Piece]]

    def __bool__(self) -> bool:
        return bool(self.by_language)

    def __str__(self) -> str:
        return " ".join(piece.text for piece in self._shown)

    @property
    def quotes(self) -> set[str]:
        """The names that it has in {{braces}}."""
        texts = (piece.text for pieces in self.by_language.values() for piece in pieces)
        return {name.strip() for text in texts for name in _QUOTED.findall(text)}

    def pieces(self, values: Mapping[str, str]) -> list[Piece]:
        """With each {{name}} filled in. A value that is still being computed shows as dots."""

        def value(found: re.Match[str]) -> str:
            return values.get(found[1].strip(), "…")

        return [replace(piece, text=_QUOTED.sub(value, piece.text)) for piece in self._shown]

    def filled(self, values: Mapping[str, str]) -> str:
        return " ".join(piece.text for piece in self.pieces(values))

    @property
    def _shown(self) -> Sequence[Piece]:
        return self.by_language.get(i18n.language()) or next(iter(self.by_language.values()), ())


def steps(pieces: Sequence[Piece]) -> list[int]:
    """The press at which each piece appears. A blank line or a list's item begins a new step."""
    found: list[int] = []
    for piece in pieces:
        if not found:
            found.append(0)
        elif piece.after_gap or piece.kind == "list":
            found.append(found[-1] + 1)
        else:
            found.append(found[-1])
    return found


Layout = Callable[[str], list[Piece]]


def one_paragraph(text: str) -> list[Piece]:
    flowed = _joined(text.splitlines())
    return [Piece("paragraph", flowed)] if flowed else []


def line_by_line(text: str) -> list[Piece]:
    """A dash begins an item of a list, and four spaces a line of a formula."""
    pieces: list[Piece] = []
    after_gap = False
    for line in text.expandtabs(len(_INDENT)).splitlines():
        if not line.strip():
            after_gap = bool(pieces)
            continue
        if line.startswith(_INDENT):
            pieces.append(Piece("formula", line.removeprefix(_INDENT).rstrip(), after_gap))
        elif line.lstrip().startswith(("- ", "* ")):
            pieces.append(Piece("list", _joined([line.lstrip()[2:]]), after_gap))
        elif line.startswith(" ") and pieces and pieces[-1].kind == "list" and not after_gap:
            pieces[-1] = _continued(pieces[-1], line)
        else:
            pieces.append(Piece("paragraph", _joined([line]), after_gap))
        after_gap = False
    return pieces


def flowing(text: str) -> list[Piece]:
    """As `line_by_line`, except that the lines of a paragraph run on."""
    pieces: list[Piece] = []
    for piece in line_by_line(text):
        if pieces and pieces[-1].kind == piece.kind == "paragraph" and not piece.after_gap:
            pieces[-1] = _continued(pieces[-1], piece.text)
        else:
            pieces.append(piece)
    return pieces


def _continued(piece: Piece, line: str) -> Piece:
    return replace(piece, text=piece.text + _space(piece.text, line.strip()) + _joined([line]))


def _joined(lines: Sequence[str]) -> str:
    parts: list[str] = []
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        parts += [_space(parts[-1], line), line] if parts else [line]
    return "".join(parts)


def _space(before: str, after: str) -> str:
    """A line break between two Chinese characters stands for nothing."""
    both_wide = all("\u2e80" <= char <= "\uffef" for char in (before[-1:], after[:1]))
    return "" if both_wide else " "


def read(layout: Layout, quotable: Collection[str], value: object) -> Words:
    """`value` is a text, or a table of texts by language."""
    texts = value if isinstance(value, dict) else {"en": value}
    by_language = {}
    for code, text in texts.items():
        if code not in LANGUAGES:
            raise unknown("lang", code, LANGUAGES)
        if not isinstance(text, str):
            raise InputError("not_text")
        if len(text.strip()) > LONGEST_TEXT:
            raise InputError("text_length", most=f"{LONGEST_TEXT:,}")
        if text.strip():
            by_language[code] = layout(text)
    words = Words(by_language)
    for name in sorted(words.quotes):
        if name not in quotable:
            raise unknown("figure", name, list(quotable)[:40])
    return words
