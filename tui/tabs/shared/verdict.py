"""What may be said of rows of runs, and no more than their evidence allows."""

import math
from collections.abc import Sequence

from bandits.experiments.regret import Checkpoint, standard_error
from tui.language import numerals
from tui.language.i18n import tr
from tui.report.model import Telling
from tui.tabs.shared.study import Row, mean_and_error, runs_text

FEWEST_RUNS = 100
"""A greedy policy's mean is made by its few stuck runs, and a smaller sample often has none."""
STANDARD_ERRORS = 2.3
"""A little more than one pair needs at 95%, since the lowest row is picked out of several."""


def clearly_below(low: Checkpoint, high: Checkpoint) -> bool:
    """Whether two mean regrets differ by more than chance, whether or not runs are paired."""
    unpaired = math.hypot(low.se or 0, high.se or 0)
    paired = standard_error(high.regret - low.regret) or 0
    return high.mean - low.mean > STANDARD_ERRORS * max(paired, unpaired) + 1e-9


def ranking(rows: Sequence[Row], labels: Sequence[str]) -> str:
    """Which of some rows on one problem has the lowest mean regret, or why none is named."""
    if rows[0].spec.problem.best.all():
        return tr("study.all_best")
    best, *rest = sorted(range(len(rows)), key=lambda index: rows[index].last.mean)
    values = {"best": labels[best], "mean": mean_and_error(rows[best].last)}
    if not rest:
        return Telling(tr("study.alone", **values), "mean")
    if rows[best].last.runs < FEWEST_RUNS:
        return tr("study.too_few", fewest=FEWEST_RUNS)
    close = [index for index in rest if not clearly_below(rows[best].last, rows[index].last)]
    if close:
        return Telling(tr("study.no_winner", other=labels[close[0]], **values), "mean")
    return Telling(tr("study.winner", **values), "mean")


def wrong_runs(rows: Sequence[Row], labels: Sequence[str]) -> list[str]:
    """How often a worse arm had the most pulls, in the row that looks best by its median."""
    if all(row.spec.problem.best.all() for row in rows):
        return []
    points = [row.last for row in rows]
    runs = points[0].runs
    failing = [index for index, point in enumerate(points) if point.wrong]
    if not failing:
        rate = numerals.percent(1 - 0.05 ** (1 / runs))
        return [Telling(tr("study.never_wrong", runs=runs_text(runs), rate=rate), "wrong")]
    index = min(failing, key=lambda index: points[index].percentile(50))
    median, wrong = numerals.amount(points[index].percentile(50)), points[index].wrong
    text = tr("study.wrong", row=labels[index], median=median, wrong=wrong, runs=runs_text(runs))
    return [Telling(text, "wrong", "median")]
