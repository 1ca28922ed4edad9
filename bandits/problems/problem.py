"""A bandit problem: each arm's true mean, and the law by which it pays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandits import limits
from bandits.arrays import Bools, Floats
from bandits.problems.data import Data, Log, Table
from bandits.problems.laws import BERNOULLI, Law
from bandits.problems.tally import gaps_of, over_arms

Ties = Literal["lowest", "random"]
Switch = tuple[int, tuple[float, ...]]


@dataclass(frozen=True, init=False)
class Problem:
    """From 1 to 200 arms. Plain means are the Bernoulli problem."""

    means: tuple[float, ...]
    law: Law
    spread: float
    """Each run draws its own means, from N(`means`, spread²)."""
    drift: float
    """After each pull, every mean moves by N(0, drift²)."""
    switches: tuple[Switch, ...]
    """Each (t, means) puts those in the place of `means` from pull t on."""
    ties: Ties = field(compare=False)
    """The rule for a run that names none."""

    def __init__(
        self,
        means: Iterable[float],
        law: Law = BERNOULLI,
        spread: float = 0.0,
        drift: float = 0.0,
        switches: Iterable[tuple[int, Iterable[float]]] = (),
        ties: Ties = "lowest",
    ) -> None:
        if not isinstance(law, Law):
            raise TypeError(f"law must be a law, such as Gaussian(sigma=1), not {law!r}")
        checked = limits.means(means, *mean_range(law))
        fields = {
            "means": checked,
            "law": law,
            "spread": limits.real("spread", spread, 0, limits.MAX_MEAN),
            "drift": limits.real("drift", drift, 0, limits.MAX_MEAN),
            "switches": _checked_switches(switches, law, len(checked)),
            "ties": _checked_ties(ties),
        }
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        if isinstance(law, Data) and (checked != law.means or not self.fixed):
            raise limits.Refusal("fixed_data")

    @classmethod
    def from_table(cls, rows: ArrayLike) -> "Problem":
        """From rows × arms: what each arm would have paid at each pull."""
        table = Table(rows)
        return cls(table.means, table)

    @classmethod
    def from_log(cls, by_arm: Iterable[ArrayLike]) -> "Problem":
        """From the rewards that each arm was seen to pay."""
        log = Log(by_arm)
        return cls(log.means, log)

    @property
    def arms(self) -> int:
        return len(self.means)

    @property
    def drawn(self) -> bool:
        return self.spread > 0

    @property
    def moving(self) -> bool:
        return self.drift > 0 or bool(self.switches)

    @property
    def fixed(self) -> bool:
        """Whether `means` holds in every run at every pull, as the next three assume."""
        return not self.drawn and not self.moving

    @property
    def gaps(self) -> Floats:
        """Δ = μ* − μ for each arm."""
        return gaps_of(np.array(self.means))

    @property
    def best(self) -> Bools:
        """Which arms are best. There may be several."""
        return np.asarray(self.gaps == 0)

    def regret(self, counts: NDArray[Any]) -> Floats:
        """Pseudo-regret Σ Δ·N: (..., arms) -> (...)."""
        return over_arms(counts * self.gaps)

    @property
    def length(self) -> int | None:
        """The most pulls that a run can make, if the problem ends."""
        return len(self.law.rewards) if isinstance(self.law, Table) else None

    def check_horizon(self, horizon: int) -> None:
        if self.length is not None and horizon > self.length:
            raise limits.Refusal("rows", rows=self.length, horizon=horizon)

    def tie_rule(self, ties: str | None) -> Ties:
        """The rule asked for, or else this problem's own."""
        return self.ties if ties is None else _checked_ties(ties)

    def with_gap(self, gap: float) -> "Problem":
        """The first best arm as it is, and every other arm `gap` below it."""
        if not self.fixed or self.law.is_data or self.arms < 2:
            raise limits.Refusal("no_gap")
        top = max(self.means)
        gap = limits.real("gap", gap, 0, top - mean_range(self.law)[0])
        means = [float(f"{top - gap:.15g}") if gap else top] * self.arms  # 0.7 − 0.1 is 0.6.
        means[self.means.index(top)] = top
        return replace(self, means=tuple(means))

    def with_arms(self, arms: int) -> "Problem":
        """One best arm, and the others from the second best down, repeated to make up `arms`."""
        if self.switches or self.law.is_data:
            raise limits.Refusal("no_arms")
        arms = limits.whole("arms", arms, 1, limits.MAX_ARMS)
        if arms == self.arms:
            return self
        top, *worse = sorted(self.means, reverse=True)
        means = sorted([top, *islice(cycle(worse or [top]), arms - 1)])
        if self.means[0] == top:  # The best arm keeps its end of the row, which ties can favour.
            means.reverse()
        return replace(self, means=tuple(means))

    def reordered(self, order: Sequence[int]) -> "Problem":
        """The same problem, with arm `order[a]` as arm `a`."""
        if isinstance(self.law, Data):
            law = self.law.reordered(order)
            return replace(self, means=law.means, law=law)
        switches = tuple((t, tuple(means[arm] for arm in order)) for t, means in self.switches)
        return replace(self, means=tuple(self.means[arm] for arm in order), switches=switches)


def as_problem(means: Problem | Iterable[float]) -> Problem:
    return means if isinstance(means, Problem) else Problem(means)


def mean_range(law: Law) -> tuple[float, float]:
    return (0, 1) if law.unit else (-limits.MAX_MEAN, limits.MAX_MEAN)


def _checked_ties(ties: str) -> Ties:
    if ties == "lowest":
        return "lowest"
    if ties == "random":
        return "random"
    raise limits.Refusal("ties", given=ties)


def _checked_switches(
    switches: Iterable[tuple[int, Iterable[float]]], law: Law, arms: int
) -> tuple[Switch, ...]:
    checked: list[Switch] = []
    for when, given in limits.listed(switches):
        t = limits.whole("switch", when, 2, limits.MAX_HORIZON)
        means = limits.means(given, *mean_range(law))
        if len(means) != arms:
            raise limits.Refusal("switch_arms", t=t, given=len(means), arms=arms)
        if checked and t <= checked[-1][0]:
            raise limits.Refusal("switch_order", t=t)
        checked.append((t, means))
    return tuple(checked)
