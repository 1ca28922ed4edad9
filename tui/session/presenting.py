"""Giving a lesson: putting its scenes on the tabs, and knowing when the lecturer has left one."""

from dataclasses import replace
from typing import TYPE_CHECKING

from tui.language.i18n import tr
from tui.lessons.presenter import Presenter
from tui.tabs.live.settings import Live
from tui.tabs.shared.experiment_tab import ExperimentTab
from tui.tabs.shared.keys import Key

if TYPE_CHECKING:
    from tui.session.session import Session

KEYS = (
    Key("next_scene", "pagedown", "PgDn", lambda s: s.presenting.forward()),
    Key("previous_scene", "pageup", "PgUp", lambda s: s.presenting.back()),
    Key("to_scene", "s", "s", lambda s: s.presenting.stage()),
)


class Presenting:
    def __init__(self, session: "Session", presenter: Presenter) -> None:
        self._session, self._presenter = session, presenter
        self._point_at_scene()

    def forward(self) -> None:
        session, presenter = self._session, self._presenter
        if presenter.scene and presenter.asking:
            presenter.revealed = True
            if not self._stays_in_scene():
                self.stage()
            session.hide_truth = False
            if session.tab is session.live:
                session.live.reveal()
        elif presenter.turn(1):
            self.stage()
        else:
            session.tell(tr("message.lesson_end"))

    def back(self) -> None:
        if self._presenter.revealed:
            self._presenter.revealed = False
        elif self._presenter.scene:
            self._presenter.turn(-1)
        self.stage()

    def stage(self) -> None:
        """Put the scene's tab and settings on screen."""
        session, scene, revealed = self._session, self._presenter.scene, self._presenter.revealed
        if not scene:
            return
        setup = scene.setup
        if revealed and isinstance(setup, Live):
            setup = replace(setup, predict=False)
        session.show(scene.tab)
        session.load(setup)
        session.hide_truth, session.came_from = scene.hide_truth and not revealed, None
        self._point_at_scene()
        self.note_figures()

    @property
    def on_detour(self) -> bool:
        return self._presenter.scene is not None and not self._stays_in_scene()

    def note_figures(self) -> None:
        """Take the numbers that the scene's text quotes, as soon as the tab has them."""
        if not self._presenter.figures and self._shows_scene():
            sections = self._session.tab.sections(False)
            self._presenter.figures = next((section.figures for section in sections), {})

    def _point_at_scene(self) -> None:
        if scene := self._presenter.scene:
            tab = self._session.tabs[scene.tab]
            if isinstance(tab, ExperimentTab):
                tab.row, tab.picture = min(scene.row, tab.row_count() - 1), scene.picture

    def _stays_in_scene(self) -> bool:
        """The room's own pulls are part of a scene, and a reveal keeps them."""
        session = self._session
        if session.tab is session.live and session.live.setup.by_hand:
            return self._shows_scene("at", "by_hand")
        return self._shows_scene()

    def _shows_scene(self, *but_for: str) -> bool:
        scene, tab = self._presenter.scene, self._session.tab
        if not scene or scene.tab != tab.name:
            return False
        free = (*but_for, "predict") if isinstance(scene.setup, Live) else ()
        return bool(scene.setup == replace(tab.setup, **{k: getattr(scene.setup, k) for k in free}))
