"""The built-in lessons: every screen fits, no question shows its answer, and the words are true."""

import math
import re
from itertools import product
from pathlib import Path

import pytest

import bandits as b
from tests.app.helpers import screen, settle, start
from tui.language import i18n, plain
from tui.lessons import handout, loading
from tui.lessons.model import TabScene
from tui.render.text import text_of

SIZES = (80, 24), (120, 40)
BEST_MEAN = 0.7


def numbers(text):
    """Those of several digits, since a single digit is an arm's name."""
    return {found for found in re.findall(r"\d+(?:[,.]\d+)*", text) if len(found) > 1}


def squeezed(text):
    return "".join(text.split())


def check_screen(session, size):
    text, board = screen(session, size=size), session.presenting.board()
    scene = board.scene
    assert not re.search(r"…|\{\{", text), text
    if session.presenter.revealed:
        assert squeezed(scene.answer.filled(board.answered)) in squeezed(text)
        return
    assert all(squeezed(text_of(line)) in squeezed(text) for line in board.so_far(size[0] - 2))
    given = numbers(scene.text.filled(board.asked) + " " + scene.question.filled(board.asked))
    secrets = numbers(scene.answer.filled(board.answered)) - given
    assert not secrets & numbers(text.split("\n", 1)[1]), text
    if "best" in scene.answer.quotes:
        assert "┃" not in text, text
        assert BEST_MEAN not in map(float, re.findall(r"\d\.\d+", text)), text
    if "next" in scene.answer.quotes:
        assert not re.search(r"^\W*>", text, re.MULTILINE), text
        assert sum(score > max(scores(session)) - 0.03 for score in scores(session)) == 1


def scores(session):
    return session.live.runs.main.decision().scores


def give(name):
    """Click through a lesson. Returns each scene's records, by its English title."""
    session, seen = start(f"--lesson {name}"), {}
    while not session.message:
        settle(session)
        if session.live.destination:
            session.live.go(session.live.destination)
        scene = session.presenter.scene
        if session.presenter.visit.step >= scene.text_steps:
            for lang, size in product(i18n.LANGUAGES, SIZES):
                i18n.use(lang)
                check_screen(session, size)
            i18n.use("en")
        if isinstance(scene, TabScene):
            seen[str(scene.title)] = [r for part in session.tab.sections() for r in part.records]
        session.act("next_scene")
    assert session.presenter.scene is session.presenter.lesson.scenes[-1]
    return seen


def column(records, key, **where):
    return [r[key] for r in records if all(r[k] == v for k, v in where.items())]


def regrets(records):
    """Of each run on Live, by its policy."""
    return [
        sum(column(records, "regret", policy=p)) for p in dict.fromkeys(column(records, "policy"))
    ]


def test_the_lecture():
    seen = give("lecture")
    assert column(seen["Your turn"], "mu")[-1] != 0.7
    tails = seen["Always true, often cautious"]
    assert all(row["exact"] <= row["bound"] for row in tails)
    assert tails[4]["exact"] < tails[1]["exact"] / 10
    assert b.hoeffding_half_width(400, 0.05) == pytest.approx(b.hoeffding_half_width(100, 0.05) / 2)

    assert column(seen["Equal means"], "mean") == [0, 0, 0, 1, 1]
    assert column(seen["A clear leader"], "mean") == [0, 0, 0, 0.75, 0.5]
    for title, arm in ("Equal means", 4), ("A clear leader", 2), ("Two poor arms", 0):
        assert column(seen[title], "arm", next=True) == [arm]
    assert seen["A clear leader"][2]["pulls"] == 1
    assert max(column(seen["Two poor arms"], "mean")[:2]) <= 0.2
    early = column(seen["The bounds level out"], "ucb")
    late = column(seen["Together they sink to the best mean"], "ucb")
    assert max(early) - min(early) < 0.02
    assert 0.7 < min(late) < max(late) < 0.75 < min(early)

    pulls = seen["A small gap takes many pulls"]
    assert 3.3 < pulls[3]["pulls"] / pulls[2]["pulls"] < 4
    assert all(row["pulls"] < row["upper"] / 3 for row in pulls[:4])
    shares = column(seen["Which mistake costs most?"], "share")[:4]
    assert shares == sorted(shares)
    limit = [row for row in seen["How near is UCB1 to that limit?"] if row["lower"]]
    assert [round(row["pulls"] / row["lower"]) for row in limit[:4]] == [4, 4, 4, 3]
    assert [row["pulls"] / row["lower"] for row in limit[4:]] == pytest.approx([1] * 4, abs=0.1)

    ucb1, greedy = regrets(seen["Neck and neck?"])
    assert greedy == pytest.approx(0.1 * 0.22 * 10**5, rel=0.05)
    assert ucb1 < 2 * regrets(seen["A small c can look brilliant"])[1]
    easy = column(seen["On easy arms, simple can win"], "mean", t=10**5)
    assert easy[2] < easy[3]
    wrong = column(seen["And on hard arms?"], "wrong", t=10**5)
    assert min(wrong[:3]) > 0.1
    assert wrong[3] == 0

    check_the_choice_of_c(seen)


