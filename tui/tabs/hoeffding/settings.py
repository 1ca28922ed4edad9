"""The settings of the Hoeffding tab: one row for each μ, n and u."""

from dataclasses import dataclass
from functools import cached_property

from bandits import limits
from bandits.experiments.hoeffding import TailSpec
from tui.settings.bandit import ANYWHERE, SEED
from tui.settings.readers import LONGEST_LIST, list_of, share, whole
from tui.settings.setting import Setting, setting
from tui.settings.setup import Setup


@dataclass(frozen=True)
class Hoeffding(Setup):
    mu: tuple[float, ...] = setting((0.5, 0.1), Setting(list_of(share("mu"))))
    n: tuple[int, ...] = setting(
        (10, 100, 1000), Setting(list_of(whole("n", 1, limits.MAX_SAMPLE)))
    )
    u: tuple[float, ...] = setting((0.05, 0.1), Setting(list_of(share("u"))))
    trials: int = setting(200_000, Setting(whole("trials", 1, limits.MAX_TRIALS), places=ANYWHERE))
    delta: float = setting(0.05, Setting(share("delta", limits.MIN_POSITIVE)))
    seed: int = setting(4, SEED)

    @cached_property
    def specs(self) -> tuple[TailSpec, ...]:
        rows = ((mu, n, u) for mu in self.mu for n in self.n for u in self.u)
        return tuple(TailSpec(*row, self.trials, self.seed) for row in rows)

    def check(self) -> None:
        limits.whole("rows", len(self.mu) * len(self.n) * len(self.u), 1, LONGEST_LIST)
