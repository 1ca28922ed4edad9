"""Looking ahead in a run. Each search yields its progress, and returns where to go and why."""

from collections.abc import Generator

from bandits.run import events
from bandits.run import parting as differences
from tui.language.i18n import tr
from tui.report.veil import CHOICE, TRUTH, Veil
from tui.tabs.live.runs import LiveRuns
from tui.tabs.shared.facts import arm_name

Search = Generator[float, None, tuple[int, str]]


def _horizon(runs: LiveRuns) -> int:
    return min(max(10 * runs.main.t, 100_000), runs.main.end)


def event(runs: LiveRuns, veil: Veil) -> Search:
    run, until = runs.main, _horizon(runs)
    for found in events.search(run, until, bounds=not veil.hides(TRUTH)):
        if found:
            names_the_next_arm = found.kind == "return" and veil.hides(CHOICE)
            news = tr(f"event.{found.kind}", arm=arm_name(runs.start, found.arm))
            return found.t, "" if names_the_next_arm else news
        yield run.t / until
    return run.t, tr("event.none", until=f"{until:,}")


def can_look_for_parting(runs: LiveRuns) -> bool:
    """Not if the way back to it would undo pulls made by hand."""
    if not runs.pinned or runs.start.policy == runs.start.compare:
        return False
    return not (runs.parted() and (runs.main.by_hand or runs.pinned.by_hand))


def parting(runs: LiveRuns) -> Search:
    assert runs.pinned
    origin, until = runs.main.t, _horizon(runs)
    for pull in differences.search(runs.main, runs.pinned, until):
        if pull:
            return pull - 1, tr("event.parting")
        yield runs.main.t / until
    return origin, tr("event.together", until=f"{until:,}")
