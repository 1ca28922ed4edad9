"""How often a sample mean strays: simulated, to stand beside the exact value and the bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bandits import theory
from bandits.experiments.progress import Progress, paced

_CHUNK = 100_000


@dataclass(frozen=True)
class TailSpec:
    mu: float
    n: int
    u: float
    trials: int
    seed: int


@dataclass(frozen=True)
class Tail:
    strayed: int
    trials: int
    """How many have been made so far."""
    exact: float


def sampler(spec: TailSpec) -> np.random.Generator:
    """Rows with the same μ and n see the same samples, whatever else is in the table."""
    return np.random.default_rng([spec.seed, spec.n, 3, *spec.mu.as_integer_ratio()])


def measure(specs: Sequence[TailSpec]) -> Iterator[Progress[TailSpec, Tail]]:
    return paced(_tails(specs))


def _tails(specs: Sequence[TailSpec]) -> Iterator[tuple[float, dict[TailSpec, Tail]]]:
    tails: dict[TailSpec, Tail] = {}
    total, made = sum(spec.trials for spec in specs), 0
    for spec in specs:
        rng, strays = sampler(spec), theory.deviates(spec.n, spec.mu, spec.u)
        tail = Tail(0, 0, theory.binomial_tail(spec.n, spec.mu, spec.u))
        yield made / total, tails
        while size := min(_CHUNK, spec.trials - tail.trials):
            strayed = int(strays[rng.binomial(spec.n, spec.mu, size)].sum())
            tail = tails[spec] = Tail(tail.strayed + strayed, tail.trials + size, tail.exact)
            made += size
            yield made / total, tails
