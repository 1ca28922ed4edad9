"""A tab whose rows are many runs, any of which can be opened in Live."""

from collections.abc import Collection, Sequence
from typing import TypeVar

import numpy as np

from bandits import limits
from bandits.arrays import Floats
from bandits.experiments.regret import Checkpoint
from tui.language.i18n import tr
from tui.render.axis import Axis
from tui.render.text import Line, wrap
from tui.report.model import Section
from tui.settings.study import Study
from tui.tabs.shared import study
from tui.tabs.shared.experiment_tab import ExperimentTab
from tui.tabs.shared.keys import Hint, Key
from tui.tabs.shared.study import Row
from tui.tabs.shared.tab import View, by_rows
from tui.work.experiments import Results

AnyStudy = TypeVar("AnyStudy", bound=Study)


WATCHING = (
    Key("worst", "enter", "Enter", lambda tab: tab.watch("worst")),
    Key("median", "m", "m", lambda tab: tab.watch("median")),
)


class StudyTab(ExperimentTab[AnyStudy]):
    @classmethod
    def quotable(cls, setup: AnyStudy) -> Collection[str]:
        return by_rows(study.FIGURES, len(setup.specs))

    def hints(self) -> Sequence[Hint]:
        return [
            Hint("↑/↓", "row", ("up", "down")),
            Hint("Enter", "worst"),
            Hint("e", "edit"),
            Hint("h", "problem"),
            Hint("v", "picture"),
            Hint("m", "median"),
            Hint("d", "defaults"),
        ]

    def rows(self, results: Results) -> list[Row]:
        return study.rows(self.setup, results)

    def chosen(self, rows: Sequence[Row]) -> int:
        return min(self.row, len(rows) - 1)

    def reached(self, results: Results) -> str:
        rows = self.rows(results)
        return f"t = {rows[0].last.t if rows else 0:,}"

    def watch(self, which: str) -> None:
        """Open the chosen row's `worst` or `median` run in Live."""
        rows = self.rows(self.status().results)
        if not rows or self.desk.hide_truth:
            return
        row = rows[self.chosen(rows)]
        run = row.last.worst_run if which == "worst" else row.last.median_run
        at = min(row.last.t, limits.MAX_STEPS)
        self.desk.tell(tr(f"message.{which}", run=run, t=f"{at:,}"))
        self.desk.watch(self.setup, row.spec.policy, run, at)

    def sections(self, hide_truth: bool) -> list[Section]:
        return [] if hide_truth else super().sections(hide_truth)

    def draw(self, view: View) -> list[Line]:
        if view.hide_truth:
            self.row_at = {}
            return [[], *wrap(tr("table.hidden"), view.width, "dim")]
        return super().draw(view)


def regret_axis(rows: Sequence[Row]) -> Axis:
    """Logarithmic, and wide enough for every run of every row. A regret of 0 goes at the left."""
    high = max(row.last.percentile(100) for row in rows) or 1
    low = min(row.last.percentile(0) for row in rows)
    return Axis.decades(max(low, high / 1e5, 1e-9), high)


def histogram(point: Checkpoint, axis: Axis, columns: int) -> Floats:
    return np.bincount(axis.cell(point.regret, columns).astype(int), minlength=columns).astype(
        float
    )
