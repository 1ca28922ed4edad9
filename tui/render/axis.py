"""A linear or logarithmic scale, with round ticks."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bandits.arrays import Floats, Ints
from tui.language.numerals import short
from tui.render.text import Line, Span


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5)) -> float:
    """The least round number that is not below `value`, which must be positive."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (*steps, 10) if step * decade >= value * (1 - 1e-12))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False

    @classmethod
    def up_to(cls, value: float) -> "Axis":
        return cls(0, round_up(value, (1, 1.5, 2, 3, 4, 6, 8)) if value > 1e-300 else 1)

    @classmethod
    def decades(cls, low: float, high: float) -> "Axis":
        """Logarithmic, from a power of ten to a higher one."""
        first = math.floor(math.log10(low))
        return cls(10.0**first, 10.0 ** max(first + 1, math.ceil(math.log10(max(low, high)))), True)

    def share(self, values: ArrayLike) -> Floats:
        """From 0 at the low end to 1 at the high end. What lies outside is put at the end."""
        inside = np.clip(np.asarray(values, float), self.low, self.high)
        if self.log:
            return np.asarray(np.log(inside / self.low) / math.log(self.high / self.low))
        return np.asarray((inside - self.low) / (self.high - self.low))

    def cell(self, values: ArrayLike, cells: int) -> Ints:
        return np.asarray(np.minimum(self.share(values) * cells + 1e-9, cells - 1).astype(int))

    def ticks(self, most: int) -> list[float]:
        most = max(1, most)
        if self.log:
            first, last = (
                math.ceil(math.log10(self.low) - 1e-9),
                math.floor(math.log10(self.high) + 1e-9),
            )
            stride = max(1, math.ceil((last - first) / most))
            return [10.0**power for power in range(last, first - 1, -stride)][::-1]
        step = round_up((self.high - self.low) / most, (1, 2, 2.5, 5))
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [n * step for n in range(first, last + 1)]

    def ruler(self, width: int, ticks: list[float] | None = None) -> Line:
        """A line of `width` cells with each tick's value centred on its place."""
        text, free = ["─"] * width, 0
        for tick in ticks or self.ticks(min(10, width // 7)):
            label = short(tick)
            start = max(
                0, min(int(self.cell(tick, width)) - (len(label) - 1) // 2, width - len(label))
            )
            if start >= free and len(label) <= width:
                text[start : start + len(label)] = label
                free = start + len(label) + 1
        return [Span("".join(text), "dim")]
