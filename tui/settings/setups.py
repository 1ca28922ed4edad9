"""The one frozen description of what is shown. `fields.edit` is the checked way to change it."""

from dataclasses import dataclass, field
from functools import cached_property

import bandits
from bandits import PRESETS, Policy, streams
from bandits.experiments.hoeffding import TailSpec
from bandits.experiments.regret import RegretSpec
from bandits.problems.problem import Problem
from tui.settings.policies import varied

SWEPT_VALUES: dict[str, tuple[float, ...]] = {
    "c": (0.05, 0.1, 0.25, 0.5, 1, 2, 4),
    "epsilon": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3),
    "d": (0.03, 0.1, 0.2, 0.3, 0.5, 1),
    "m": (3, 10, 30, 100, 300, 1000, 3000),
    "initial": (0.25, 0.5, 0.75, 1, 2, 4),
    "pseudo_count": (1, 3, 10, 30, 100, 300),
}

HandPulls = tuple[tuple[int, int], ...]
"""The number of each pull made by hand, in order, with its arm."""


@dataclass(frozen=True)
class Bandit:
    """The arms, and the luck."""

    means: tuple[float, ...] = PRESETS["easy"]
    names: tuple[str, ...] = ()
    shuffle: bool = False
    seed: int = 4

    @cached_property
    def _order(self) -> list[int]:
        arms = len(self.means)
        return streams.arm_order(self.seed, arms) if self.shuffle else list(range(arms))

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.means[arm] for arm in self._order)

    @property
    def preset(self) -> str | None:
        return next((name for name, means in PRESETS.items() if means == self.means), None)

    def name(self, arm: int) -> str:
        return self.names[self._order[arm]] if self.names else str(arm)


@dataclass(frozen=True)
class Live(Bandit):
    policy: Policy = field(default_factory=bandits.ucb1)
    run: int = 0
    at: int = 0
    by_hand: HandPulls = ()
    compare: Policy | None = None
    compare_by_hand: HandPulls = ()
    predict: bool = False


@dataclass(frozen=True)
class Study(Bandit):
    """Many runs of several policies."""

    policies: tuple[Policy, ...] = ()
    horizon: int = 100_000
    runs: int = 200

    @cached_property
    def specs(self) -> tuple[RegretSpec, ...]:
        sizes = self.problem, self.horizon, self.runs, self.seed
        return tuple(RegretSpec(policy, *sizes) for policy in self._rows())

    def _rows(self) -> tuple[Policy, ...]:
        return self.policies


@dataclass(frozen=True)
class Sweep(Study):
    """One policy, the only one in `policies`, at several values of one parameter."""

    param: str = "c"
    values: tuple[float, ...] = SWEPT_VALUES["c"]

    def _rows(self) -> tuple[Policy, ...]:
        return tuple(varied(self.policies[0], self.param, value) for value in self.values)


@dataclass(frozen=True)
class Hoeffding:
    mu: tuple[float, ...] = (0.5, 0.1)
    n: tuple[int, ...] = (10, 100, 1000)
    u: tuple[float, ...] = (0.05, 0.1)
    trials: int = 200_000
    delta: float = 0.05
    seed: int = 4

    @cached_property
    def specs(self) -> tuple[TailSpec, ...]:
        rows = ((mu, n, u) for mu in self.mu for n in self.n for u in self.u)
        return tuple(TailSpec(*row, self.trials, self.seed) for row in rows)


Setup = Live | Hoeffding | Study

_BOTH_UCB1 = bandits.ucb1(2), bandits.ucb1(0.5)
_GREEDY = (
    bandits.epsilon_greedy(0.01),
    bandits.decaying_epsilon_greedy(1, 0.3),
    bandits.optimistic_greedy(1, 10),
)
DEFAULTS: dict[str, Setup] = {
    "live": Live(),
    "hoeffding": Hoeffding(),
    "policies": Study(policies=_GREEDY + _BOTH_UCB1),
    "pulls": Study(policies=_BOTH_UCB1),
    "sweep": Sweep(policies=(bandits.ucb1(),)),
}


@dataclass(frozen=True)
class Settings:
    setups: dict[str, Setup] = field(default_factory=DEFAULTS.copy)
    tab: str = "live"
    hide_truth: bool = False
    lang: str = "en"
    theme: str = "dark"
    ascii: bool = False
