"""A tab's settings as named texts, and back. Every source of settings is checked here."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bandits import PRESETS, Policy, limits, ucb1
from bandits.engine.batch import check_sizes
from bandits.problems.problem import Problem
from tui.language.errors import describe
from tui.language.i18n import InputError, unknown
from tui.language.plain import inert
from tui.settings import policies
from tui.settings.numbers import count, half_width, items, number, numbers, written
from tui.settings.setups import (
    SWEPT_VALUES,
    Bandit,
    HandPulls,
    Hoeffding,
    Live,
    Setup,
    Study,
    Sweep,
)

MOST_ROWS, MOST_TAILS, LONGEST_NAME = 24, 200, 40

AnySetup = TypeVar("AnySetup", bound=Setup)
Item = TypeVar("Item")


class FieldError(InputError):
    def __init__(self, field: str, cause: ValueError) -> None:
        super().__init__("in_field", field=field, what=describe(cause))
        self.field, self.cause = field, describe(cause)


def keys(setup: Setup) -> tuple[str, ...]:
    """The fields that a tab has, in the order in which they take effect."""
    if isinstance(setup, Hoeffding):
        return "mu", "n", "u", "trials", "delta", "seed"
    shared = "means", "names", "shuffle", "seed", "policy"
    if isinstance(setup, Live):
        return *shared, "c", "run", "at", "by_hand", "compare", "compare_by_hand", "predict"
    swept = ("param", "values") if isinstance(setup, Sweep) else ()
    return *shared, *swept, "c", "horizon", "runs"


def edit(setup: AnySetup, values: Mapping[str, Any]) -> AnySetup:
    """A copy with some fields changed. Values are texts, but for `names` and the two switches."""
    for key in values:
        if key not in keys(setup):
            raise unknown("key", key, keys(setup))
    for key in keys(setup):
        if key in values:
            try:
                setup = replace(setup, **_changes(setup, key, values))
            except ValueError as error:
                raise FieldError(key, error) from error
    if isinstance(setup, Study):
        check_sizes(setup.horizon, setup.runs, setup.seed)
    if isinstance(setup, Hoeffding):
        limits.whole("rows", len(setup.mu) * len(setup.n) * len(setup.u), 1, MOST_TAILS)
    return setup


def texts(setup: Setup) -> dict[str, Any]:
    """What `edit` turns back into the same settings."""
    found: dict[str, Any] = {}
    for key in keys(setup):
        if key == "policy" and isinstance(setup, Study):
            found[key] = _text(setup.policies, "; ")
        elif key == "means" and isinstance(setup, Bandit) and setup.preset:
            found[key] = setup.preset
        elif key in ("names", "shuffle", "predict"):
            found[key] = getattr(setup, key)
        elif key.endswith("by_hand"):
            found[key] = ", ".join(f"{t}:{arm}" for t, arm in getattr(setup, key))
        elif key != "c":
            found[key] = _text(getattr(setup, key))
    return found


def _text(value: Any, separator: str = ", ") -> str:
    if isinstance(value, tuple):
        return separator.join(map(_text, value))
    if isinstance(value, Policy):
        return policies.text_of(value)
    return written(value) if isinstance(value, int | float) else value or ""


def _changes(setup: Any, key: str, values: Mapping[str, Any]) -> dict[str, Any]:
    value = values[key]
    if key in ("shuffle", "predict"):
        return {key: switch(value)}
    if key == "names":
        return {key: _names(value, len(setup.means))}
    if not isinstance(value, str):
        raise InputError("not_text")
    if key in _SIMPLE:
        changes = {key: _SIMPLE[key](value)}
    elif key.endswith("by_hand"):
        changes = {key: _hand_pulls(value, setup)}
    elif key == "policy":
        changes = _with_policies(setup, policies.parse(value), values)
    elif key == "param":
        changes = _sweeping(setup, policies.parameter(type(setup.policies[0]), half_width(value)))
    elif key == "values":
        changes = _with_values(setup, value)
    else:
        changes = _with_c(setup, value, values)
    if key == "means" and changes[key] != setup.means:
        changes["names"] = ()
    if (
        isinstance(setup, Live)
        and key in ("means", "seed", "run")
        and changes[key] != getattr(setup, key)
    ):
        changes |= {"by_hand": (), "compare_by_hand": ()}  # They were another run's.
    return changes


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError("not_a_switch")
    return value


def _means(text: str) -> tuple[float, ...]:
    word = half_width(text).lower()
    if word in PRESETS:
        return PRESETS[word]
    if word[:1].isalpha() and not word.startswith(("nan", "inf")):
        raise unknown("problem", word, PRESETS)
    return Problem(numbers(text)).means


def _names(names: object, arms: int) -> tuple[str, ...]:
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError("not_names")
    if names and len(names) != arms:
        raise InputError("names_count", names=len(names), arms=arms)
    shown = tuple(inert(name) for name in names)
    if not all(0 < len(name.strip()) <= LONGEST_NAME for name in shown):
        raise InputError("name_length", most=LONGEST_NAME)
    return shown


def _hand_pulls(text: str, setup: Live) -> HandPulls:
    pulls = {}
    for pair in re.findall(r"[^,;\s]+", text):
        t, _, arm = half_width(pair).partition(":")
        when = limits.whole("t", count(t), 1, setup.at)
        pulls[when] = limits.whole("arm", count(arm), 0, len(setup.means) - 1)
    return tuple(sorted(pulls.items()))


def _distinct(rows: Iterable[Item], most: int = MOST_ROWS) -> tuple[Item, ...]:
    found = tuple(dict.fromkeys(rows))
    if len(found) > most:
        raise InputError("too_many", most=most)
    return found


def _only(chosen: Sequence[Item]) -> Item:
    if len(chosen) > 1:
        raise InputError("only_one")
    return chosen[0]


def _with_policies(
    setup: Setup, chosen: Sequence[Policy], given: Mapping[str, Any]
) -> dict[str, Any]:
    if isinstance(setup, Live):
        return {"policy": _only(chosen)}
    if not isinstance(setup, Sweep):
        return {"policies": _distinct(chosen)}
    names = policies.parameters(type(_only(chosen)))
    if not names:
        raise InputError("nothing_to_sweep", policy=policies.name_of(chosen[0]))
    setup = replace(setup, policies=tuple(chosen))
    if "param" in given:
        return {"policies": setup.policies}
    param = setup.param if setup.param in names else names[0]
    return {"policies": setup.policies} | _sweeping(setup, param)


def _sweeping(setup: Sweep, param: str) -> dict[str, Any]:
    if param == setup.param:
        return {}
    now = policies.values_of(setup.policies[0])[param]
    around = _distinct(now * factor for factor in (0.25, 0.5, 1, 2, 4))
    return {"param": param, "values": SWEPT_VALUES.get(param, around)}


def _with_values(setup: Sweep, text: str) -> dict[str, Any]:
    values = _distinct(numbers(text))
    for value in values:
        policies.varied(setup.policies[0], setup.param, value)
    return {"values": values}


def _with_c(setup: Live | Study, text: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """c is UCB1's: each value given takes the place of the UCB1 that was there."""
    if isinstance(setup, Sweep) and setup.param == "c":
        if "values" in given:
            raise InputError("c_twice")
        return _with_values(setup, text)
    chosen = (setup.policy,) if isinstance(setup, Live) else setup.policies
    others = [policy for policy in chosen if type(policy) is not ucb1]
    if len(others) == len(chosen):
        raise InputError("no_ucb1")
    if re.search(r"ucb1\s*[:(]", half_width(given.get("policy", "")).lower()):
        raise InputError("c_twice")
    if isinstance(setup, Live):
        return {"policy": ucb1(number(text))}
    return {"policies": _distinct([*others, *map(ucb1, numbers(text))])}


