"""The whole screen as lines: tab bar, lesson, tab, message and footer."""

from dataclasses import dataclass, field

from tui.language.i18n import tr
from tui.render.text import Line, Span, blank, fit, say, spread, tall, width_of, wrap
from tui.session.session import Session
from tui.tabs.shared.keys import Hint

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
    session.presenting.note_figures()
    tab, most = session.tab, max(2, height - 2 - session.tab.least_height())
    banner = session.presenter.banner(inner, most, session.presenting.on_detour)
    room = height - 2 - len(banner)
    body = tall(tab.draw(session.view(inner, room)), room)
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
    for number, (name, tab) in enumerate(session.tabs.items(), 1):
        label = f"{number} {tab.title()}"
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
    hints = [*session.tab.hints(), Hint("x", "export"), Hint("l", "language")]
    if session.tab is session.live and session.came_from:
        hints.insert(2, Hint("Bksp", "to_table"))
    if session.can_undo:
        hints.insert(2, Hint("u", "undo"))
    offered = {key.action for key in session.offered_keys()}
    always = [*_hint(Hint("?", "help")), blank(2), *_hint(Hint("q", "quit"))]
    line: Line = []
    for hint in hints:
        works = offered.issuperset(hint.actions or [hint.name])
        if works and width_of([*line, *_hint(hint), *always]) + 2 <= width:
            line += [*_hint(hint), blank(2)]
    return fit(line, width - width_of(always)) + always


def _hint(hint: Hint) -> Line:
    return [say(hint.shown, "accent"), say(" " + tr(f"hint.{hint.name}"), "dim")]


def _too_small(session: Session, width: int, height: int) -> list[Line]:
    sizes = {"now": f"{width}x{height}", "least": "{}x{}".format(*SMALLEST)}
    vital = spread([say("q " + tr("hint.quit")), say("space " + tr("hint.play"))], [], width - 2)
    said = wrap(session.message, width - 2, "banner")
    return [vital, *said, *wrap(tr("message.too_small", **sizes), width - 2, "warn")]
