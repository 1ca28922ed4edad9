"""Experiments run to the end without a screen, in this process or in several."""

import contextlib
import multiprocessing
import signal
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from bandits.experiments import regret
from bandits.experiments.regret import Checkpoint, Curve, RegretSpec
from bandits.problems.problem import Problem
from tui.language.i18n import tr
from tui.language.plain import displayed
from tui.settings import plugin, policies
from tui.work.experiments import Results, Spec, measure

_Task = tuple[list[tuple[str, Problem]], tuple[int, int, int], range]


def compute(specs: Iterable[Spec], jobs: int) -> Results:
    """The figures are the same for any number of `jobs`, since each run has its own stream."""
    batches: dict[tuple[int, int, int] | None, list[Any]] = defaultdict(list)
    for spec in dict.fromkeys(specs):
        sizes = (spec.horizon, spec.runs, spec.seed) if isinstance(spec, RegretSpec) else None
        batches[sizes].append(spec)
    results: dict[Any, Any] = {}
    try:
        for index, (sizes, batch) in enumerate(batches.items()):
            if sizes and jobs > 1:
                work = _in_processes(batch, jobs)
            else:
                work = ((step.share, step.results) for step in measure(batch))
            for share, found in work:
                _show(tr("cli.progress", share=f"{(index + share) / len(batches):.0%}"))
                results |= found
    finally:
        _show("")
    return results


def _show(progress: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{displayed(progress):<30}\r", end="", file=sys.stderr, flush=True)


def _in_processes(specs: Sequence[RegretSpec], jobs: int) -> Iterator[tuple[float, Results]]:
    runs = specs[0].runs
    jobs = min(jobs, runs)
    # Policies travel as text: a class from a student's file cannot be pickled.
    cases = [(policies.flag_of(s.policy), s.problem) for s in specs]
    sizes = specs[0].horizon, runs, specs[0].seed
    edges = [runs * job // jobs for job in range(jobs + 1)]
    tasks = [(cases, sizes, range(*span)) for span in pairwise(edges)]
    context = multiprocessing.get_context("spawn")
    shares = context.RawArray("d", jobs)
    with context.Pool(jobs, _enlist, (shares,)) as pool:
        pending = pool.starmap_async(_work, enumerate(tasks), chunksize=1)
        while not pending.ready():
            yield sum(shares) / jobs, {}
            pending.wait(0.1)
        by_spec = zip(*pending.get(), strict=True)
    joined = [tuple(map(Checkpoint.join, zip(*parts, strict=True))) for parts in by_spec]
    yield 1.0, dict(zip(specs, joined, strict=True))


_shares: Any = None


def _enlist(shares: Any) -> None:
    global _shares
    _shares = shares
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's business.


def _work(job: int, task: _Task) -> list[Curve]:
    cases, sizes, runs = task
    parent = multiprocessing.parent_process()
    with contextlib.redirect_stdout(sys.stderr):
        specs = [
            RegretSpec(policies.parse(plugin.load(flag))[0], problem, *sizes)
            for flag, problem in cases
        ]
        for progress in regret.measure(specs, runs):
            _shares[job] = progress.share
            if parent and not parent.is_alive():
                sys.exit(1)
    return [progress.results[spec] for spec in specs]
