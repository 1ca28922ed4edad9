"""Bars and one-line charts, drawn to an eighth of a cell."""

import math
from collections.abc import Iterable

from bandits.arrays import Floats
from tui.render.text import Line, Span, merged

_ACROSS, RISING = " ▏▎▍▌▋▊▉█", " ▁▂▃▄▅▆▇█"


def bar(share: float, width: int) -> str:
    """From the left, without padding. Anything above zero shows."""
    eighths = max(round(min(1.0, share) * width * 8), int(share > 0))
    return "█" * (eighths // 8) + _ACROSS[eighths % 8].strip()


def stacked(solid: float, total: float, width: int, role: str) -> list[Span]:
    """One span a cell: solid up to one share of the width, and shaded on to another."""
    text = bar(solid, width)
    if total > solid:
        text = text.ljust(round(min(1.0, total) * width), "▒")
    return [Span(char, role) for char in text.ljust(width)]


def marked(cells: list[Span], *marks: tuple[float, Span]) -> Line:
    """Cells with each mark set at its share of their width."""
    cells = cells.copy()
    for share, mark in marks:
        cells[max(0, min(len(cells) - 1, int(share * len(cells))))] = mark
    return merged(cells)


def rising(share: float) -> str:
    """One cell, filled from below. Anything above zero shows."""
    return RISING[max(0, min(8, math.ceil(share * 8 - 1e-9)))]


def area(shares: Floats, depth: int) -> list[str]:
    """`depth` lines, from the top, with each column filled from below to its share."""
    return ["".join(map(rising, shares * depth - level)) for level in reversed(range(depth))]


def sparkline(values: Iterable[float]) -> str:
    heights = list(values)
    top = max(heights, default=0) or 1
    return "".join(rising(height / top) for height in heights)
