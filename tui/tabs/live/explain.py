"""A policy's rule, and why it chooses the next arm, from the terms of its own decision.

The catalogue may have words for a policy by name. Any other is explained by the kind of its scores.
"""

import math

import numpy as np

from bandits import Decision
from tui.language import numerals
from tui.language.i18n import knows, sentences, tr
from tui.language.numerals import score
from tui.settings import policies
from tui.tabs.live.moment import Moment


def rule(moment: Moment) -> str:
    """The rule that chooses the next pull, with this pull's numbers in it."""
    name, kind = moment.decision.rule, moment.decision.kind
    keys = f"rule.{name}_{kind}", f"rule.{name}", f"rule.{kind}"
    return tr(next(filter(knows, keys)), **_rule_values(moment))


def _rule_values(moment: Moment) -> dict[str, str]:
    decision, parameters = moment.decision, policies.values_of(moment.run.policy)
    values = {"step": "1/N"}  # A Q that is given no step is a plain mean.
    values |= {name: f"{value:g}" for name, value in parameters.items()}
    values |= {name: _short(value) for name, value in decision.values.items()}
    if "m" in parameters:
        turns_left = np.maximum(0, parameters["m"] - decision.counts).sum()
        values["until"] = f"{moment.run.t + turns_left:,.0f}"
    return values | {"t": str(decision.t), "arms": str(len(moment.arms))}


def _short(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def tie(moment: Moment) -> str:
    """Which arms are level with the chosen one, and what settled it."""
    tied = moment.decision.tied
    if not tied:
        return ""
    named = tied if len(tied) <= 4 and not moment.setup.names else tied[:3]
    others = tr("word.comma").join(map(moment.name, named))
    if len(named) < len(tied):
        others = tr("word.and_more", named=others, more=len(tied) - len(named))
    if moment.decision.warming_up:
        return tr("tie.untried", others=others)
    if moment.run.ties == "random":
        return tr("tie.random", others=others)
    return tr("tie.first" if moment.setup.names else "tie.lowest", others=others)


def choice(moment: Moment, key: str) -> str:
    """The next arm and the reason for it, in the sentence that has this key."""
    arm = moment.name(moment.decision.arm)
    return sentences([tr(key, policy=moment.policy, arm=arm, why=_reason(moment)), tie(moment)])


def _reason(moment: Moment) -> str:
    decision, arm = moment.decision, moment.decision.arm
    if decision.warming_up:
        return tr("why.untried")
    match decision.kind:
        case "index":
            return _highest_bound(moment)
        case "estimate":
            return _highest_estimate(moment)
        case "chance":
            return tr("why.chance", chance=numerals.percent(decision.terms["chance"][arm]))
        case "draw":
            return tr("why.draw", posterior=posterior(decision, arm), result=_result(decision))
        case "turn":
            key = "why.turn_of_survivors" if "out" in decision.terms else "why.turn"
            return tr(key, pulls=f"{decision.counts[arm]:,.0f}")
        case "commit" if decision.terms["out"].any():
            return tr("why.committed")
        case "commit":
            return tr("why.commits", mean=_mean(moment))
        case "choice":
            return tr("why.selected")
    return tr("why.score", result=_result(decision))


def _highest_bound(moment: Moment) -> str:
    decision, arm = moment.decision, moment.decision.arm
    if not decision.counts[arm]:
        return tr("why.untried")
    if "pulls" in decision.terms and math.isinf(decision.scores[arm]):
        return tr("why.forgotten")
    bonus = score(decision.terms["bonus"][arm], digits(decision))
    return _worked_out(moment, f"{_estimate(moment)} + {bonus}")


def _highest_estimate(moment: Moment) -> str:
    decision = moment.decision
    if decision.explores:
        return tr("why.explores", test=coin(decision))
    result = _worked_out(moment, "Q" if "estimate" in decision.terms else _mean(moment))
    if "coin" in decision.values:
        return tr("why.exploits", test=coin(decision), result=result)
    return result


def _worked_out(moment: Moment, otherwise: str) -> str:
    """The chosen arm's score as a sum that a student can check, and the runner-up's."""
    decision, left = moment.decision, otherwise
    if knows(key := f"sum.{decision.rule}"):
        paid, pulls = _paid_and_pulls(moment)
        left = tr(key, **_rule_values(moment), s=paid, n=pulls, ln=f"{math.log(decision.t):.3f}")
    return f"{left} = {_result(decision)}"


def _estimate(moment: Moment) -> str:
    decision = moment.decision
    if "estimate" in decision.terms:
        return score(decision.estimates[decision.arm], digits(decision))
    return _mean(moment)


def _mean(moment: Moment) -> str:
    return "{}/{}".format(*_paid_and_pulls(moment))


def _paid_and_pulls(moment: Moment) -> tuple[str, str]:
    decision, arm = moment.decision, moment.decision.arm
    return moment.paid(decision.sums[arm]).replace(",", ""), f"{decision.counts[arm]:.0f}"


def _result(decision: Decision) -> str:
    top = score(decision.scores[decision.arm], digits(decision))
    if decision.tied or len(decision.scores) == 1:
        return top
    return f"{top} > {score(_runner_up(decision), digits(decision))}"


def _runner_up(decision: Decision) -> float:
    return float(np.delete(decision.scores, decision.arm).max(initial=-math.inf))


def digits(decision: Decision) -> int:
    """The decimals that tell the highest score from the next."""
    return numerals.digits_to_part(float(decision.scores[decision.arm]), _runner_up(decision))


def coin(decision: Decision) -> str:
    """The uniform number that decides whether to explore, against ε."""
    thrown, epsilon = decision.values["coin"], decision.values["epsilon"]
    shown = score(thrown, numerals.digits_to_part(thrown, epsilon))
    return f"{shown} {'<' if thrown < epsilon else '≥'} ε"


def posterior(decision: Decision, arm: int) -> str:
    terms = {name: float(values[arm]) for name, values in decision.terms.items()}
    if "alpha" in terms:
        return f"Beta({_short(terms['alpha'])}, {_short(terms['beta'])})"
    if decision.warming_up and not decision.counts[arm]:
        return numerals.MISSING
    sd = float(f"{terms['sd']:.2g}")  # Two digits, but 140 and not 1.4e+02.
    return f"N({score(terms['estimate'], 2)}, {sd:g}²)"
