"""What the session does for every tab."""

import pytest

from tests.app.helpers import SMALL, screen, start
from tui.session import frame


def test_one_key_undoes_each_change_of_settings():
    session = start(f"--tab policies {SMALL}")
    first = session.tab.setup
    session.edit({"policy": "thompson"})
    second = session.tab.setup
    assert "u undo" in screen(session, "problem")
    screen(session, "undo")
    assert session.tab.setup == second
    assert "u undo" not in screen(session, "undo")
    assert session.tab.setup == first
    assert "No change" in screen(session, "undo")


def test_undoing_brings_back_the_pulls_made_by_hand():
    session = start("--at 10")
    screen(session, "down", "pull", "defaults", "undo")
    assert dict(session.live.runs.main.by_hand) == {11: 0}


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("3 Policies", "tab_policies"),
        ("PgDn", "next_scene"),
        ("play", "play"),
        ("←", "back"),
        ("→ step", "step"),
        ("? help", "help"),
    ],
)
def test_what_looks_clickable_stands_for_its_key(text, action):
    session = start()
    lines = screen(session).split("\n")
    y = next(y for y in (0, 23) if text in lines[y])
    assert frame.draw(session, 80, 24).action_at(lines[y].index(text), y) == action
