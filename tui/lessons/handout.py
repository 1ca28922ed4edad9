"""A lesson on paper: each scene's text, with its table."""

from dataclasses import replace

from tui.language.i18n import tr
from tui.lessons.model import Lesson, Scene
from tui.report.model import Section
from tui.settings.study import Study
from tui.tabs.listing import TABS
from tui.tabs.live.settings import Live
from tui.work.compute import compute
from tui.work.experiments import Results


def sections(lesson: Lesson, answers: bool, jobs: int) -> list[Section]:
    """Without `answers`, each question's table hides what the screen would before the reveal."""
    setups = [scene.setup for scene in lesson.scenes]
    results = compute([spec for setup in setups for spec in setup.specs], jobs)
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
    if revealed and isinstance(setup, Live):
        setup = replace(setup, predict=False)
    found = TABS[scene.tab].report(setup, results, hide_truth)
    if hide_truth and isinstance(setup, Study):
        return [Section(found[0].report, [tr("fact.hidden")], figures=found[0].figures)]
    return found
