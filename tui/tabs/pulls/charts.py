"""The pictures of the worse arms: their pulls, those against the gap, and what they cost."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tui.language.i18n import tr
from tui.language.numerals import amount
from tui.report.charts import Axis, Bar, Bars, Chart, Curves, Mark, Series
from tui.settings import policies
from tui.settings.study import Study
from tui.tabs.pulls.arms import WorseArm, labels
from tui.tabs.shared import study
from tui.tabs.shared.facts import arm_name
from tui.tabs.shared.study import Row

_BOUNDS = {"lower": "picture.lai_robbins", "upper": "picture.upper"}


def charts(
    setup: Study, rows: Sequence[Row], arms: Sequence[WorseArm], row: int | None, policy: int
) -> list[Chart]:
    words = {"context": study.context(setup), "t": f"{rows[0].last.t:,}"}
    note = tr("picture.lai_robbins_is") if arms[0].lower is not None else ""
    pull_bars, cost_bars = [], []
    for place, arm in enumerate(arms):
        for index, name in enumerate(labels(rows)):
            chosen = (place, index) == (row, policy)
            bar = Bar(name, 0, index, group=arm_name(setup, arm.arm), chosen=chosen, row=place)
            pulls, cost = arm.pulls[index], arm.gap * arm.pulls[index]
            pull_bars.append(replace(bar, value=pulls, text=amount(pulls), marks=_marks(arm)))
            cost_bars.append(replace(bar, value=cost, text=amount(cost)))
    pulls_axis = Axis(tr("scale.pulls"), log=True)
    return [
        Bars(
            "pulls",
            tr("picture.pulls", **words),
            Axis(tr("scale.pulls"), log=True, low=1),
            bars=pull_bars,
            note=note,
            tells=("pulls",),
        ),
        Curves(
            "against_gap",
            tr("picture.against_gap", **words),
            Axis(tr("scale.gap"), log=True, ticks=sorted({arm.gap for arm in arms})),
            y=pulls_axis,
            series=_against_gap(rows, arms, None if row is None else policy),
            note=note,
            tells=("gap",),
        ),
        Bars(
            "cost",
            tr("picture.cost", **words),
            Axis(tr("scale.regret"), low=0),
            bars=cost_bars,
            tells=("pulls", "share"),
        ),
    ]


def _marks(arm: WorseArm) -> list[Mark]:
    return [
        Mark(tr(name), bound, tells=(key,))
        for key, name in _BOUNDS.items()
        if (bound := getattr(arm, key)) is not None and math.isfinite(bound)
    ]


def _against_gap(rows: Sequence[Row], arms: Sequence[WorseArm], chosen: int | None) -> list[Series]:
    """The bounds are drawn as the policies are, since both are known only at the arms' gaps."""
    arms = sorted(arms, key=lambda arm: arm.gap)
    gaps = [arm.gap for arm in arms]
    series = [
        Series(
            policies.label(row.spec.policy),
            gaps,
            [arm.pulls[index] for arm in arms],
            index,
            chosen=index == chosen,
            points=True,
            last="",
            tells=("pulls",),
        )
        for index, row in enumerate(rows)
    ]
    for key, name in _BOUNDS.items():
        if getattr(arms[0], key) is not None:
            bounds = [getattr(arm, key) for arm in arms]
            bound = Series(tr(name), gaps, bounds, len(series), points=True, last="", tells=(key,))
            series.append(bound)
    return series
