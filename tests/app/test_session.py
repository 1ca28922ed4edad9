"""What the session does for every tab."""

from tests.app.helpers import SMALL, screen, start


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
