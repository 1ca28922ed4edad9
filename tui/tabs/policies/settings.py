"""The settings of the comparison."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bandits import decaying_epsilon_greedy, epsilon_greedy, optimistic_greedy, ucb1
from tui.settings.setup import Opened
from tui.settings.study import Study

LECTURE_POLICIES = (
    epsilon_greedy(0.01),
    decaying_epsilon_greedy(1, 0.3),
    optimistic_greedy(1, 10),
    ucb1(2),
    ucb1(0.5),
)


@dataclass(frozen=True)
class Comparison(Study):
    def rows_from(self, chosen: list[str], flags: Mapping[str, Any], opened: Opened) -> list[str]:
        """One policy that was given for another tab joins the rows here."""
        if opened is Opened.NO and len(chosen) == 1:
            return [self.texts()["policy"], *chosen]
        return chosen
