"""The four experiments by the name of their tab: how each is run, and how it is reported."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from bandits.experiments import hoeffding as tails
from bandits.experiments import regret
from bandits.experiments.progress import Progress
from tui.report.model import Section
from tui.tabs.hoeffding import report as hoeffding
from tui.tabs.policies import report as policies
from tui.tabs.pulls import report as pulls
from tui.tabs.sweep import report as sweep

Spec = regret.RegretSpec | tails.TailSpec
Results = Mapping[Any, Any]
"""A curve for each `RegretSpec`, and a tail for each `TailSpec`."""

SECTIONS: dict[str, Callable[[Any, Results], Section]] = {
    "hoeffding": hoeffding.section,
    "policies": policies.section,
    "pulls": pulls.section,
    "sweep": sweep.section,
}


def measure(specs: Sequence[Any]) -> Iterator[Progress[Any, Any]]:
    """Run specs of one kind and size together."""
    return tails.measure(specs) if isinstance(specs[0], tails.TailSpec) else regret.measure(specs)
