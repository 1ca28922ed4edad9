"""All that the app is showing, and what each key does to it. No Textual here."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from bandits import PRESETS
from tui.language import i18n
from tui.language.i18n import tr
from tui.lessons.presenter import Presenter
from tui.settings import fields
from tui.settings.setups import DEFAULTS, Live, Settings, Study
from tui.tabs.hoeffding.tab import HoeffdingTab
from tui.tabs.live.tab import LiveTab
from tui.tabs.policies.tab import PoliciesTab
from tui.tabs.pulls.tab import PullsTab
from tui.tabs.shared.experiment_tab import ExperimentTab
from tui.tabs.shared.study_tab import StudyTab
from tui.tabs.shared.tab import Tab
from tui.tabs.sweep.tab import SweepTab
from tui.work.jobs import Jobs


class Session:
    def __init__(self, settings: Settings, presenter: Presenter) -> None:
        self.jobs, self.presenter, self.message = Jobs(), presenter, ""
        self.hide_truth, self.theme, self._ascii = (
            settings.hide_truth,
            settings.theme,
            settings.ascii,
        )
        setups: Mapping[str, Any] = settings.setups
        self.live = LiveTab(setups["live"], self.tell)
        self.pulls = PullsTab("pulls", setups["pulls"], self.jobs)
        self.sweep = SweepTab("sweep", setups["sweep"], self.jobs)
        self.experiments: list[ExperimentTab[Any]] = [
            HoeffdingTab("hoeffding", setups["hoeffding"], self.jobs),
            PoliciesTab("policies", setups["policies"], self.jobs),
            self.pulls,
            self.sweep,
        ]
        self.tabs: dict[str, Tab] = {tab.name: tab for tab in (self.live, *self.experiments)}
        self.tab = self.tabs[settings.tab]
        self.came_from: str | None = None
        self._own_problem: dict[str, dict[str, Any]] = {}
        self._point_at_scene()
        self._plan_jobs()

    @property
    def settings(self) -> Settings:
        setups = {name: tab.setup for name, tab in self.tabs.items()}
        return Settings(
            setups, self.tab.name, self.hide_truth, i18n.language(), self.theme, self._ascii
        )

    def tell(self, message: str) -> None:
        self.message = message

    def act(self, action: str) -> None:
        """Do what a key stands for; see `keys.KEYS`."""
        self._actions()[action]()
        self._plan_jobs()

    def _actions(self) -> dict[str, Callable[[], object]]:
        live = self.live
        return {
            "step": partial(live.step, 1),
            "back": partial(live.step, -1),
            "decade": partial(live.jump, 1),
            "decade_back": partial(live.jump, -1),
            "play": live.play,
            "faster": partial(live.change_speed, 1),
            "slower": partial(live.change_speed, -1),
            "restart": live.restart,
            "event": partial(live.next_event, self.hide_truth),
            "pull": live.enter,
            "predict": live.predict,
            "pin": live.pin,
            "to_table": lambda: self.show(self.came_from or "live"),
            "worst": partial(self._watch, "worst"),
            "median": partial(self._watch, "median"),
            "picture": self._next_picture,
            "next_policy": partial(self._choose_policy, 1),
            "previous_policy": partial(self._choose_policy, -1),
            "up": partial(self.tab.move, -1),
            "down": partial(self.tab.move, 1),
            "defaults": partial(self.tab.load, DEFAULTS[self.tab.name]),
            "problem": partial(self._change_problem, 1),
            "problem_back": partial(self._change_problem, -1),
            "truth": self._toggle_truth,
            "next_scene": self.next_scene,
            "previous_scene": self._previous_scene,
            "to_scene": self._stage,
            "language": lambda: i18n.use("zh" if i18n.language() == "en" else "en"),
            "theme": self._toggle_theme,
            **{f"tab_{name}": partial(self.show, name) for name in self.tabs},
        }

    def show(self, name: str) -> None:
        self.tab = self.tabs[name]
        self.live.playing &= name == "live"

    def edit(self, values: Mapping[str, Any]) -> None:
        """Change the visible tab's settings; on `ValueError`, nothing has changed."""
        if values:
            self.tab.load(fields.edit(self.tab.setup, values))
            self._plan_jobs()

    def _plan_jobs(self) -> None:
        """The visible tab, then the others, then the lecture's other problem."""
        setups = [
            tab.setup for tab in sorted(self.experiments, key=lambda tab: tab is not self.tab)
        ]
        other = {"easy": PRESETS["hard"], "hard": PRESETS["easy"]}
        later = [
            replace(s, means=other[s.preset])
            for s in setups
            if isinstance(s, Study) and s.preset in other
        ]
        self.jobs.want([setup.specs for setup in (*setups, *later)])

    def _watch(self, which: str) -> None:
        if (
            isinstance(self.tab, StudyTab)
            and not self.hide_truth
            and (setup := self.tab.watch(which))
        ):
            self.came_from = self.tab.name
            self.tell(tr(f"message.{which}", run=setup.run, t=f"{setup.at:,}"))
            self.live.load(setup)
            self.show("live")

    def _next_picture(self) -> None:
        if isinstance(self.tab, ExperimentTab):
            self.tab.picture += 1

    def _choose_policy(self, direction: int) -> None:
        self.pulls.policy += direction

    def _change_problem(self, direction: int) -> None:
        """Through the presets, and back to the tab's own means if it had any."""
        setup = self.tab.setup
        now = {key: fields.texts(setup)[key] for key in ("means", "names")}
        if not setup.preset or setup.names:
            self._own_problem[self.tab.name] = now
        ring = [{"means": name, "names": ()} for name in PRESETS]
        ring += filter(None, [self._own_problem.get(self.tab.name)])
        self.edit(ring[(ring.index(now) + direction) % len(ring)])

    def _toggle_truth(self) -> None:
        self.hide_truth = not self.hide_truth

    def _toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    def next_scene(self) -> None:
        presenter = self.presenter
        if presenter.scene and presenter.asking:
            presenter.revealed = True
            if not self._stays_in_scene():
                self._stage()
            self.hide_truth = False
            if self.tab is self.live:
                self.live.reveal()
        elif presenter.turn(1):
            self._stage()
        else:
            self.tell(tr("message.lesson_end"))
        self._plan_jobs()

    def _previous_scene(self) -> None:
        if self.presenter.revealed:
            self.presenter.revealed = False
        elif self.presenter.scene:
            self.presenter.turn(-1)
        self._stage()

    def _stage(self) -> None:
        """Put the scene's tab and settings on screen."""
        if scene := self.presenter.scene:
            setup, revealed = scene.setup, self.presenter.revealed
            self.show(scene.tab)
            self.tab.load(
                replace(setup, predict=False) if revealed and isinstance(setup, Live) else setup
            )
            self.hide_truth, self.came_from = scene.hide_truth and not revealed, None
            self._point_at_scene()
            self.note_figures()

    def _point_at_scene(self) -> None:
        if (scene := self.presenter.scene) and isinstance(
            tab := self.tabs[scene.tab], ExperimentTab
        ):
            tab.row, tab.picture = min(scene.row, tab.row_count() - 1), scene.picture

    def _stays_in_scene(self) -> bool:
        """The room's own pulls are part of a scene, and a reveal keeps them."""
        played = self.tab is self.live and bool(self.live.setup.by_hand)
        return self._shows_scene(*(("at", "by_hand") if played else ()))

    def _shows_scene(self, *but_for: str) -> bool:
        scene = self.presenter.scene
        if not scene or scene.tab != self.tab.name:
            return False
        free = (*but_for, "predict") if isinstance(scene.setup, Live) else ()
        return bool(
            scene.setup == replace(self.tab.setup, **{k: getattr(scene.setup, k) for k in free})
        )

    @property
    def on_detour(self) -> bool:
        return self.presenter.scene is not None and not self._stays_in_scene()

    def note_figures(self) -> None:
        """Take the figures that the scene's text quotes, as soon as the tab has them."""
        if not self.presenter.figures and self._shows_scene():
            self.presenter.figures = next((s.figures for s in self.tab.sections(False)), {})
