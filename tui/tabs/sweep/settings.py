"""The settings of the sweep: one policy, at several values of one parameter."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from bandits import Policy
from tui.language.i18n import InputError
from tui.settings import policies, study
from tui.settings.numbers import half_width, numbers
from tui.settings.readers import distinct, one_policy
from tui.settings.setting import FLAG, Changes, Setting, setting
from tui.settings.setup import Opened, compact
from tui.settings.study import Study

USUAL_VALUES: dict[str, tuple[float, ...]] = {
    "c": (0.05, 0.1, 0.25, 0.5, 1, 2, 4),
    "epsilon": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3),
    "d": (0.03, 0.1, 0.2, 0.3, 0.5, 1),
    "m": (3, 10, 30, 100, 300, 1000, 3000),
    "initial": (0.25, 0.5, 0.75, 1, 2, 4),
    "pseudo_count": (1, 3, 10, 30, 100, 300),
}


def _with_policy(setup: "Sweep", text: str, given: Mapping[str, Any]) -> Changes:
    policy = one_policy(text)
    names = policies.parameters(type(policy))
    if not names:
        raise InputError("nothing_to_sweep", policy=policies.name_of(policy))
    changes: Changes = {"policies": (policy,)}
    if "param" in given or setup.param in names:
        return changes
    return changes | _sweeping(replace(setup, **changes), names[0])


def _with_param(setup: "Sweep", text: str, given: Mapping[str, Any]) -> Changes:
    return _sweeping(setup, policies.parameter(type(setup.policies[0]), half_width(text)))


def _sweeping(setup: "Sweep", param: str) -> Changes:
    if param == setup.param:
        return {}
    now = policies.values_of(setup.policies[0])[param]
    around = distinct(now * factor for factor in (0.25, 0.5, 1, 2, 4))
    return {"param": param, "values": USUAL_VALUES.get(param, around)}


def _with_values(setup: "Sweep", text: str, given: Mapping[str, Any]) -> Changes:
    values = distinct(numbers(text))
    for value in values:
        policies.varied(setup.policies[0], setup.param, value)
    return {"values": values}


def _with_c(setup: "Sweep", text: str, given: Mapping[str, Any]) -> Changes:
    if setup.param != "c":
        return study.with_c(setup, text, given)
    if "values" in given:
        raise InputError("c_twice")
    return _with_values(setup, text, given)


@dataclass(frozen=True)
class Sweep(Study):
    policies: tuple[Policy, ...] = setting(
        (), Setting(apply=_with_policy, write=study.write_policies, key="policy")
    )
    param: str = setting("c", Setting(apply=_with_param, after="policy"))
    values: tuple[float, ...] = setting(
        USUAL_VALUES["c"], Setting(apply=_with_values, after="param")
    )
    c: None = setting(None, Setting(apply=_with_c, write=None, places=[FLAG]))

    def row_policies(self) -> tuple[Policy, ...]:
        return tuple(policies.varied(self.policies[0], self.param, v) for v in self.values)

    def form(self, hide_truth: bool) -> dict[str, str]:
        form = super().form(hide_truth)
        if len(policies.values_of(self.policies[0])) == 1:  # Its one value is the swept one.
            form["policy"] = policies.name_of(self.policies[0])
        return form

    def rows_from(self, chosen: list[str], flags: Mapping[str, Any], opened: Opened) -> list[str]:
        if opened is Opened.ALONE:
            return chosen
        can_sweep = opened is not Opened.NO and policies.values_of(policies.parse(chosen[0])[0])
        return chosen[:1] if can_sweep or "param" in flags else []

    def to_flags(self, defaults: Self) -> dict[str, Any]:
        flags = super().to_flags(defaults)
        if "policy" in flags:
            flags |= {"param": self.param, "values": compact(self.texts()["values"])}
        return flags
