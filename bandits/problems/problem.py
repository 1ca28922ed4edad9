"""A Bernoulli bandit: its true means, their gaps, and the named problems."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandits import limits
from bandits.arrays import Bools, Floats

PRESETS: dict[str, tuple[float, ...]] = {
    "easy": (0.2, 0.4, 0.5, 0.6, 0.7),
    "hard": (0.2, 0.4, 0.5, 0.67, 0.7),
    # The seven problems of Auer, Cesa-Bianchi and Fischer (2002).
    "auer1": (0.9, 0.6),
    "auer2": (0.9, 0.8),
    "auer3": (0.55, 0.45),
    "auer4": (0.9, *[0.6] * 9),
    "auer5": (0.9, *[0.8] * 3, *[0.7] * 3, *[0.6] * 3),
    "auer6": (0.9, *[0.8] * 9),
    "auer7": (0.55, *[0.45] * 9),
    "clicks": (0.1, *[0.05] * 3, *[0.02] * 3, *[0.01] * 3),
}

DEFAULT_MEANS = np.array(PRESETS["easy"])
DEFAULT_MEANS.flags.writeable = False


@dataclass(frozen=True, init=False)
class Problem:
    """From 1 to 200 arms; arm `a` pays 1 with probability `means[a]`, and otherwise 0."""

    means: tuple[float, ...]

    def __init__(self, means: Iterable[float]) -> None:
        given = tuple(means)
        limits.whole("arms", len(given), 1, limits.MAX_ARMS)
        object.__setattr__(self, "means", tuple(limits.real("mean", m, 0, 1) for m in given))

    @property
    def arms(self) -> int:
        return len(self.means)

    @property
    def gaps(self) -> Floats:
        """Δ = μ* − μ for each arm."""
        means: Floats = np.array(self.means)
        return max(self.means) - means

    @property
    def best(self) -> Bools:
        """Which arms are best. There may be several."""
        return np.asarray(self.gaps == 0)

    def regret(self, counts: NDArray[Any]) -> Floats:
        """Pseudo-regret Σ Δ·N: (..., arms) -> (...)."""
        # Row order fixes the order of the additions, so one run and a table agree to the bit.
        return np.asarray(np.multiply(counts, self.gaps, order="C").sum(axis=-1))


def empirical_means(counts: ArrayLike, sums: ArrayLike) -> Floats:
    """μ̂ = S / N, and 0 for an arm that has not been tried."""
    n, s = np.broadcast_arrays(np.asarray(counts, float), np.asarray(sums, float))
    return np.asarray(np.divide(s, n, out=np.zeros(n.shape), where=n > 0))