def check_the_choice_of_c(seen):
    bold, cautious = regrets(seen["A small c can look brilliant"])
    assert bold < cautious / 10
    bold, cautious = regrets(seen["The price of too little doubt"])
    assert bold > 2 * cautious
    starved = b.Run(b.ucb1(0.1), b.DEFAULT_MEANS, 208)
    starved.seek(4764)
    assert [t for t in range(44, 4765) if starved.arms[t - 1] == 4] == [44, 4764]
    assert starved.decision(44).scores[4] < starved.decision(44).scores[3] < 0.7
    sweep = seen["Two hundred runs of each c"]
    by_mean = column(sorted(sweep, key=lambda row: row["mean"]), "c")
    assert (set(by_mean[:2]), by_mean[-1]) == ({0.25, 0.5}, 0.05)
    assert min(sweep, key=lambda row: row["median"])["c"] == 0.05
    assert seen["Which c to use?"][4]["pulls"] == 12


def test_beyond():
    seen = give("beyond")
    assert seen["UCB1 on ten adverts"][0]["pulls"] < 2500
    for title in "KL-UCB on the same adverts", "Later, the best arm stands apart":
        assert seen[title][0]["pulls"] > 3500
    assert (
        seen["KL-UCB on the same adverts"][9]["pulls"] < seen["UCB1 on ten adverts"][9]["pulls"] / 3
    )
    ucb1, *others = column(seen["The three policies, over 100 runs"], "mean", t=10**4)
    assert ucb1 > 3 * max(others)
    assert max(others) < b.lai_robbins_constant(b.PRESETS["clicks"]) * math.log(10**4)
    later = column(seen["Ten times as long"], "mean", t=10**5)
    assert all(after < 2 * before for before, after in zip(others, later, strict=True))


@pytest.mark.parametrize("name", loading.BUILT_IN)
def test_both_languages_say_and_quote_the_same_parts(name):
    plain.use_ascii(True)
    for scene in loading.load(name).scenes:
        assert plain.displayed(
            f"{scene.title} {scene.text} {scene.question} {scene.answer}"
        ).isascii()
        for words in filter(
            None, (scene.title, scene.text, scene.question, scene.answer, scene.notes)
        ):
            texts = [" ".join(p.text for p in words.by_language[code]) for code in i18n.LANGUAGES]
            assert len({frozenset(re.findall(r"\{\{.*?\}\}", text)) for text in texts}) == 1
        if name != "lecture" and isinstance(scene, TabScene):
            assert getattr(scene.setup, "ties", "random") == "random"


def small_textbook(runs):
    text = Path(loading.__file__).with_name("textbook.toml").read_text("utf-8")
    Path("small.toml").write_text(re.sub(r"runs = \d+", f"runs = {runs}", text), "utf-8")
    return "small.toml"


def test_the_textbook_has_each_figure_and_what_it_says_of_it():
    parts = handout.sections(loading.load(small_textbook(100)), True, 1)
    assert [len(part.charts) for part in parts] == [2, 1, 1, 1, 1, 2, 1, 1]


def test_one_figure_of_the_textbook_is_one_page_from_that_scene_alone(run, monkeypatch):
    computed, compute = [], handout.compute
    monkeypatch.setattr(handout, "compute", lambda s, jobs: compute(computed.extend(s) or s, jobs))
    run("report", "lesson", "--lesson", small_textbook(5), "--scene", "3", "--output", "figure.pdf")
    assert len(re.findall(rb"/Type /Page\b", Path("figure.pdf").read_bytes())) == 1
    assert [spec.policy for spec in computed] == [b.ucb1(4), b.action_value(0.1)]
