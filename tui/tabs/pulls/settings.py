"""The settings of the Pulls tab."""

from dataclasses import dataclass

from tui.settings.study import Study


@dataclass(frozen=True)
class Pulls(Study):
    @property
    def worse_arms(self) -> int:
        """The rows of the table. An arm is worse only if the means are the same throughout."""
        return int((~self.problem.best).sum()) if self.problem.fixed else 0
