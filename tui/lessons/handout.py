"""A lesson on paper: each scene's text, with its table."""

from dataclasses import replace

from tui.language.i18n import tr
from tui.lessons.model import Lesson, Scene
from tui.report.model import Section
from tui.settings.setups import Live, Study
from tui.tabs.live import report as trace
from tui.tabs.live.runs import LiveRuns
from tui.work.compute import compute
from tui.work.experiments import SECTIONS, Results


def sections(lesson: Lesson, answers: bool, jobs: int) -> list[Section]:
    """Without `answers`, each question's table hides what the screen would before the reveal."""
    setups = [scene.setup for scene in lesson.scenes]
    results = compute(
        [s for setup in setups if not isinstance(setup, Live) for s in setup.specs], jobs
    )
    found: list[Section] = []
    for number, scene in enumerate(lesson.scenes, 1):
        parts = _tables(scene, results, revealed=answers and bool(scene.question))
        figures = parts[0].figures
        story = [scene.text.filled(figures)] * bool(scene.text)
        if scene.question:
            story.append(tr("lesson.question", text=scene.question.filled(figures)))
        if scene.answer and answers:
            story.append(tr("lesson.answer", text=scene.answer.filled(figures)))
        title = f"{number}. {scene.title.filled(figures)}"
        for index, part in enumerate(parts):
            records = [{"scene": number, **record} for record in part.records]
            part = replace(part, title=title, story=story * (not index), records=records)
            withheld = scene.question and not answers and not isinstance(scene.setup, Live)
            found.append(replace(part, notes=()) if withheld else part)
    return found


def _tables(scene: Scene, results: Results, revealed: bool) -> list[Section]:
    setup, hide_truth = scene.setup, scene.hide_truth and not revealed
    if isinstance(setup, Live):
        runs = LiveRuns(setup)
        list(runs.reach(setup.at))
        return trace.sections(
            replace(setup, predict=setup.predict and not revealed), runs, hide_truth
        )
    section = SECTIONS[scene.tab](setup, results)
    if hide_truth and isinstance(setup, Study):
        return [Section(section.report, [tr("fact.hidden")], figures=section.figures)]
    return [section]
