"""What the edit dialog offers on each tab."""

from bandits import ucb1
from tui.settings import fields, policies
from tui.settings.numbers import written
from tui.settings.setups import Bandit, Live, Setup, Sweep

_OFFERED = (
    "means", "c", "seed", "policy", "run", "param", "values", "horizon", "runs",
    "mu", "n", "u", "trials", "delta",
)  # fmt: skip


def initial_values(setup: Setup, hide_truth: bool) -> dict[str, str]:
    """A field that is left as it is here changes nothing, so a blank can hide the means."""
    texts = fields.texts(setup)
    if isinstance(setup, Bandit):
        texts["means"] = "" if hide_truth else ", ".join(map(written, setup.means))
    if isinstance(setup, Live):
        texts["c"] = ""
        if type(setup.policy) is ucb1:
            texts |= {"policy": "ucb1", "c": written(setup.policy.c)}
        return {key: texts[key] for key in _OFFERED if key in texts}
    if isinstance(setup, Sweep) and len(policies.values_of(setup.policies[0])) == 1:
        texts["policy"] = policies.name_of(setup.policies[0])
    order = [key for key in fields.keys(setup) if key != "seed"] + ["seed"]
    return {key: texts[key] for key in order if key in _OFFERED and key in texts}
