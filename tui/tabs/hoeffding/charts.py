"""The pictures of Hoeffding's inequality, for one row of the table."""

import math
from functools import lru_cache

import numpy as np

from bandits import binomial_tail, hoeffding_bound, hoeffding_half_width, theory
from bandits.experiments.hoeffding import Tail, TailSpec, sampler
from tui.language.i18n import tr
from tui.language.numerals import probability, score
from tui.report.charts import Axis, Chart, Curves, Histogram, Intervals, Rule, Series
from tui.report.model import Telling
from tui.tabs.hoeffding.settings import Hoeffding

_INTERVALS, _SMALLEST_SHOWN = 200, 1e-12


def charts(setup: Hoeffding, spec: TailSpec, tail: Tail) -> list[Chart]:
    return [
        _sample_means(spec, tail),
        _tails(spec, max(10, *setup.n)),
        _intervals(spec, setup.delta),
        _half_width(setup, spec),
    ]


def _words(spec: TailSpec) -> dict[str, str]:
    return {
        "mu": f"{spec.mu:g}",
        "n": f"{spec.n:,}",
        "u": f"{spec.u:g}",
        "law": tr("rewards_of.bernoulli"),
    }


def _sample_means(spec: TailSpec, tail: Tail) -> Histogram:
    n, mu = spec.n, spec.mu
    reach = max(1.5 * spec.u, 4 * math.sqrt(mu * (1 - mu) / n), 1 / n)
    first, last = max(0, math.floor(n * (mu - reach))), min(n, math.ceil(n * (mu + reach)))
    beyond = tr("picture.beyond", u=f"{spec.u:g}")
    return Histogram(
        "sample_means",
        tr("picture.sample_means", **_words(spec)),
        Axis("μ̂"),
        y=Axis(tr("scale.chance"), low=0),
        edges=(np.arange(first, last + 2) - 0.5) / n,
        heights=theory.binomial_pmf(n, mu)[first : last + 1],
        tail=theory.deviates(n, mu, spec.u)[first : last + 1].tolist(),
        tail_name=Telling(f"{beyond}: {probability(tail.exact)}", "exact", instead=beyond),
    )


@lru_cache(maxsize=32)
def _exact_by_n(mu: float, u: float, largest: int) -> tuple[list[int], list[float]]:
    # Beyond this n the bound, and so both curves, are off the bottom of the plot.
    last = min(largest, max(10, math.ceil(15 / max(u * u, 1e-12))))
    sizes = np.unique(np.linspace(1, last, 20).round().astype(int)).tolist()
    return sizes, [binomial_tail(n, mu, u) for n in sizes]


def _tails(spec: TailSpec, largest: int) -> Curves:
    sizes, exact = _exact_by_n(spec.mu, spec.u, largest)
    bound = [hoeffding_bound(n, spec.u) for n in sizes]
    return Curves(
        "tails",
        tr("picture.tails", **_words(spec)),
        Axis("n", whole=True, low=0),
        y=Axis(tr("scale.chance"), log=True, low=max(_SMALLEST_SHOWN, min(0.1, *exact))),
        series=[
            Series(tr("column.exact"), sizes, exact, 0, last="", tells=("exact",)),
            Series(tr("picture.hoeffding"), sizes, bound, 1, last="", tells=("bound",)),
        ],
    )


def _intervals(spec: TailSpec, delta: float) -> Intervals:
    means = sampler(spec).binomial(spec.n, spec.mu, _INTERVALS) / spec.n
    half = hoeffding_half_width(spec.n, delta)
    missed = int((abs(means - spec.mu) > half).sum())
    counts = {"missed": missed, "total": len(means), "half": score(half), "delta": f"{delta:g}"}
    return Intervals(
        "intervals",
        tr("picture.intervals", **counts, **_words(spec)),
        Axis("μ̂"),
        lows=means - half,
        highs=means + half,
        truth=Rule(spec.mu, f"μ = {spec.mu:g}"),
        tells=("half_width",),
    )


def _half_width(setup: Hoeffding, spec: TailSpec) -> Curves:
    """It runs from a quarter of the row's n to four times it, so the width halves twice."""
    sizes = np.unique(np.geomspace(max(1, spec.n // 4), 4 * spec.n, 100).round().astype(int))
    widths = [hoeffding_half_width(n, setup.delta) for n in sizes.tolist()]
    here = f"n = {spec.n:,}: ±{score(hoeffding_half_width(spec.n, setup.delta))}"
    return Curves(
        "half_width",
        tr("picture.half_width", delta=f"{setup.delta:g}"),
        Axis("n", whole=True, low=0),
        y=Axis(tr("scale.half_width"), low=0),
        series=[Series(f"n = {4 * spec.n:,}", sizes, widths, 0, last=f"±{score(widths[-1])}")],
        rules=[Rule(spec.n, here)],
        note=tr("picture.quadrupled"),
        tells=("half_width",),
    )
