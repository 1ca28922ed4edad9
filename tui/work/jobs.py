"""The one worker thread. It runs what the tabs want, the visible tab's first.

Results are kept by spec, so tabs share them, and no tab can show another setting's figures.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bandits.experiments.regret import RegretSpec
from bandits.policies.contract import is_built_in
from tui.work.experiments import Results, Spec, measure

NEWS_INTERVAL = 0.1
KEPT_UNWANTED = 100


@dataclass(frozen=True)
class Status:
    results: Results
    done: bool
    share: float
    seconds_left: float
    errors: Sequence[Exception]


@dataclass(frozen=True)
class _Entry:
    """What is known of one spec. The worker replaces entries whole, so reading needs no lock."""

    result: Any = None
    share: float = 0.0
    seconds_left: float = 0.0
    error: Exception | None = None


class _Job:
    def __init__(self, specs: Sequence[Spec]) -> None:
        self.specs, self.share = specs, 0.0
        self._progress = measure(specs)
        self._recent = deque([(0.0, 0.0)], maxlen=40)  # Seconds of work, and the share by then.

    def step(self) -> dict[Spec, _Entry]:
        began = time.perf_counter()
        try:
            progress = next(self._progress)
        except Exception as error:  # It shows in the tab, and the app lives on.
            self.share = 1.0
            return dict.fromkeys(self.specs, _Entry(share=1.0, error=error))
        self.share, worked = progress.share, self._recent[-1][0] + time.perf_counter() - began
        self._recent.append((worked, self.share))
        seconds, share = worked - self._recent[0][0], self.share - self._recent[0][1]
        # Runs speed up as they go, so this errs high. Before any result the pace is only seeding.
        pace_known = worked > 1 and share > 0 and progress.results
        left = (1 - self.share) * seconds / share if pace_known else 0.0
        return {spec: _Entry(progress.results.get(spec), self.share, left) for spec in self.specs}


class Jobs:
    def __init__(self) -> None:
        self._wanted: Sequence[Sequence[Spec]] = ()
        self._entries: dict[Spec, _Entry] = {}
        self._jobs: list[_Job] = []
        self._wake, self._stopping = threading.Event(), False

    def want(self, groups: Sequence[Sequence[Spec]]) -> None:
        """All that should be computed, the most urgent group first. Other work is cancelled."""
        if groups != self._wanted:
            self._wanted = groups
            self._wake.set()

    def status(self, specs: Sequence[Spec]) -> Status:
        entries = {spec: self._entries.get(spec, _Entry()) for spec in specs}
        share = min(entry.share for entry in entries.values())
        return Status(
            {spec: entry.result for spec, entry in entries.items() if entry.result is not None},
            share == 1,
            share,
            sum({entry.seconds_left for entry in entries.values()}),
            [entry.error for entry in entries.values() if entry.error],
        )

    def start(self, tell: Callable[[], object]) -> None:
        """`tell` is called from the worker, at most ten times a second, when there is news."""
        threading.Thread(target=self._work, args=(tell,), name="jobs", daemon=True).start()

    def stop(self) -> None:
        """The thread is not waited for: even a policy that never returns cannot delay quitting."""
        self._stopping = True
        self._wake.set()

    def _work(self, tell: Callable[[], object]) -> None:
        told = 0.0
        while not self._stopping:
            self._wake.clear()
            worked = self.step()
            due = told + NEWS_INTERVAL - time.perf_counter()
            if not worked and due > 0:
                self._wake.wait(due)
            elif due <= 0 and not self._stopping:
                tell()
                told = time.perf_counter()
                if not worked:
                    self._wake.wait()

    def step(self) -> bool:
        """Do about 50 ms of the most urgent work. Returns False if there was none."""
        groups = self._wanted
        self._forget({spec for group in groups for spec in group})
        for group in groups:
            if waiting := [spec for spec in group if self._entries.get(spec, _Entry()).share < 1]:
                self._enlist(waiting)
                serving = [job for job in self._jobs if not set(waiting).isdisjoint(job.specs)]
                self._entries.update(min(serving, key=lambda job: job.share).step())
                return True
        return False

    def _enlist(self, specs: Sequence[Spec]) -> None:
        """A student's policy gets a job of its own, so that it fails alone."""
        fresh = [spec for spec in specs if not any(spec in job.specs for job in self._jobs)]
        own = [s for s in fresh if isinstance(s, RegretSpec) and not is_built_in(s.policy)]
        batches: list[Sequence[Spec]] = [[s for s in fresh if s not in own], *([s] for s in own)]
        self._jobs += [_Job(batch) for batch in batches if batch]

    def _forget(self, wanted: set[Spec]) -> None:
        self._jobs = [job for job in self._jobs if job.share < 1 and wanted.issuperset(job.specs)]
        unwanted = [spec for spec in self._entries if spec not in wanted]
        for age, spec in enumerate(reversed(unwanted)):
            if age >= KEPT_UNWANTED or self._entries[spec].share < 1:
                del self._entries[spec]
