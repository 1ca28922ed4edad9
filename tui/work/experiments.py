"""The kinds of experiment, and how each is run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bandits.experiments import hoeffding as tails
from bandits.experiments import regret
from bandits.experiments.progress import Progress

Spec = regret.RegretSpec | tails.TailSpec
Results = Mapping[Any, Any]
"""A curve for each `RegretSpec`, and a tail for each `TailSpec`."""


def measure(specs: Sequence[Any]) -> Iterator[Progress[Any, Any]]:
    """Run specs of one kind and size together."""
    return tails.measure(specs) if isinstance(specs[0], tails.TailSpec) else regret.measure(specs)
