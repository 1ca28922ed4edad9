"""The Pulls tab. Its rows are arms, so ← and → choose the policy."""

import math
from collections.abc import Collection, Sequence
from functools import partial

from bandits import ucb1
from tui.language.i18n import tr
from tui.render import bars
from tui.render.axis import Axis
from tui.render.text import Line, Span, blank, colour, fit, say, scrolled, width_of, wrap
from tui.report.model import Section
from tui.settings.study import Study
from tui.tabs.pulls import report as pulls
from tui.tabs.shared.experiment_tab import Picture
from tui.tabs.shared.keys import Hint, Key
from tui.tabs.shared.study import Row
from tui.tabs.shared.study_tab import WATCHING, StudyTab
from tui.tabs.shared.tab import by_rows
from tui.work.experiments import Results


class PullsTab(StudyTab[Study]):
    name = "pulls"
    defaults = Study(policies=(ucb1(2), ucb1(0.5)))
    keys = (
        *WATCHING,
        Key("next_policy", "right", "→", lambda tab: tab.choose_policy(1)),
        Key("previous_policy", "left", "←", lambda tab: tab.choose_policy(-1)),
    )
    policy = 0

    @classmethod
    def report(cls, setup: Study, results: Results, hide_truth: bool) -> list[Section]:
        return [pulls.section(setup, results)]

    @classmethod
    def quotable(cls, setup: Study) -> Collection[str]:
        return by_rows(pulls.FIGURES, len(setup.specs) * int((~setup.problem.best).sum()))

    def hints(self) -> Sequence[Hint]:
        return [Hint("←/→", "policy", ("previous_policy", "next_policy")), *super().hints()[1:]]

    def choose_policy(self, direction: int) -> None:
        self.policy += direction

    def row_count(self) -> int:
        return max(1, int((~self.setup.problem.best).sum()))

    def chosen(self, rows: Sequence[Row]) -> int:
        return self.policy % max(1, len(rows))

    def section(self, results: Results) -> Section:
        return pulls.section(self.setup, results, self.chosen(self.rows(results)))

    def pictures(self, results: Results) -> Sequence[Picture]:
        return [partial(self._bars, self.rows(results))]

    def _bars(self, rows: Sequence[Row], width: int, height: int) -> list[Line]:
        arms, names, chosen = pulls.worse_arms(rows), pulls.labels(rows), self.chosen(rows)
        lines = wrap(tr("chart.pull_bars"), width, "title")
        room = max(1, height - len(lines) - 1)
        shown = range(len(rows)) if len(rows) * len(arms) <= room else [chosen]
        count = min(len(arms), room)
        depth = room // (count * len(shown))
        first = scrolled(0, self.row, count, len(arms))

        figures = [
            f for arm in arms for f in (arm.upper, arm.lower, *arm.pulls) if math.isfinite(f)
        ]
        axis = Axis.decades(1, max(figures))
        name_width = min(12, max(width_of([say(self.setup.name(arm.arm))]) for arm in arms)) + 1
        margin = name_width + min(24, max(width_of([say(name)]) for name in names)) + 3
        columns = max(4, width - margin)
        for arm in arms[first : first + count]:
            role = colour(arm.arm)
            bounds = [(arm.lower, "●"), (arm.upper, "┃")]
            marks = [(float(axis.share(bound)), Span(mark, "title")) for bound, mark in bounds]
            for index in shown:
                length = float(axis.share(arm.pulls[index]))
                bar = bars.marked(bars.stacked(length, 0, columns, role), *marks)
                name = fit([say(self.setup.name(arm.arm) * (index == shown[0]), role)], name_width)
                policy = (
                    say(f"> {names[index]}", "title")
                    if index == chosen
                    else say(f"  {names[index]}")
                )
                lines.append([*fit([*name, policy], margin - 1), blank(1), *bar])
                lines += [[blank(margin), *bar]] * (depth - 2) + [[]] * (depth > 1)
        return [*lines, [blank(margin), *axis.ruler(columns)]]
