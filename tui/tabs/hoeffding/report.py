"""Hoeffding's inequality: the simulated, exact and bounding probability of straying."""

import math
from collections.abc import Mapping

from bandits import hoeffding_bound, hoeffding_half_width
from bandits.experiments.hoeffding import Tail, TailSpec
from tui.language.i18n import tr
from tui.language.numerals import MISSING, amount, probability, score
from tui.report.model import Column, Record, Section, Telling, by_row
from tui.tabs.hoeffding import charts
from tui.tabs.hoeffding.settings import Hoeffding

QUOTABLE = ("simulated", "exact", "bound", "half_width")
_TELLS = {"simulated": ("exact",), "strayed": ("simulated", "exact")}


def facts(setup: Hoeffding) -> list[str]:
    trials = tr("fact.trials" if setup.trials > 1 else "fact.one_trial", trials=f"{setup.trials:,}")
    return ["P(|μ̂ − μ| ≥ u) ≤ 2·exp(−2nu²)", trials, tr("fact.seed", seed=setup.seed)]


def section(setup: Hoeffding, tails: Mapping[TailSpec, Tail], row: int | None) -> Section:
    specs, found = setup.specs, [tails.get(spec) for spec in setup.specs]
    bounds = [hoeffding_bound(spec.n, spec.u) for spec in specs]
    widths = [hoeffding_half_width(spec.n, setup.delta) for spec in specs]
    cells = {
        "simulated": [_simulated(tail) for tail in found],
        "exact": [_exact(spec, tail) for spec, tail in zip(specs, found, strict=True)],
        "bound": [f"{b:.2f} >1" if b > 1 else _tiny_or(b) for b in bounds],
    }
    table = [
        Column("μ", [f"{spec.mu:g}" for spec in specs], id="mu"),
        Column("n", [f"{spec.n:,}" for spec in specs], id="n"),
        Column("u", [f"{spec.u:g}" for spec in specs], id="u"),
        *(
            Column(tr(f"column.{name}"), column, id=name, tells=_TELLS.get(name, ()))
            for name, column in cells.items()
        ),
    ]
    records: list[Record] = [
        {
            "mu": spec.mu,
            "n": spec.n,
            "u": spec.u,
            "simulated": tail.strayed / tail.trials,
            "exact": tail.exact,
            "bound": bound,
            "strayed": tail.strayed,
            "trials": tail.trials,
            "half_width": width,
        }
        for spec, tail, bound, width in zip(specs, found, bounds, widths, strict=True)
        if tail
    ]
    quoted = by_row(**cells, half_width=[score(width) for width in widths])
    notes = _observations(setup, tails, bounds) if all(found) else []
    pictured = specs[row or 0]
    return Section(
        "hoeffding",
        facts(setup),
        [table, half_widths(setup)],
        notes,
        records,
        quoted,
        charts=charts.charts(setup, pictured, tails[pictured]) if pictured in tails else [],
        record_tells=_TELLS,
    )


def half_widths(setup: Hoeffding) -> list[Column]:
    sizes = sorted({*setup.n, 10 * max(setup.n)})
    header = tr("column.half_width", level=f"{100 * (1 - setup.delta):.12g}")
    widths = [score(hoeffding_half_width(n, setup.delta)) for n in sizes]
    return [Column("n", [f"{n:,}" for n in sizes]), Column(header, widths, id="half_width")]


def bonus_steps(setup: Hoeffding, n: int, c: float, t: int) -> list[str]:
    """From δ to the interval's width, and from that to UCB1's bonus, in numbers."""
    width, bonus = hoeffding_half_width(n, setup.delta), math.sqrt(c * math.log(t) / n)
    return [
        tr("hoeffding.to_width", delta=f"{setup.delta:g}", n=n, width=score(width)),
        tr("hoeffding.to_bonus", c=f"{c:g}", power=f"{2 * c:g}", t=t, n=n, bonus=score(bonus)),
    ]


def _simulated(tail: Tail | None) -> str:
    if tail is None:
        return MISSING
    if not tail.strayed:
        return tr("word.none_of", trials=f"{tail.trials:,}")
    return probability(tail.strayed / tail.trials)


def _exact(spec: TailSpec, tail: Tail | None) -> str:
    if tail is None:
        return MISSING
    possible = 0 < spec.mu < 1 and spec.u <= max(spec.mu, 1 - spec.mu)
    return _tiny_or(tail.exact) if possible else probability(tail.exact)


def _tiny_or(value: float) -> str:
    """For a probability that is not 0, however small floats make it."""
    return probability(value) if value >= 1e-300 else "<1e-300"


def _rows(count: int) -> str:
    return tr("hoeffding.one_row") if count == 1 else tr("hoeffding.rows", rows=count)


def _observations(
    setup: Hoeffding, tails: Mapping[TailSpec, Tail], bounds: list[float]
) -> list[str]:
    exact = [tails[spec].exact for spec in setup.specs]
    holds = sum(p <= bound for p, bound in zip(exact, bounds, strict=True))
    notes: list[str] = [tr("hoeffding.holds", holds=holds, rows=len(bounds))]
    if vacuous := sum(bound > 1 for bound in bounds):
        notes.append(Telling(tr("hoeffding.vacuous", rows=_rows(vacuous)), "bound"))
    ratios = [b / p for p, b in zip(exact, bounds, strict=True) if p > 1e-300 and b <= 1]
    if ratios:
        notes.append(Telling(tr("hoeffding.slack", ratio=amount(min(ratios))), "exact", "bound"))
    return notes
