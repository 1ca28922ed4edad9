"""A lesson, once it has been checked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tui.language import i18n
from tui.settings.setup import Setup

FIGURE = re.compile(r"\{\{\s*([^{}]*?)\s*\}\}")


@dataclass(frozen=True)
class Words:
    """A text in one language or both. It shows in the current one if it can."""

    by_language: Mapping[str, str]

    def __str__(self) -> str:
        return self.by_language.get(i18n.language()) or next(iter(self.by_language.values()), "")

    def __bool__(self) -> bool:
        return any(self.by_language.values())

    def filled(self, figures: Mapping[str, str]) -> str:
        """With each {{figure}} put in; one that is still being computed shows as dots."""
        return FIGURE.sub(lambda found: figures.get(found[1], "…"), str(self))


@dataclass(frozen=True)
class Scene:
    title: Words
    text: Words
    question: Words
    answer: Words
    tab: str
    setup: Setup
    hide_truth: bool
    row: int
    picture: int


@dataclass(frozen=True)
class Lesson:
    source: str
    """A built-in lesson's name, or a file's full path."""
    title: Words
    scenes: Sequence[Scene]
