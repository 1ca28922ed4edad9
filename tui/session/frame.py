"""The whole screen as lines: tab bar, lesson, tab, message and footer."""

from dataclasses import dataclass, field

from tui.language.i18n import tr
from tui.render.text import Line, Span, blank, fit, say, spread, tall, width_of, wrap
from tui.session import keys
from tui.session.session import Session
from tui.tabs.shared.tab import View
from tui.tabs.sweep import report as sweep

SMALLEST = (60, 16)


@dataclass(frozen=True)
class Frame:
    lines: list[Line]
    tab_at: dict[int, str] = field(default_factory=dict)
    """For the mouse: the tab under each column of the first line."""
    row_at: dict[int, int] = field(default_factory=dict)


def draw(session: Session, width: int, height: int) -> Frame:
    inner = width - 2
    if width < SMALLEST[0] or height < SMALLEST[1]:
        return Frame(_margined(_too_small(session, width, height), width, height))
    session.note_figures()
    tab, most = session.tab, max(2, height - 2 - session.tab.least_height())
    banner = session.presenter.banner(inner, most, session.on_detour)
    room = height - 2 - len(banner)
    view = View(inner, room, session.hide_truth, bool(banner), session.live.setup)
    body = tall(tab.draw(view), room)
    message = [fit(line, inner) for line in wrap(session.message, inner, "banner")[:room]]
    message = [[Span(span.text, "banner") for span in line] for line in message]
    bar, tab_at = _tab_bar(session, inner)
    lines = [bar, *banner, *body, _footer(session, inner)]
    if message:  # Over the footer, so that a short one hides nothing else.
        lines[-len(message) :] = message
    row_at = {1 + len(banner) + line: row for line, row in tab.row_at.items()}
    return Frame(_margined(lines, width, height), tab_at, row_at)


def _margined(lines: list[Line], width: int, height: int) -> list[Line]:
    return [fit([blank(1), *fit(line, width - 2)], width) for line in tall(lines, height)]


def _tab_bar(session: Session, width: int) -> tuple[Line, dict[int, str]]:
    line: Line = []
    tab_at: dict[int, str] = {}
    for number, name in enumerate(session.tabs, 1):
        label = f"{number} {tr(f'tab.{name}', name=sweep.symbol(session.sweep.setup)[:12])}"
        span = say(f"[{label}]", "chosen") if name == session.tab.name else say(f" {label} ", "dim")
        start = 1 + width_of(line)
        tab_at |= dict.fromkeys(range(start, start + width_of([span])), name)
        line.append(span)
    invitation = say(tr("lesson.invite"), "accent")
    spare = width - width_of([*line, invitation])
    if spare > 0 and not session.presenter.scene:
        line += [blank(spare), invitation]
    return line, tab_at


def _footer(session: Session, width: int) -> Line:
    hints = [*keys.HINTS[session.tab.name], ("x", "export"), ("l", "language")]
    if session.tab is session.live and session.came_from:
        hints.insert(2, ("Bksp", "to_table"))
    always = [*_hint("?", "help"), blank(2), *_hint("q", "quit")]
    line: Line = []
    for key, name in hints:
        if width_of([*line, *_hint(key, name), *always]) + 2 <= width:
            line += [*_hint(key, name), blank(2)]
    return fit(line, width - width_of(always)) + always


def _hint(key: str, name: str) -> Line:
    return [say(key, "accent"), say(" " + tr(f"hint.{name}"), "dim")]


def _too_small(session: Session, width: int, height: int) -> list[Line]:
    sizes = {"now": f"{width}x{height}", "least": "{}x{}".format(*SMALLEST)}
    vital = spread([say("q " + tr("hint.quit")), say("space " + tr("hint.play"))], [], width - 2)
    said = wrap(session.message, width - 2, "banner")
    return [vital, *said, *wrap(tr("message.too_small", **sizes), width - 2, "warn")]
