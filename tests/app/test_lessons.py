"""The lesson file, in both versions, and the hand-out."""

import json
import re
from pathlib import Path

import pytest

import bandits as b
from tests.app.helpers import DATA, rows, screen, start, words
from tui.lessons import handout, loading
from tui.report.model import Passage

EXAMPLE = (DATA / "lesson-v1.toml").read_text()
EXAMPLE_2 = (DATA / "lesson-v2.toml").read_text()


def next_headline():
    run = b.Run(b.ucb1(), [0.1, 0.3, 0.5])
    run.seek(101)
    return ["Plain", "Witty", "Urgent"][run.arms[-1]]


def lesson(text):
    Path("mine.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "mine.toml"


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


@pytest.mark.parametrize("text", [EXAMPLE, EXAMPLE_2], ids=["1", "2"])
def test_a_file_saved_on_windows_reads_the_same(run, text):
    clean = run("report", "lesson", "--lesson", lesson(text))
    windows = text.replace("\n", "\r\n").encode("utf-8-sig")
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
        ("version = 1", "version = 3", "newer"),
        ("version = 1", "", "version = 2"),
        ("version = 1", 'version = "1"', "without quotes"),
        ("[[scene]]", "[[scenes]]", "did you mean 'scene'"),
        ("at = 100", "at = = 100", "line 15"),
        ("at = 100", "#" * 10**6, "1 MB"),
        ("at = 100", "blind = true", "scene 1: blind: this needs version = 2"),
        ('"sweep"', '"none"', "needs version = 2"),
        ("at = 100", "row = " + "9" * 400, "scene 1: row must be"),
        ("at = 100", "a" + ".a" * 40_000 + " = 1", "line 15: a dotted key may have at most 50"),
        ("at = 100", "x = {a" + ' . "."' * 40_000 + " = 1}", "a dotted key"),
        ("Which is shown", "long " * 5000, "question: a text may have at most 20,000"),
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


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"mean.1"', '"maen"', "scene 4: hide: unknown name 'maen'; did you mean 'mean'?"),
        ('"mean.1"', '"mean.3"', "scene 4: hide: unknown name 'mean.3'"),
        ('"mean.1"', "[1]", "scene 4: hide: unknown name"),
        ('"bounds"', '"bound"', "scene 3: reveal: picture: unknown picture 'bound'"),
        ('["pulls"]', '["puls"]', "scene 3: columns: unknown column 'puls'"),
        ('"table"', '"tabel"', "scene 3: show: unknown pane 'tabel'"),
        ("rows = [0, 1]", "rows = [0, 3]", "scene 4: rows: row must be"),
        ("rows = [0, 1]", "rows = []", "scene 4: rows: the list is empty"),
        ("rows = [0, 1]", "blind = true", "scene 4: the sweep tab has no key 'blind'"),
        ("rows = [0, 1]", "reveal.play_to = 5", "scene 4: reveal: unknown key 'play_to'"),
        ("play_to = 1000", "play_to = 50", "scene 3: reveal: play_to: t must be"),
        ("steps = true", "at = 5", "scene 1: a slide has no key 'at'"),
        ("two parts", "{{t}} parts", "scene 1: text: unknown figure 't'"),
        ('question = "And after 1,000?"\nanswer', "notes", "scene 3: the key 'question'"),
        ("runs = 50", "runs = 0", "defaults: runs:"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_in_what_a_scene_shows_is_named(refuse, old, new, cause):
    assert cause in refuse("--lesson", lesson(EXAMPLE_2.replace(old, new)))


@pytest.mark.parametrize("version", [1, 2])
def test_many_blank_lines_are_nothing(version):
    text = f'version = {version}\n[[scene]]\ntitle = "a"\ntext = """汉{chr(10) * 60_000}"""'
    assert str(loading.load(lesson(text)).scenes[0].text) == "汉"


def test_version_1_text_runs_on():
    text = 'version = 1\n[[scene]]\ntitle = "a"\ntext = """one\n\n    two\n- 三\n\n四"""'
    assert "one two - 三四" in screen(start(f"--lesson {lesson(text)}"))


def test_a_tilde_is_part_of_a_name_where_it_is_no_home(refuse):
    assert "~x.toml" in refuse("--lesson", "~x.toml")
    Path("~x.toml").write_text(EXAMPLE)
    assert "Which headline works?" in screen(start("--lesson ~x.toml"))


def test_a_lesson_opens_only_the_data_in_its_own_folder(run, refuse):
    Path("course").mkdir()
    for place in "course/rates.csv", "secret.csv":
        Path(place).write_text("name,mean\nRed,0.2\nBlue,0.6\n")
    flags = "report", "lesson", "--lesson", "course/l.toml"
    text = 'version = 2\n[defaults]\ndata = "{}"\n[[scene]]\ntitle = "a"\n'
    Path("course/l.toml").write_text(text.format("rates.csv"))
    assert "Blue" in run(*flags)
    for outside in "../secret.csv", Path("secret.csv").absolute().as_posix():
        Path("course/l.toml").write_text(text.format(outside))
        assert "folder" in refuse(*flags)


def test_a_slide_keeps_its_lines_on_paper_with_the_speakers_notes():
    (slide,) = handout.sections(loading.load(lesson(EXAMPLE_2)), True, 1, "1")
    assert slide.story == [
        Passage(
            "paragraph", ["Show the headline with the highest bound.", "A bound has two parts:"]
        ),
        Passage("formula", ["bound = mean + bonus", "bonus = sqrt(2 ln t / N)"]),
        Passage("list", ["The mean exploits.", "The bonus explores."]),
        Passage("speaker", ["Give them a minute."]),
    ]


@pytest.mark.parametrize("form", ["text", "md", "csv", "json"])
def test_a_worksheet_has_neither_what_a_question_hides_nor_the_notes(run, form):
    regret = b.simulate(b.ucb1(2), [0.1, 0.3, 0.5], 2000, 50, 4)["regret"][:, -1].mean()
    flags = "report", "lesson", "--lesson", lesson(EXAMPLE_2), "--format", form
    secrets = rf"\b{regret:.1f}|Give them a minute"
    assert re.search(secrets, run(*flags))
    assert not re.search(secrets, run(*flags, "--no-answers"))


def test_one_scene_is_reported_alone_and_its_answer_quotes_the_moved_run(run, refuse):
    counts = [b.simulate(b.ucb1(), [0.1, 0.3, 0.5], t, 1, 4)["counts"][0, 2] for t in (100, 1000)]
    flags = "report", "lesson", "--lesson", lesson(EXAMPLE_2), "--scene"
    text = words(run(*flags, "3"))
    assert f"After 100 readers, Urgent has been shown {counts[0]:.0f} times." in text
    assert f"Answer: {counts[1]:.0f} times in 1,000." in text
    assert "How much" not in text
    for number in "0", "5", "two", "9" * 400:
        assert "its last is number 4" in refuse(*flags, number)
