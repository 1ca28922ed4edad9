"""Experiments run to the end without a screen, in this process or in several."""

import contextlib
import sys
from collections.abc import Iterable
from typing import Any

from bandits.experiments.regret import RegretSpec, check_job
from tui.language.i18n import tr
from tui.language.plain import displayed
from tui.work.experiments import Results, Spec, batches, measure


def compute(specs: Iterable[Spec], jobs: int) -> Results:
    """The numbers are the same for any number of `jobs`, since each run has its own stream."""
    work = batches(specs)
    check_job([spec for batch in work for spec in batch if isinstance(spec, RegretSpec)])
    results: dict[Any, Any] = {}
    with contextlib.ExitStack() as stack:
        stack.callback(_show, "")
        measure_regret = measure
        if jobs > 1:
            from tui.work.processes import Processes  # Late: the app has no use for it.

            measure_regret = stack.enter_context(Processes(jobs)).measure
        shown = ""
        for index, batch in enumerate(work):
            run = measure_regret if isinstance(batch[0], RegretSpec) else measure
            for progress in run(batch):
                share = f"{(index + progress.share) / len(work):.0%}"
                if share != shown:
                    _show(tr("cli.progress", share=share))
                    shown = share
                results |= progress.results
    return results


def _show(progress: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{displayed(progress):<30}\r", end="", file=sys.stderr, flush=True)
