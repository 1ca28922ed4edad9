"""The settings of the Pulls tab."""

from dataclasses import dataclass

from tui.settings.study import Study


@dataclass(frozen=True)
class Pulls(Study):
    @property
    def worse_arms(self) -> int:
        """The rows of the table."""
        return int((~self.problem.best).sum())
