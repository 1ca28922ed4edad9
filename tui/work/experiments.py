"""The kinds of experiment, and how each is run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from bandits.experiments import hoeffding as tails
from bandits.experiments import regret
from bandits.experiments.progress import Progress

Spec = regret.RegretSpec | tails.TailSpec
Results = Mapping[Any, Any]
"""A curve for each `RegretSpec`, and a tail for each `TailSpec`."""


def batches(specs: Iterable[Spec]) -> list[list[Any]]:
    """Each spec once, with the others of its kind and size."""
    found: dict[object, list[Spec]] = defaultdict(list)
    for spec in dict.fromkeys(specs):
        if isinstance(spec, regret.RegretSpec):
            found[spec.horizon, spec.runs, spec.seed].append(spec)
        else:
            found["tails"].append(spec)
    return list(found.values())


def measure(batch: Sequence[Any]) -> Iterator[Progress[Any, Any]]:
    return tails.measure(batch) if isinstance(batch[0], tails.TailSpec) else regret.measure(batch)
