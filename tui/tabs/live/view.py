"""The Live tab's layout. The bars come first; words and charts share what is left."""

from typing import TYPE_CHECKING

from bandits import Decision, PolicyError, Run
from tui.language import numerals
from tui.language.errors import describe
from tui.language.i18n import sentences, tr
from tui.render.text import Line, say, scrolled, spread, tall, wrap
from tui.settings import policies
from tui.tabs.live import charts as live_charts
from tui.tabs.live import explain
from tui.tabs.live import report as trace
from tui.tabs.live.arms import Arms
from tui.tabs.live.runs import LiveRuns
from tui.tabs.live.settings import Live
from tui.tabs.shared.facts import arm_name, problem_facts
from tui.tabs.shared.tab import View

if TYPE_CHECKING:
    from tui.tabs.live.tab import LiveTab


def _fixed_lines(runs: LiveRuns) -> int:
    """The status and the axis, and for each run its rule and its header."""
    return 6 if runs.pinned else 4


def least_height(runs: LiveRuns) -> int:
    rows = runs.main.problem.arms * (2 if runs.pinned else 1)
    return _fixed_lines(runs) + min(rows, 12) + 2


def draw(tab: "LiveTab", view: View) -> list[Line]:
    setup, runs = tab.setup, tab.runs
    lines = [_status(tab, setup, view)]
    try:
        shown = [(run, run.decision()) for run in filter(None, (runs.main, runs.pinned))]
        arms = Arms(setup, shown, view, tab.veiled, tab.cursor)
    except PolicyError as error:
        return [*lines, [], *wrap(describe(error), view.width, "warn")]
    count, decision = setup.problem.arms, shown[0][1]

    spare = view.height - _fixed_lines(runs)
    rows = count if count * len(shown) < spare else max(1, (spare - 5) // len(shown))
    thickness = max(1, min(spare * 13 // 20, spare - 13) // (rows * len(shown)))
    spare -= rows * thickness * len(shown)
    gap: list[Line] = [[]] * (spare >= 12)
    spare -= 2 * len(gap)
    if tab.follows_cursor or not tab.veiled:
        keep = tab.cursor if tab.follows_cursor and tab.cursor is not None else decision.arm
        tab.first_row = scrolled(tab.first_row, keep, rows, count)
    first = min(tab.first_row, count - rows)

    tab.row_at = {}
    for index, (run, made) in enumerate(shown):
        lines += [_heading(run, made, view, index if runs.pinned else None), arms.header(index)]
        for arm in range(first, first + rows):
            tab.row_at |= dict.fromkeys(range(len(lines), len(lines) + thickness), arm)
            lines += arms.row(index, arm, thickness)
    lines += [arms.ruler(first, rows), *gap]

    room = min(spare, 4 if spare >= 9 and view.width < 110 else 3)
    lines += [*tall(_words(tab, setup, decision, view, room), room), *gap]
    return lines + live_charts.draw(setup, runs, view, spare - room)


def _status(tab: "LiveTab", setup: Live, view: View) -> Line:
    run = tab.runs.main
    if tab.playing:
        state = say(tr("live.playing", speed=f"{tab.speed:,}"), "accent")
    elif tab.busy:
        state = say(tr("live.going", share=f"{tab.progress:.0%}"), "accent")
    else:
        state = say(tr("live.paused", speed=f"{tab.speed:,}"), "dim")
    t, policy, *luck = trace.facts(setup, run)
    parts = [say(t, "title")]
    if not tab.runs.pinned:
        parts += [*_regret(run, view), say(policy)]
    parts += map(say, luck + problem_facts(setup, view.hide_truth))
    return spread(parts, [state], view.width, gap=2 if view.width < 100 else 3)


def _regret(run: Run, view: View) -> Line:
    if view.hide_truth:
        return [say(tr("fact.reward", reward=f"{run.sums.sum():,.0f}"), "title")]
    return [say(tr("fact.regret", regret=numerals.regret(run.regret)), "title")]


def _heading(run: Run, decision: Decision, view: View, index: int | None) -> Line:
    rule = explain.formula(run.policy, decision)
    if index is None:
        return [say(rule)]
    name = tr("live.pinned" if index else "live.current", policy=policies.label(run.policy))
    return spread([say(name, "accent"), *_regret(run, view), say(rule)], [], view.width)


def _words(tab: "LiveTab", setup: Live, decision: Decision, view: View, room: int) -> list[Line]:
    """The most important first; what does not fit is left out whole."""
    run, alone = tab.runs.main, tab.runs.alone
    last = explain.last_pull(setup, run)
    following = tr("live.guess") if tab.veiled else explain.next_pull(setup, run.policy, decision)
    notes: list[tuple[str, str]] = []
    if tab.guess is not None:
        key = (
            "right"
            if tab.guess == decision.arm
            else "tied"
            if tab.guess in decision.tied
            else "wrong"
        )
        last = tr(f"live.guess_{key}", arm=arm_name(setup, tab.guess))
    if alone and alone.t == run.t:
        notes.append((explain.against_alone(run, alone, view.hide_truth), "accent"))
    if not tab.veiled:
        notes += [(text, "warn") for text in explain.remarks(setup, run, decision, view.hide_truth)]
    lines = wrap(sentences([last, following]), view.width)
    apart = [*wrap(last, view.width), *wrap(following, view.width)]
    if len(apart) == len(lines):
        lines = apart
    if len(lines) > room:
        lines = wrap(following, view.width)
    for text, role in notes:
        if len(lines) + len(more := wrap(text, view.width, role)) <= room:
            lines += more
        elif role == "accent":  # The room's score matters more than the policy's reasons.
            lines = [*wrap(last, view.width), *more][-room:]
    return lines
