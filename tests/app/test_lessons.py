import json
import re
from pathlib import Path

import pytest

import bandits as b
from tests.app.helpers import DATA, rows, screen, settle, start, words
from tests.app.test_live import pulls
from tui.language import i18n
from tui.lessons import loading

EXAMPLE = (DATA / "lesson-v1.toml").read_text()


def next_headline():
    run = b.Run(b.ucb1(), [0.1, 0.3, 0.5])
    run.seek(101)
    return ["Plain", "Witty", "Urgent"][run.arms[-1]]


def lesson(text):
    Path("mine.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "mine.toml"


@pytest.mark.parametrize("name", loading.BUILT_IN)
def test_a_clicker_carries_a_built_in_lesson_and_every_scene_fits(name):
    session, seen = start(f"--lesson {name}"), {}
    while not session.message:
        settle(session)
        scene, index = session.presenter.scene, session.presenter.index
        for lang in i18n.LANGUAGES:
            i18n.use(lang)
            text = screen(session)
            assert not re.search(r"(?<!3)…|\{\{", text), text
            for paragraph, _ in session.presenter.paragraphs(session.presenter.revealed):
                assert "".join(paragraph.split()) in "".join(text.split())
            if scene.tab == "live":
                assert len(pulls(text)) == len(scene.setup.means) * (1 + bool(scene.setup.compare))
        for part in scene.title, scene.text, scene.question, scene.answer:
            assert set(part.by_language) in (set(), set(i18n.LANGUAGES))
        seen[index + 1] = session.tab.sections(False)[0].records
        session.act("next_scene")
    assert len(seen) == len(session.presenter.lesson.scenes)
    CLAIMS[name](seen, session.presenter.lesson.scenes)


def column(records, key, **where):
    return [r[key] for r in records if all(r[k] == v for k, v in where.items())]


def lecture_claims(seen, scenes):
    """What the scenes say in words, or in figures that are not filled in."""
    assert scenes[0].setup.problem.means[-1] != 0.7
    assert column(seen[4], "pulls") == [1] * 5
    assert column(seen[5], "mean") == [0, 0, 0, 0.75, 0.5]
    assert column(seen[5], "next") == [False, True, False, False, False]
    assert column(seen[6], "next")[0]
    assert column(seen[7], "mean")[::4] == [
        min(column(seen[7], "mean")),
        max(column(seen[7], "mean")),
    ]
    shares = column(seen[10], "share", policy="ucb1:c=2")
    assert shares[3] == max(shares)
    starved = b.Run(b.ucb1(0.1), b.DEFAULT_MEANS, 208)
    starved.seek(4764)
    assert (starved.arms[43], starved.arms[-1], starved.counts[4] - seen[12][4]["pulls"]) == (
        4,
        4,
        1,
    )
    assert seen[12][4]["ucb"] < 0.7
    assert (seen[14][0]["c"], seen[14][0]["worst_run"]) == (0.05, scenes[14].setup.run)
    assert sum(column(seen[15], "regret")) == pytest.approx(seen[14][0]["worst"])
    means, wrong = column(seen[16], "mean", t=10**5), column(seen[17], "wrong", t=10**5)
    assert means[2] < means[3]
    assert wrong[2] > 0.1 > wrong[3]


def beyond_claims(seen, scenes):
    assert seen[1][0]["pulls"] * 2 < min(seen[3][0]["pulls"], seen[5][0]["pulls"])
    ucb1, kl_ucb, thompson = column(seen[6], "mean", t=10**4)
    assert ucb1 > 3 * max(kl_ucb, thompson)
    assert thompson < b.lai_robbins_constant(b.PRESETS["clicks"]) * 9.21
    assert max(column(seen[8], "growth", t=10**5)) < 2


CLAIMS = {"lecture": lecture_claims, "beyond": beyond_claims}


def test_the_opening_screen_invites_and_the_room_plays_blind():
    session = start()
    assert "PgDn: lesson" in screen(session, "previous_scene")
    assert "┃" not in screen(session, "next_scene", "down", "pull", "pull")
    revealed = words(screen(session, "next_scene"))
    assert "┃" in revealed
    assert "With 2 by hand" in revealed


def test_a_question_waits_and_a_detour_returns():
    session = start(f"--lesson {DATA / 'lesson-v1.toml'}")
    asked = screen(session)
    assert "Next:" not in asked
    assert "s: back to the scene" in screen(session, "decade", "tab_hoeffding")
    assert "After 100 readers" in screen(session)
    assert screen(session, "to_scene") == asked
    answered = screen(session, "next_scene")
    assert f"{next_headline()} is." in answered
    assert "[5 c-sweep]" in screen(session, "next_scene")
    assert screen(session, "previous_scene") == answered
    assert screen(session, "previous_scene") == asked


def test_the_worksheet_has_no_answers(run):
    flags = "report", "lesson", "--lesson", lesson(EXAMPLE)
    assert f"Answer: {next_headline()} is." in run(*flags)
    assert not re.search("Answer|Next:", run(*flags, "--no-answers"))
    first = rows(run(*flags, "--no-answers", "--format", "csv"))[0]
    assert (first["ucb"], first["score"], first["next"]) == ("", "", "")


def test_a_file_saved_on_windows_reads_the_same(run):
    clean = run("report", "lesson", "--lesson", lesson(EXAMPLE))
    windows = EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig")
    assert run("report", "lesson", "--lesson", lesson(windows)) == clean


@pytest.mark.parametrize("tab", ["Sweep", "ｓｗｅｅｐ"])
def test_a_tab_is_named_as_freely_as_in_a_flag(run, tab):
    clean = run("report", "lesson", "--lesson", lesson(EXAMPLE))
    assert run("report", "lesson", "--lesson", lesson(EXAMPLE.replace("sweep", tab))) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("predict", "predcit", "scene 1: unknown key 'predcit'; did you mean 'predict'?"),
        ("[0.5, 2]", "[0.5, -2]", "scene 2: c: c must be from 0"),
        ("at = 100", "at = true", "scene 1: at: expected"),
        ("at = 100", "runs = 5", "scene 1: the live tab has no key 'runs'"),
        ("at = 100", 'policy = "./evil.py:Evil"', "scene 1: policy: only the --policy flag"),
        ("pulls.2", "pulls.3", "scene 1: text: unknown figure 'pulls.3'"),
        ('"sweep"', '"swept"', "scene 2: tab: unknown tab 'swept'; did you mean 'sweep'?"),
        ("zh =", "cn =", "scene 1: title: unknown language 'cn'"),
        ('"Plain", ', "", "defaults: names: 2 names for 3 arms"),
        ("version = 1", "version = 2", "newer"),
        ("version = 1", "", "version = 1"),
        ("version = 1", 'version = "1"', "without quotes"),
        ("[[scene]]", "[[scenes]]", "did you mean 'scene'"),
        ("at = 100", "at = = 100", "line 15"),
        ("at = 100", "#" * 10**6, "1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_names_the_file_the_scene_and_the_key(refuse, old, new, cause):
    message = refuse("--lesson", lesson(EXAMPLE.replace(old, new)))
    assert "mine.toml: " in message
    assert cause in message


def test_names_stay_text_everywhere(run):
    names = ["E[X]", "[/", "=1+1", "a|b", "\x1b[31m<b>"]
    text = f'version = 1\n[[scene]]\ntitle = "[b]{{x}}\\u0007"\nat = 9\nnames = {json.dumps(names)}'
    flags = "report", "lesson", "--lesson", lesson(text), "--format"
    safe = [*names[:4], r"\x1b[31m<b>"]
    for shown in screen(start("--lesson mine.toml")), run(*flags, "text"):
        assert all(name in shown for name in [*safe, r"[b]{x}\x07"])
    assert [row["name"] for row in rows(run(*flags, "csv"))] == [*safe[:2], "'=1+1", *safe[3:]]
    assert [row["name"] for row in json.loads(run(*flags, "json"))["rows"]] == safe
    assert all(name in run(*flags, "md") for name in (r"E\[X\]", r"a\|b", r"\\x1b\[31m\<b\>"))
