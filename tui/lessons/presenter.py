"""Where a presenter is in a lesson, and the text that shows above the tab."""

from dataclasses import dataclass, field

from tui.language.i18n import tr
from tui.lessons import loading
from tui.lessons.model import Lesson, Scene
from tui.render.text import Line, Span, say, spread, tall, wrap


@dataclass
class Presenter:
    lesson: Lesson | None = None
    """None until the first press starts the built-in lesson."""
    index: int = -1
    revealed: bool = False
    figures: dict[str, str] = field(default_factory=dict)
    """From the scene's own settings, and kept through a detour."""

    @classmethod
    def open(cls, source: str, resumed: "Presenter") -> "Presenter":
        lesson = loading.load(source)
        same = resumed.lesson and resumed.lesson.source == lesson.source
        return resumed if same else cls(lesson)

    @property
    def scene(self) -> Scene | None:
        return self.lesson.scenes[self.index] if self.lesson and self.index >= 0 else None

    @property
    def asking(self) -> bool:
        return bool(self.scene and self.scene.question and not self.revealed)

    def turn(self, pages: int) -> bool:
        """To the next or the previous scene, if there is one."""
        self.lesson = self.lesson or loading.load(loading.BUILT_IN[0])
        if not 0 <= self.index + pages < len(self.lesson.scenes):
            return False
        self.index += pages
        self.revealed, self.figures = (
            pages < 0 and bool(self.lesson.scenes[self.index].question),
            {},
        )
        return True

    def paragraphs(self, revealed: bool) -> list[tuple[str, str]]:
        """Each with its role. The answer takes the place of the text."""
        assert self.scene
        text, question, answer = (
            words.filled(self.figures)
            for words in (self.scene.text, self.scene.question, self.scene.answer)
        )
        if revealed and answer:
            return [(question, "dim"), (answer, "title")]
        return [(text, ""), (question, "title")]

    def banner(self, width: int, most: int, away: bool) -> list[Line]:
        """As tall before the answer as after it, so that the tab below holds still."""
        if not self.lesson or not self.scene:
            return []
        before, after = (
            [line for text, role in self.paragraphs(revealed) for line in wrap(text, width, role)]
            for revealed in (False, True)
        )
        height = max(0, min(max(len(before), len(after)), most - 1))
        body = after if self.revealed else before
        hint = "away" if away else "reveal" if self.asking else "next"
        if len(body) > height:
            body, hint = body[-height:] if self.scene.question else body, "cut"
        title = (
            f"{self.index + 1}/{len(self.lesson.scenes)}  {self.scene.title.filled(self.figures)}"
        )
        heading = spread([say(title)], [say(tr(f"lesson.{hint}"))], width)
        return [[Span(span.text, "banner") for span in heading], *tall(body, height)]