def _whole(name: str, low: int, high: int) -> Callable[[str], int]:
    return lambda text: limits.whole(name, count(text), low, high)


def _share(name: str, low: float = 0) -> Callable[[str], float]:
    return lambda text: limits.real(name, number(text), low, 1)


def _list(read: Callable[[str], Item]) -> Callable[[str], tuple[Item, ...]]:
    return lambda text: _distinct(map(read, items(text)), MOST_TAILS)


read_t = _whole("t", 0, limits.MAX_STEPS)
read_times = _list(read_t)

_SIMPLE: dict[str, Callable[[str], Any]] = {
    "means": _means,
    "seed": _whole("seed", 0, limits.MAX_SEED),
    "run": _whole("run", 0, limits.MAX_RUNS - 1),
    "at": read_t,
    "compare": lambda text: _only(policies.parse(text)) if text else None,
    "horizon": _whole("horizon", 1, limits.MAX_HORIZON),
    "runs": _whole("runs", 1, limits.MAX_RUNS),
    "mu": _list(_share("mu")),
    "n": _list(_whole("n", 1, limits.MAX_SAMPLE)),
    "u": _list(_share("u")),
    "trials": _whole("trials", 1, limits.MAX_TRIALS),
    "delta": _share("delta", limits.MIN_POSITIVE),
}
