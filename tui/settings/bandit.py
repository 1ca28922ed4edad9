"""The settings of every tab that has arms: the problem, and the luck."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bandits import PRESETS, Policy, streams, ucb1
from bandits.problems.problem import Problem
from tui.language.i18n import InputError, unknown
from tui.language.plain import inert
from tui.settings.numbers import half_width, numbers
from tui.settings.readers import read_seed
from tui.settings.setting import (
    DIALOG,
    FLAG,
    LESSON_DEFAULTS,
    Changes,
    Setting,
    as_text,
    setting,
    switch,
)
from tui.settings.setup import Setup

LONGEST_NAME = 40
ANYWHERE = (FLAG, DIALOG, LESSON_DEFAULTS)
SEED = Setting(read_seed, places=ANYWHERE)


def _read_means(text: str) -> tuple[float, ...]:
    word = half_width(text).lower()
    if word in PRESETS:
        return PRESETS[word]
    if word[:1].isalpha() and not word.startswith(("nan", "inf")):
        raise unknown("problem", word, PRESETS)
    return Problem(numbers(text)).means


def _preset(means: tuple[float, ...]) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == means), None)


def _write_means(means: tuple[float, ...]) -> str:
    return _preset(means) or as_text(means)


def _with_names(setup: "Bandit", names: object, given: Mapping[str, Any]) -> Changes:
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError("not_names")
    if names and len(names) != len(setup.means):
        raise InputError("names_count", names=len(names), arms=len(setup.means))
    shown = tuple(inert(name) for name in names)
    if not all(0 < len(name.strip()) <= LONGEST_NAME for name in shown):
        raise InputError("name_length", most=LONGEST_NAME)
    return {"names": shown}


@dataclass(frozen=True)
class Bandit(Setup):
    means: tuple[float, ...] = setting(
        PRESETS["easy"], Setting(_read_means, write=_write_means, places=ANYWHERE)
    )
    names: tuple[str, ...] = setting(
        (),
        Setting(
            apply=_with_names,
            write=tuple,
            typed_as=list,
            places=[LESSON_DEFAULTS],
            reset_by=["means"],
        ),
    )
    shuffle: bool = switch(FLAG, LESSON_DEFAULTS)
    seed: int = setting(4, SEED)

    @cached_property
    def _order(self) -> list[int]:
        arms = len(self.means)
        return streams.arm_order(self.seed, arms) if self.shuffle else list(range(arms))

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.means[arm] for arm in self._order)

    @property
    def preset(self) -> str | None:
        return _preset(self.means)

    def name(self, arm: int) -> str:
        return self.names[self._order[arm]] if self.names else str(arm)

    def bandit(self) -> dict[str, Any]:
        """These arms and this luck, as arguments for another tab's setup."""
        return {one.attribute: getattr(self, one.attribute) for one in Bandit.declared().values()}

    def form(self, hide_truth: bool) -> dict[str, str]:
        return super().form(hide_truth) | {"means": "" if hide_truth else as_text(self.means)}


class Ring:
    """The problems that one key goes through: the presets, and a tab's own means if it had any."""

    def __init__(self) -> None:
        self._own: list[dict[str, Any]] = []

    def turn(self, setup: Bandit, direction: int) -> dict[str, Any]:
        """The edit that leads to the next problem, or to the previous one."""
        now = {key: setup.texts()[key] for key in ("means", "names")}
        if not setup.preset or setup.names:
            self._own = [now]
        ring = [*({"means": name, "names": ()} for name in PRESETS), *self._own]
        return ring[(ring.index(now) + direction) % len(ring)]


def check_c_applies(chosen: Sequence[Policy], given: Mapping[str, Any]) -> None:
    """The shorthand c is UCB1's, and may not contradict a c that is given with the policy."""
    if not any(type(policy) is ucb1 for policy in chosen):
        raise InputError("no_ucb1")
    if re.search(r"ucb1\s*[:(]", half_width(given.get("policy", "")).lower()):
        raise InputError("c_twice")
