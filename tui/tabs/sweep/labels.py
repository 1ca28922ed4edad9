"""The names of a sweep's rows and curves."""

import math

from tui.language.i18n import knows, tr
from tui.settings import policies
from tui.tabs.sweep.settings import Case, Sweep
from tui.tabs.sweep.swept import ROOT_OF_C, Swept


def value_text(value: float) -> str:
    """A small power of 2 is written as the books write it: 1/128."""
    if 2**-20 <= value < 0.1 and math.log2(value).is_integer():
        return f"1/{1 / value:.0f}"
    return f"{value:g}"


def parameter(family: Swept) -> str:
    return tr(f"swept.{family.param}") if family.varies_problem else family.symbol


def shared_parameter(setup: Sweep) -> str:
    """The name of what varies, in all the rows."""
    if len(set(setup.params)) > 1:
        return tr("swept.parameter")
    return parameter(setup.families[0])


def policy(family: Swept) -> str:
    """The policy, with the parameters that stay as they are."""
    if family.varies_problem:
        return policies.label(family.policy)
    varied = "c" if family.param == ROOT_OF_C else family.param
    fixed = [
        f"{Swept(family.policy, name).symbol}={value:g}"
        for name, value in policies.values_of(family.policy).items()
        if name != varied
    ]
    name = policies.name_of(family.policy)
    return " ".join([tr(f"family.{name}") if knows(f"family.{name}") else name, *fixed])


def setting(setup: Sweep, case: Case) -> str:
    return f"{parameter(setup.families[case.family])} = {value_text(case.value)}"


def row(setup: Sweep, case: Case) -> str:
    """Enough to tell a row from the others."""
    if len(setup.policies) == 1:
        return setting(setup, case)
    return policy(setup.families[case.family]) + tr("word.comma") + setting(setup, case)
