"""A problem and its arms, in words."""

from tui.language.i18n import tr
from tui.settings.bandit import Bandit


def problem_facts(setup: Bandit, hide_truth: bool = False) -> list[str]:
    if hide_truth:
        return [tr("fact.hidden")]
    means = setup.problem.means
    listed = f"μ = {' '.join(f'{mean:g}' for mean in means)}" if len(means) <= 10 else ""
    name = tr(f"problem.{setup.preset}") if setup.preset else ""
    return list(filter(None, [name, listed or tr("fact.arms", arms=len(means))]))


def arm_name(setup: Bandit, arm: int) -> str:
    """An arm as a sentence calls it."""
    return setup.name(arm) if setup.names else tr("word.arm", arm=arm)
