"""What the comparison, the pulls and the sweep share: rows of many runs, and careful claims."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bandits.experiments.regret import Checkpoint, Curve, RegretSpec, standard_error
from tui.language import numerals
from tui.language.i18n import tr
from tui.language.numerals import amount
from tui.report.model import Record
from tui.settings.study import Study
from tui.tabs.shared.facts import problem_facts

FIGURES = ("mean", "se", "median", "p99", "worst", "worst_run", "wrong")
FEWEST_RUNS = 10
STANDARD_ERRORS = 2.3
"""Student's t at 95% for the fewest runs that are compared, so a little strict for more."""


@dataclass(frozen=True)
class Row:
    spec: RegretSpec
    curve: Curve

    @property
    def last(self) -> Checkpoint:
        return self.curve[-1]


def rows(setup: Study, curves: Mapping[RegretSpec, Curve]) -> list[Row]:
    """The rows that have figures, all cut to the t that the slowest has reached."""
    known = [spec for spec in setup.specs if spec in curves]
    reached = min((len(curves[spec]) for spec in known), default=0)
    return [Row(spec, curves[spec][:reached]) for spec in known]


def facts(setup: Study) -> list[str]:
    name, *means = problem_facts(setup)
    runs = tr("fact.runs", runs=f"{setup.runs:,}")
    return [name, f"T = {setup.horizon:,}", runs, tr("fact.seed", seed=setup.seed), *means]


def problem_id(setup: Study) -> str:
    return setup.preset or "custom"


def summary(point: Checkpoint) -> Record:
    return {
        "mean": point.mean,
        "se": point.se,
        "median": point.percentile(50),
        "p99": point.percentile(99),
        "worst": point.percentile(100),
        "worst_run": point.worst_run,
        "wrong": point.wrong / point.runs,
        "median_run": point.median_run,
    }


def cells(found: Sequence[Row]) -> dict[str, list[str]]:
    """Each row's final figures as text, by the ids in `FIGURES`."""
    points = [row.last for row in found]
    return {
        "mean": [amount(point.mean) for point in points],
        "se": [amount(point.se) for point in points],
        "median": [amount(point.percentile(50)) for point in points],
        "p99": [amount(point.percentile(99)) for point in points],
        "worst": [numerals.regret(point.percentile(100)) for point in points],
        "worst_run": [str(point.worst_run) for point in points],
        "wrong": [f"{point.wrong}/{point.runs}" for point in points],
    }


def mean_and_error(point: Checkpoint) -> str:
    return amount(point.mean) + ("" if point.se is None else f" ± {amount(point.se, 10)}")


def clearly_below(low: Checkpoint, high: Checkpoint) -> bool:
    """Whether two mean regrets differ by more than chance, whether or not runs are paired."""
    unpaired = math.hypot(low.se or 0, high.se or 0)
    paired = standard_error(high.regret - low.regret) or 0
    return high.mean - low.mean > STANDARD_ERRORS * max(paired, unpaired) + 1e-9


def observations(found: Sequence[Row], labels: Sequence[str]) -> list[str]:
    points = [row.last for row in found]
    if not points:
        return []
    if found[0].spec.problem.best.all():
        return [tr("study.all_best")]
    return [_ranking(points, labels), _wrong(points, labels)]


def _ranking(points: Sequence[Checkpoint], labels: Sequence[str]) -> str:
    best, *rest = sorted(range(len(points)), key=lambda row: points[row].mean)
    values = {"best": labels[best], "mean": mean_and_error(points[best])}
    if not rest:
        return tr("study.alone", **values)
    if points[best].runs < FEWEST_RUNS:
        return tr("study.too_few", fewest=FEWEST_RUNS)
    close = [row for row in rest if not clearly_below(points[best], points[row])]
    if close:
        return tr("study.no_winner", other=labels[close[0]], **values)
    return tr("study.winner", **values)


def _wrong(points: Sequence[Checkpoint], labels: Sequence[str]) -> str:
    runs = points[0].runs
    failing = [row for row, point in enumerate(points) if point.wrong]
    if not failing:
        return tr("study.never_wrong", runs=runs, rate=numerals.percent(1 - 0.05 ** (1 / runs)))
    row = min(failing, key=lambda row: points[row].percentile(50))  # The most tempting one.
    median, wrong = amount(points[row].percentile(50)), points[row].wrong
    return tr("study.wrong", row=labels[row], median=median, wrong=wrong, runs=runs)
