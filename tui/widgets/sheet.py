"""The widget that shows drawn lines, and repaints only the cells that changed."""

from collections.abc import Mapping
from os.path import commonprefix

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.draw.text import Line, Span, merged


class Sheet(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Line] = []
        self._styles: Mapping[str, Style] = {}

    def show(self, lines: list[Line], styles: Mapping[str, Style]) -> None:
        old, self._lines = self._lines, [_fewest_spans(line) for line in lines]
        if styles is not self._styles or len(old) != len(lines):
            self._styles = styles
            self.refresh()
            return
        for y, (before, after) in enumerate(zip(old, self._lines, strict=True)):
            if before != after:
                self.refresh(Region(0, y, self.size.width - _same_ending(before, after), 1))

    def render_line(self, y: int) -> Strip:
        if y >= len(self._lines):
            return Strip.blank(self.size.width, self.rich_style)
        strip = Strip(Segment(text, self._styles[role]) for text, role in self._lines[y])
        return strip.adjust_cell_length(self.size.width, self._styles[""])


def _fewest_spans(line: Line) -> Line:
    """Each span costs some 25 bytes of escapes, so spaces join the span before them."""
    spans: Line = []
    for span in line:
        filled = ("chosen", "banner")
        if (
            spans
            and not span.text.strip()
            and span.role not in filled
            and spans[-1].role not in filled
        ):
            span = Span(span.text, spans[-1].role)
        if span.text:
            spans.append(span)
    return merged(spans)


def _same_ending(before: Line, after: Line) -> int:
    """How many cells at the right are unchanged. Textual repaints a line from its left edge."""
    cells = 0
    for old, new in zip(reversed(before), reversed(after), strict=False):
        if old.role == new.role:
            cells += cell_len(commonprefix([old.text[::-1], new.text[::-1]]))  # noqa: RUF071
        if old != new:
            break
    return cells
