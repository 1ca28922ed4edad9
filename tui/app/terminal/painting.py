"""The last step from drawn lines to what the terminal is sent."""

from functools import lru_cache

from rich.color import ColorSystem
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate
from textual.color import Color
from textual.filter import LineFilter
from textual.strip import Strip

from tui.language.plain import GLYPHS


def _render_changes(update: ChopsUpdate, console: Console) -> str:
    """Stands in for Textual's, which repaints a line from its widget's left edge to the change,
    and resets and restates the whole style for every span. Both cost more than the text does.
    """
    out: list[str] = []
    system, pen, row = console._color_system or ColorSystem.TRUECOLOR, Style(), -1
    for y, left, right in update.spans:
        for end, (x, strip) in zip(update.chop_ends[y], update.chops[y].items(), strict=False):
            if strip is not None and x < right and end > left:
                column = max(x, left) + 1
                out.append(f"\x1b[{column}G" if y == row else f"\x1b[{y + 1};{column}H")
                row = y
                for text, style, _ in strip.crop(max(0, left - x), min(end, right) - x):
                    look = style or Style()
                    out += [_restyle(pen, look, system), text]
                    pen = look
    return "".join(out) + "\x1b[0m"


@lru_cache(maxsize=1024)
def _restyle(old: Style, new: Style, system: ColorSystem) -> str:
    """The escape sequence from one style to another: where it can be, only what differs."""
    if new.color and old.bgcolor == new.bgcolor and _is_plain(old) and _is_plain(new):
        codes = []
        if bool(old.bold) != bool(new.bold):
            codes.append("1" if new.bold else "22")
        if old.color != new.color:
            codes.append(Strip.render_ansi(Style(color=new.color), system))
    else:
        codes = ["0", Strip.render_ansi(new, system)]
    return f"\x1b[{';'.join(filter(None, codes))}m" if codes else ""


def _is_plain(style: Style) -> bool:
    """Whether it has nothing but colours, and perhaps weight."""
    return not (style.reverse or style.underline or style.italic or style.dim)


def paint_thriftily() -> None:
    ChopsUpdate.render_segments = _render_changes  # type: ignore[method-assign, assignment]


class AsciiFilter(LineFilter):
    """Swaps the drawn shapes, such as bars and borders, on the finished screen."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(GLYPHS), *rest) for text, *rest in segments]  # type: ignore[arg-type]
