import json
import shutil
from pathlib import Path

import pytest

import bandits as b
from tests.app.helpers import DATA, SMALL, drive, screen, start, until
from tui.session import state


def save(session):
    state.save(state.document(session.settings, session.presenter))


def test_everything_comes_back():
    session = start(f"--lesson {DATA / 'lesson-v1.toml'} --theme light --shuffle {SMALL}")
    screen(session, "next_scene", "down", "pull", "pin", "decade", "language", "truth")
    session.edit({"policy": "thompson"})
    screen(session)
    save(session)
    resumed = start("--resume")
    assert resumed.settings == session.settings
    assert (resumed.presenter.index, resumed.presenter.revealed, resumed.message) == (0, True, "")
    screen(resumed)
    assert (
        dict(resumed.live.runs.pinned.by_hand) == dict(resumed.live.runs.main.by_hand) == {101: 0}
    )
    assert resumed.live.runs.main.regret == session.live.runs.main.regret


def test_a_version_1_file_opens_whole():
    state.path().parent.mkdir(parents=True)
    shutil.copy(DATA / "state-v1.json", state.path())
    session = start("--resume")
    live, sweep = session.live.setup, session.tabs["sweep"].setup
    assert (live.at, live.by_hand, live.policy, live.compare) == (
        1000,
        ((11, 0),),
        b.ucb1(0.5),
        b.ucb1(2),
    )
    assert (sweep.param, sweep.values, sweep.preset) == ("epsilon", (0.01, 0.1), "hard")
    assert (session.settings.lang, session.theme, session.presenter.index) == ("zh", "light", 4)


@pytest.mark.parametrize(
    "text", ["", "[]", "{", '{"version": 1}', '{"version": "1"}', "\0" * 9, "[" * 10**5], ids=len
)
def test_a_damaged_file_is_a_message(text):
    state.path().parent.mkdir(parents=True)
    state.path().write_text(text)
    assert "damaged" in screen(start("--resume"))


def test_a_newer_file_is_a_message_and_is_kept():
    state.save({"version": 99})
    session = start("--resume")
    assert "newer release" in screen(session)
    save(session)
    assert json.loads(state.path().with_name("state.newer.json").read_text()) == {"version": 99}


def test_a_full_disk_leaves_the_old_file(monkeypatch):
    def fill(path, text, encoding):
        path.write_bytes(b"{")
        raise OSError(28, "No space left on device")

    save(start("--at 5"))
    monkeypatch.setattr(Path, "write_text", fill)
    with pytest.raises(ValueError, match="No space"):
        save(start("--at 6"))
    assert start("--resume").live.target == 5
    assert list(state.path().parent.iterdir()) == [state.path()]


def test_an_unwritable_folder_is_a_message(tmp_path):
    async def script(pilot):
        await pilot.press("right")
        await until(pilot, "--resume will not work")
        await pilot.press("right")
        await until(pilot, "t = 2")

    (tmp_path / "state").write_text("a file where the folder should be")
    drive(SMALL, script)


def test_a_lesson_that_has_gone_costs_only_the_lesson():
    shutil.copy(DATA / "lesson-v1.toml", "mine.toml")
    save(start("--lesson mine.toml"))
    Path("mine.toml").unlink()
    text = screen(start("--resume"))
    assert "without the lesson" in text
    assert "t = 100" in text
