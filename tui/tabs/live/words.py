"""The sentences on screen. With too few lines, the least important are left out whole."""

from collections.abc import Sequence
from itertools import groupby

from tui.language.i18n import sentences
from tui.render.text import Line, clipped, wrap
from tui.report.model import Section
from tui.tabs.live.moment import kind_of

_ESSENTIAL = ("prompt", "verdict", "parting", "reason", "score", "hand", "end", "next", "data")
_BY_IMPORTANCE = (*_ESSENTIAL, "parted", "remark", "last")
_ROLES = {"prompt": "accent", "verdict": "title", "parting": "accent", "score": "accent"}
_ROLES |= {"remark": "warn", "data": "dim"}


def rules(section: Section) -> list[str]:
    """The policy's rule unless it is hidden, as a heading, with no full stop."""
    return [note[:-1] for note in section.notes if kind_of(note) == "rule"]


class Words:
    def __init__(self, notes: Sequence[str], width: int, comparing: bool) -> None:
        self._width = width
        kinds = set(map(kind_of, notes))
        self._paragraphs = [
            (kind, text)
            for kind, texts in groupby(notes, kind_of)
            if kind != "rule"
            for text in (texts if kind in ("reason", "remark") else [sentences(texts)])
        ]
        # Two tables leave so little room that the picture of both runs comes before one's reason.
        essential = set(_ESSENTIAL) - {"next", "data"} if comparing else set(_ESSENTIAL)
        self._essential = essential
        needed = sum(len(self._wrapped(*p)) for p in self._paragraphs if p[0] in essential)
        about = sum(len(self._wrapped(*p)) for p in self._paragraphs if p[0] == "data")
        # These stay the same from pull to pull, so that the picture below holds still.
        self.least = max(needed, 2 + about) if "next" in kinds & essential else needed
        self.wish = max(needed, 3 + about) if kinds - {"rule", "prompt"} else needed

    def lines(self, height: int) -> list[Line]:
        kept: dict[int, list[Line]] = {}
        ranked = sorted(enumerate(self._paragraphs), key=lambda p: _BY_IMPORTANCE.index(p[1][0]))
        for place, (kind, text) in ranked:
            lines = self._wrapped(kind, text)
            if len(lines) <= height or (kind in self._essential and not kept):
                kept[place] = clipped(lines, height, self._width)
                height -= len(kept[place])
        return [line for place in sorted(kept) for line in kept[place]]

    def _wrapped(self, kind: str, text: str) -> list[Line]:
        return wrap(text, self._width, _ROLES.get(kind, ""))
