"""The Live tab's layout. It draws only what is left of the sections once they are concealed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bandits import PolicyError
from tui.language.errors import describe
from tui.language.i18n import tr
from tui.render.panes import Pane, allocate
from tui.render.text import Line, Span, fit, say, scrolled, spread, tall, width_of, wrap
from tui.report.charts import Bars, Chart, Curves
from tui.report.model import Section
from tui.report.veil import Veil, conceal
from tui.tabs.live.arms import Arms
from tui.tabs.live.moment import Said, kind_of
from tui.tabs.live.runs import LiveRuns
from tui.tabs.live.words import Words, rules
from tui.tabs.shared.facts import arm_name
from tui.tabs.shared.tab import View

if TYPE_CHECKING:
    from tui.tabs.live.tab import LiveTab

_LEAST_PICTURE, _GOOD_PICTURE, _THICKEST_ROW = 6, 15, 3
_BARS = ("beliefs", "bars", "averages")
"""The charts that may stand beside the table."""


def least_height(runs: LiveRuns, veil: Veil) -> int:
    rows = len(veil.shown_rows(runs.main.problem.arms))
    if not veil.shows("table"):
        return 12
    return 7 + min(2 * rows, 12) if runs.pinned else 6 + min(rows, 12)


def pictures(sections: Sequence[Section], veil: Veil, cursor: int | None) -> list[Chart]:
    """The bars stand beside the table already, so they are a picture only when a scene asks."""
    charts = [chart for section in sections for chart in section.charts]
    if veil.pictures is None:
        charts = [chart for chart in charts if not isinstance(chart, Bars)]
    shown = conceal(Section("trace", charts=charts), veil).charts
    return [_choosing(chart, cursor) for chart in shown]


def _choosing(chart: Chart, arm: int | None) -> Chart:
    """The curve of the arm under the cursor stands out."""
    if arm is None or not isinstance(chart, Curves):
        return chart
    return replace(chart, series=[replace(one, chosen=one.row == arm) for one in chart.series])


def draw(tab: "LiveTab", view: View) -> list[Line]:
    veil, width = tab.veil(view.veil), view.width
    try:
        whole = tab.now()
    except PolicyError as error:
        status = spread([say(f"t = {tab.runs.main.t:,}", "title")], _state(tab), width)
        return [status, [], *wrap(describe(error), width, "warn")]
    # The bars and the rule have panes of their own, so the panes are chosen here.
    sections = [conceal(section, replace(veil, panes=None, pictures=_BARS)) for section in whole]
    arms, charts = Arms(sections, veil, width, tab.cursor), pictures(whole, veil, tab.cursor)
    notes = sections[0].notes if veil.shows("notes") else []
    words = Words([*_to_the_room(tab), *notes], width, comparing=len(sections) > 1)
    top, margin = _top(tab, sections, veil, width, arms.margin)

    for_table = view.height - len(top) - words.least
    panes = {"top": Pane(len(top), priority=4), "words": Pane(words.least, words.wish, priority=2)}
    if veil.shows("table"):
        panes["table"] = Pane(max(arms.height(1), min(arms.height(), for_table)), priority=3)
    if charts:
        panes["picture"] = Pane(_LEAST_PICTURE, priority=1, grows=True)
    sizes = {"table": 0, "picture": 0} | allocate(view.height, panes)
    if not sizes["words"]:  # Better some of them than none.
        sizes["words"] = min(words.wish, view.height - sum(sizes.values()))

    lines = top
    tab.row_at = {}
    if sizes["table"]:
        spare = view.height - sum(sizes.values()) + max(0, sizes["picture"] - _GOOD_PICTURE)
        table, row_at = _table(tab, arms, sizes["table"], spare, margin)
        tab.row_at = {len(lines) + line: arm for line, arm in row_at.items()}
        lines += table
    room = view.height - len(lines)
    if not sizes["picture"]:
        lines += words.lines(room)
        if charts and len(lines) < view.height:
            lines = [*tall(lines, view.height - 1), fit([say(tr("live.no_room"), "dim")], width)]
        return lines
    lines += tall(words.lines(sizes["words"]), sizes["words"])
    return lines + tab.gallery.draw(charts, width, view.height - len(lines))


def _table(
    tab: "LiveTab", arms: Arms, height: int, spare: int, margin: Line
) -> tuple[list[Line], dict[int, int]]:
    """As many rows as fit, scrolled to the one that matters. Spare lines make them thicker."""
    count = arms.rows_in(height)
    keep = tab.cursor if tab.follows_cursor else arms.next_arm
    if keep in arms.shown:
        tab.first_row = scrolled(tab.first_row, arms.shown.index(keep), count, len(arms.shown))
    first = max(0, min(tab.first_row, len(arms.shown) - count))
    thickness = min(_THICKEST_ROW, 1 + spare // max(1, count * arms.runs))
    return arms.lines(range(first, first + count), thickness, margin)


def _top(
    tab: "LiveTab", sections: Sequence[Section], veil: Veil, width: int, margin: int
) -> tuple[list[Line], Line]:
    """The lines above the table, and the facts that go beside its axis for want of room there."""
    lines: list[Line] = []
    beside_axis: Line = []
    alone = len(sections) == 1
    if veil.shows("facts"):
        facts = [f for f in sections[0].facts if alone or kind_of(f) not in ("total", "policy")]
        spans = [say(fact, "title" if kind_of(fact) in ("t", "total") else "") for fact in facts]
        first, rest = _fitting(spans, width - width_of(_state(tab)) - 2)
        lines.append(spread(first, _state(tab), width, gap=2))
        if rest and _fitting(rest, margin)[1]:
            lines.append(spread(rest, [], width, gap=2))
        elif rest:
            beside_axis = spread([Span(span.text, "dim") for span in rest], [], margin, gap=2)
    if veil.shows("rule") and alone:
        lines += [line for rule in rules(sections[0]) for line in wrap(rule, width)]
    return [fit(line, width) for line in lines], beside_axis


def _fitting(spans: Sequence[Span], width: int) -> tuple[list[Span], list[Span]]:
    """Those that fit on a line, two cells apart, and the rest."""
    fitting: list[Span] = []
    rest: list[Span] = []
    for span in spans:
        fits = width_of([*fitting, span]) + 2 * len(fitting) <= width
        (fitting if fits else rest).append(span)
    return fitting, rest


def _state(tab: "LiveTab") -> Line:
    if tab.destination is not None:
        return [say(tr("live.playing_to", t=f"{tab.destination:,}"), "accent")]
    if tab.playing:
        return [say(tr("live.playing", speed=f"{tab.speed:,}"), "accent")]
    if tab.busy:
        return [say(tr("live.going", share=f"{tab.progress:.0%}"), "accent")]
    return [] if tab.is_blind else [say(tr("live.paused", speed=f"{tab.speed:,}"), "dim")]


def _to_the_room(tab: "LiveTab") -> list[Said]:
    """Which keys to press, or how the room's guess has fared."""
    if tab.is_blind:
        return [Said("prompt", tr("live.how_to_pull"))]
    if tab.veiled:
        return [Said("prompt", tr("live.guess"))]
    if tab.guess is None:
        return []
    decision, verdict = tab.runs.main.decision(), "wrong"
    if tab.guess == decision.arm:
        verdict = "right"
    elif tab.guess in decision.tied:
        verdict = "tied"
    return [Said("verdict", tr(f"live.guess_{verdict}", arm=arm_name(tab.setup, tab.guess)))]
