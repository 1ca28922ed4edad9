"""How often a sample mean strays: simulated, to stand beside the exact value and the bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bandits import limits
from bandits.arrays import Floats
from bandits.experiments.progress import Progress, paced
from bandits.problems.laws import BERNOULLI, Family

SAMPLE = 2000
_DRAWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class TailSpec:
    mu: float
    n: int
    u: float
    trials: int
    seed: int
    law: Family = BERNOULLI


@dataclass(frozen=True)
class Tail:
    strayed: int
    trials: int
    """How many have been made so far."""
    exact: float | None
    """None if the law has no formula for it."""
    sample: Floats = field(compare=False)
    """The means of the first trials, `SAMPLE` of them at most."""


def sampler(spec: TailSpec) -> np.random.Generator:
    """Rows with the same μ and n see the same samples, whatever else is in the table."""
    return np.random.default_rng([spec.seed, spec.n, 3, *abs(spec.mu).as_integer_ratio()])


def most_trials(law: Family, n: int) -> int:
    if law.draws_every_reward:
        return min(limits.MAX_TRIALS, limits.MAX_TAIL_DRAWS // n)
    return limits.MAX_TRIALS


def check_tail(spec: TailSpec) -> None:
    """Raise `ValueError` at once if a row would take too many draws."""
    if limits.whole("trials", spec.trials, 1, limits.MAX_TRIALS) > most_trials(spec.law, spec.n):
        raise limits.Refusal("tail_draws", draws=spec.n * spec.trials, limit=limits.MAX_TAIL_DRAWS)


def measure(specs: Sequence[TailSpec]) -> Iterator[Progress[TailSpec, Tail]]:
    return paced(_tails(specs))


def _tails(specs: Sequence[TailSpec]) -> Iterator[tuple[float, dict[TailSpec, Tail]]]:
    tails: dict[TailSpec, Tail] = {}
    total, made = sum(spec.trials for spec in specs), 0
    for spec in specs:
        check_tail(spec)
    for spec in specs:
        law, rng = spec.law, sampler(spec)
        tail = Tail(0, 0, law.exact_tail(spec.n, spec.mu, spec.u), np.empty(0))
        yield made / total, tails
        while size := min(_trials_at_once(spec), spec.trials - tail.trials):
            means = law.sample_means(rng, spec.mu, spec.n, size)
            strayed = tail.strayed + law.strays(means, spec.n, spec.mu, spec.u)
            sample = np.append(tail.sample, means[: SAMPLE - len(tail.sample)])
            tail = tails[spec] = Tail(strayed, tail.trials + size, tail.exact, sample)
            made += size
            yield made / total, tails


def _trials_at_once(spec: TailSpec) -> int:
    """How many trials to make between two chances to yield."""
    return max(1, _DRAWS_AT_ONCE // spec.n) if spec.law.draws_every_reward else _DRAWS_AT_ONCE
