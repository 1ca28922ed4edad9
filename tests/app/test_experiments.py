"""The experiment tabs, and the jobs behind them."""

import itertools
from types import SimpleNamespace

import pytest

from bandits.experiments.progress import Progress
from bandits.policies.catalogue import BUILT_IN
from tests.app.helpers import SMALL, screen, start
from tui.render.text import text_of
from tui.session import frame
from tui.tabs.listing import TABS
from tui.work import jobs


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("which", ["worst", "median"])
def test_a_rows_run_opens_in_live_with_the_tables_regret(name, which):
    session = start(f"--tab policies --policy {name} --shuffle --horizon 700 --runs 5")
    screen(session)
    record = session.tab.sections()[0].records[-1]
    assert f"regret {record[which]:,.1f}" in screen(session, which)
    run = session.live.runs.main
    assert (run.t, run.run, run.regret) == (700, record[f"{which}_run"], record[which])
    assert "[3 Policies]" in screen(session, "to_table")


def test_the_visible_tab_goes_first_and_shared_experiments_run_once(monkeypatch):
    batches, measure = [], jobs.measure
    monkeypatch.setattr(jobs, "measure", lambda specs: batches.append(specs) or measure(specs))
    session = start(f"--tab pulls {SMALL}")
    while session.jobs.step():
        pass
    specs = [spec for batch in batches for spec in batch]
    assert tuple(batches[0]) == session.tabs["pulls"].setup.specs
    assert len(specs) == len(set(specs)) == 12 + 20


def test_an_edit_cancels_the_job_and_shows_no_stale_figure():
    session = start("--tab sweep --horizon 1e8")
    old = session.tabs["sweep"].setup.specs[-1:]
    while not session.tabs["sweep"].status().results:
        session.jobs.step()
    partial = session.tabs["sweep"].status()
    assert not partial.done
    assert session.tabs["sweep"].reached(partial.results).startswith("t = ")
    session.edit({"horizon": "100", "values": "1, 3"})
    assert not session.tabs["sweep"].status().results
    assert "done" in screen(session)
    assert not session.jobs.status(old).results
    session.act("defaults")
    assert session.tabs["sweep"].setup == TABS["sweep"].defaults


def test_a_long_wait_is_estimated_once_there_are_figures(monkeypatch):
    session = start("--tab pulls --horizon 1e8")
    specs = session.tabs["pulls"].setup.specs
    figures = next(step.results for step in jobs.measure(specs) if step.results)
    steps = [Progress(0.01, {}), Progress(0.02, {}), Progress(0.03, figures)]
    monkeypatch.setattr(jobs, "measure", lambda specs: iter(steps))
    monkeypatch.setattr(jobs, "time", SimpleNamespace(perf_counter=itertools.count().__next__))
    heads = []
    for _ in steps:  # Each takes a second, and does a hundredth of the work.
        session.jobs.step()
        heads.append(text_of(frame.draw(session, 80, 24).lines[1]))
    assert ["left" in head for head in heads] == [False, False, True]
    assert "(≤ 97 s left)" in heads[-1]


def test_the_problems_form_a_ring_that_keeps_ones_own():
    session = start("--means 0.1,0.3")
    screen(session, "problem", "problem")
    assert session.live.setup.preset == "hard"
    screen(session, "problem_back", "problem_back")
    assert session.live.setup.means == (0.1, 0.3)


def test_the_step_from_delta_to_the_bonus_is_in_numbers():
    text = screen(start("--tab hoeffding --n 20 --c 0.5 --at 99 --trials 10"))
    assert "sqrt(ln(2/δ) / (2 · 20)) = 0.304" in text
    assert "δ = 1/t^1, t = 100: sqrt(0.5 · ln t / 20) = 0.339" in text
