"""From command-line flags to settings, and from settings back to a command."""

import shlex
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from bandits import ucb1
from tui.language.i18n import InputError
from tui.settings import fields, plugin, policies
from tui.settings.numbers import items
from tui.settings.setups import DEFAULTS, Live, Settings, Setup, Study, Sweep


def load_policies(flags: Mapping[str, Any]) -> list[str]:
    """Run the files that `--policy` names. Returns the policies as plain texts."""
    return [plugin.load(text) for text in flags.get("policy", [])]


def apply(settings: Settings, flags: Mapping[str, Any], opened: Collection[str]) -> Settings:
    """Each flag changes every tab that has such a field.

    `--policy` and `--c` mean different things on different tabs, so they go to the `opened` ones.
    Live and the comparison take a policy even when they are not open.
    """
    chosen = load_policies(flags)
    setups = {}
    try:
        for tab, setup in settings.setups.items():
            values = {key: flags[key] for key in fields.keys(setup) if key in flags}
            if tab not in opened:
                values.pop("c", None)
            if chosen:
                _choose_policies(tab, setup, values, chosen, opened)
            if tab == "live" and "c" in flags and (tab not in opened or len(opened) > 1):
                _lend_c(values, flags["c"], chosen)
            setups[tab] = fields.edit(setup, values)
    except fields.FieldError as error:
        raise InputError("in_field", field=flag_name(error.field), what=error.cause) from error
    shown = {key: flags[key] for key in ("hide_truth", "lang", "theme", "ascii") if key in flags}
    return replace(settings, setups=setups, **shown)


def _choose_policies(
    tab: str,
    setup: Setup,
    values: dict[str, Any],
    chosen: list[str],
    opened: Collection[str],
) -> None:
    values.pop("policy", None)
    first, alone = policies.parse(chosen[0])[0], set(opened) == {tab}
    if isinstance(setup, Sweep):
        can_sweep = tab in opened and policies.values_of(first)
        if alone or can_sweep or "param" in values:
            values["policy"] = "; ".join(chosen) if alone else chosen[0]
    elif isinstance(setup, Live):
        values["policy"] = chosen[0]
        if len(chosen) == 2 and alone:
            values["compare"] = chosen[1]
    elif isinstance(setup, Study) and (tab in opened or (tab == "policies" and len(chosen) > 1)):
        values["policy"] = "; ".join(chosen)
    elif tab == "policies":
        values["policy"] = f"{fields.texts(setup)['policy']}; {chosen[0]}"


def _lend_c(values: dict[str, Any], text: str, chosen: list[str]) -> None:
    """A list of c is meant for another tab. Live takes its first, if Live shows UCB1."""
    values.pop("c", None)
    if not chosen or type(policies.parse(chosen[0])[0]) is ucb1:
        values.pop("policy", None)
        values["c"] = items(text)[0]


def flag_name(key: str) -> str:
    return "--" + key.replace("_", "-")


def command(report: str, flags: Mapping[str, Any]) -> str:
    words = ["python", "-m", "tui", "report", report]
    for key, value in flags.items():
        for one in value if isinstance(value, list) else [value]:
            words += [flag_name(key)] if one is True else [flag_name(key), one]
    return shlex.join(words)


def flags_for(tab: str, setup: Setup) -> dict[str, Any]:
    """The flags that give a tab these settings. `--means` is always among them."""
    usual, flags = fields.texts(DEFAULTS[tab]), {}
    for key, text in fields.texts(setup).items():
        if key != "names" and (text != usual[key] or key in ("means", "at")):
            flags[key] = text.replace(", ", ",") if isinstance(text, str) else text
    if "policy" in flags and isinstance(setup, Live | Study):
        chosen = setup.policies if isinstance(setup, Study) else [setup.policy]
        flags["policy"] = [policies.flag_of(policy) for policy in chosen]
    if isinstance(setup, Sweep) and "policy" in flags:
        flags |= {"param": setup.param, "values": fields.texts(setup)["values"].replace(" ", "")}
    if isinstance(setup, Live) and setup.compare:
        del flags["compare"]  # On the command line, it is the second policy.
        flags["policy"] = [policies.flag_of(policy) for policy in (setup.policy, setup.compare)]
    return flags
