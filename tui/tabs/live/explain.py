"""Why a run does what it does, in each policy's own terms."""

import math

import numpy as np

import bandits
from bandits import Decision, IndexPolicy, Policy, Run
from bandits.policies.contract import is_built_in
from bandits.policies.greedy import RandomlyExploring
from bandits.run import events
from tui.language import numerals
from tui.language.i18n import sentences, tr
from tui.language.numerals import score
from tui.settings import policies
from tui.tabs.live.settings import Live
from tui.tabs.shared.facts import arm_name


def formula(policy: Policy, decision: Decision) -> str:
    """The rule that chooses the next pull, with this pull's t in it."""
    t, arms = decision.t, len(decision.counts)
    values = {name: f"{value:g}" for name, value in policies.values_of(policy).items()}
    if not is_built_in(policy):
        rule = tr("rule.own_index" if isinstance(policy, IndexPolicy) else "rule.own")
    elif isinstance(policy, bandits.explore_then_commit):
        phase = "explore" if decision.counts.min() < policy.m else "commit"
        rule = tr(f"rule.{phase}", m=f"{policy.m:,}", until=f"{policy.m * arms:,}")
    else:
        rate = f"{policy.rate(t, arms):.3g}" if isinstance(policy, RandomlyExploring) else ""
        rule = tr(f"rule.{policies.name_of(policy)}", t=t, arms=arms, rate=rate, **values)
    return tr("live.choosing", t=f"{t:,}", rule=rule)


def runner_up(decision: Decision) -> float:
    return float(np.delete(decision.scores, decision.arm).max(initial=-math.inf))


def last_pull(setup: Live, run: Run) -> str:
    if not run.t:
        return tr("live.no_pulls")
    arm, reward = arm_name(setup, int(run.arms[-1])), int(run.rewards[-1])
    text = tr("live.last_by_hand" if run.t in run.by_hand else "live.last", arm=arm, reward=reward)
    before = run.decision(run.t - 1) if isinstance(run.policy, RandomlyExploring) else None
    if before and run.t not in run.by_hand and _explores(run.policy, before):
        return sentences([text, tr("live.explored", test=_coin(run.policy, before))])
    return text


def next_pull(setup: Live, policy: Policy, decision: Decision) -> str:
    tied = decision.tied
    named = tied if len(tied) <= 4 else tied[:3]
    others = tr("word.comma").join(arm_name(setup, arm) for arm in named)
    if len(named) < len(tied):
        others = tr("word.and_more", named=others, more=len(tied) - len(named))
    if decision.warming_up:
        why, tie = tr("why.untried"), tr("live.untried_too", others=others)
    else:
        why, tie = _reason(policy, decision), tr("live.tie", others=others)
    chosen = tr("live.next", arm=arm_name(setup, decision.arm), why=why)
    return sentences([chosen, tie if tied else ""])


def _reason(policy: Policy, decision: Decision) -> str:
    arm, t, second = decision.arm, decision.t, runner_up(decision)
    top, pulls, wins = (
        float(decision.scores[arm]),
        int(decision.counts[arm]),
        int(decision.sums[arm]),
    )
    digits = numerals.digits_to_part(top, second)
    result = score(top, digits)
    if len(decision.scores) > 1 and not decision.tied:
        result += f" > {score(second, digits)}"
    if not is_built_in(policy) and decision.bonus is None:
        return tr("why.own", result=result)
    if type(policy) is bandits.ucb1:
        return f"{wins}/{pulls} + sqrt({policy.c:g} · {math.log(t):.3f} / {pulls}) = {result}"
    if decision.bonus is not None:
        return f"{wins}/{pulls} + {score(decision.bonus[arm], digits)} = {result}"
    if isinstance(policy, RandomlyExploring):
        key = "why.explores" if _explores(policy, decision) else "why.exploits"
        return tr(key, test=_coin(policy, decision), result=f"{wins}/{pulls} = {result}")
    if isinstance(policy, bandits.optimistic_greedy):
        prior = policy.pseudo_count
        return f"({wins} + {policy.initial * prior:g}) / ({pulls} + {prior:g}) = {result}"
    if isinstance(policy, bandits.explore_then_commit):
        if decision.counts.min() < policy.m:
            return tr("why.turn", pulls=pulls, m=policy.m)
        return (
            tr("why.committed") if pulls > policy.m else tr("why.commits", wins=wins, pulls=pulls)
        )
    return tr("why.draw", beta=posterior(decision, arm), result=result)


def posterior(decision: Decision, arm: int) -> str:
    a, b = bandits.thompson().posterior(decision.counts, decision.sums)
    return f"Beta({a[arm]:.0f}, {b[arm]:.0f})"


def _rate(policy: Policy, decision: Decision) -> float:
    assert isinstance(policy, RandomlyExploring)
    return float(policy.rate(decision.t, len(decision.counts)))


def _explores(policy: Policy, decision: Decision) -> bool:
    return not decision.warming_up and decision.noise[0] < _rate(policy, decision)


def _coin(policy: Policy, decision: Decision) -> str:
    u, rate = float(decision.noise[0]), _rate(policy, decision)
    return f"{score(u, numerals.digits_to_part(u, rate))} {'<' if u < rate else '≥'} ε"


def remarks(setup: Live, run: Run, decision: Decision, hide_truth: bool) -> list[str]:
    """What else deserves a word. It gives the next arm away, so a prediction must do without."""
    notes, arm, means = [], decision.arm, run.problem.means
    last = events.last_pull(run, arm, run.t)
    if events.is_neglected(last, run.t, len(means)):
        key = "live.returns" if decision.bonus is None else "live.returns_index"
        notes.append(tr(key, arm=arm_name(setup, arm), last=f"{last:,}"))
    if decision.bonus is not None and not hide_truth:
        low = int(np.argmin(decision.scores - means))
        if decision.scores[low] < means[low]:
            notes.append(tr("live.too_low", arm=arm_name(setup, low), mu=f"{means[low]:g}"))
    return notes


def against_alone(run: Run, alone: Run, hide_truth: bool) -> str:
    """How the pulls made by hand have fared against the policy left to itself."""
    rewards = {"yours": f"{run.sums.sum():,.0f}", "alone": f"{alone.sums.sum():,.0f}"}
    text = tr("live.hand_reward", pulls=len(run.by_hand), **rewards)
    regrets = {"yours": numerals.regret(run.regret), "alone": numerals.regret(alone.regret)}
    return sentences([text, "" if hide_truth else tr("live.hand_regret", **regrets)])
