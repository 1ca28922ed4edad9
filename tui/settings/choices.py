"""What a dialog's list offers: each policy and each problem, with a line on what it is."""

import contextlib
from typing import NamedTuple

from bandits import PROBLEMS
from bandits.policies.catalogue import BUILT_IN
from tui.language.i18n import knows, tr
from tui.settings import policies
from tui.settings.bandit import Bandit


class Choice(NamedTuple):
    text: str
    """As it would be typed."""
    name: str
    about: str


def policy_choices(setup: Bandit) -> list[Choice]:
    """Those that suit the problem. A student's own come first."""
    found = []
    for name in *policies.LOADED, *BUILT_IN:
        with contextlib.suppress(ValueError):
            (policy,) = policies.parse(name)
            setup.check_policies([policy])
            found.append(Choice(policies.text_of(policy), policies.family(policy), _about(name)))
    return found


def _about(name: str) -> str:
    if name in policies.LOADED:
        return tr("about_policy.own", origin=policies.LOADED[name][1])
    return tr(f"about_policy.{name}") if knows(f"about_policy.{name}") else ""


def problem_choices() -> list[Choice]:
    return [Choice(name, tr(f"problem.{name}"), tr(f"about_problem.{name}")) for name in PROBLEMS]
