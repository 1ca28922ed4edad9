"""Bars and one-line charts, drawn to an eighth of a cell."""

import math

from bandits.arrays import Floats

_ACROSS, RISING = " ▏▎▍▌▋▊▉█", " ▁▂▃▄▅▆▇█"


def bar(share: float, width: int) -> str:
    """From the left, without padding. Anything above zero shows."""
    eighths = max(round(min(1.0, share) * width * 8), int(share > 0))
    return "█" * (eighths // 8) + _ACROSS[eighths % 8].strip()


def rising(share: float) -> str:
    """One cell, filled from below. Anything above zero shows."""
    return RISING[max(0, min(8, math.ceil(share * 8 - 1e-9)))]


def area(shares: Floats, depth: int) -> list[str]:
    """`depth` lines, from the top, with each column filled from below to its share."""
    return ["".join(map(rising, shares * depth - level)) for level in reversed(range(depth))]
