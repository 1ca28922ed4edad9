"""A run's raw values for CSV and JSON, and those that a lesson may quote."""

from tui.language import numerals
from tui.language.numerals import MISSING, score
from tui.report.model import Record, by_row
from tui.report.veil import CHOICE, POLICY, TRUTH
from tui.settings import policies
from tui.tabs.live import table
from tui.tabs.live.moment import Moment

TELLS = {
    "bonus": (POLICY,),
    "ucb": (CHOICE,),
    "next": (CHOICE,),
    "successes": ("paid",),
    "score": (CHOICE, "ucb", "draw", "estimate"),
    "mu": (TRUTH,),
    "regret": (TRUTH,),
    "total_reward": ("reward",),
    "chance": (CHOICE,),
    "out": (POLICY, "standing"),
    "parts_at": (CHOICE,),
}


def of_arms(moment: Moment, parts_at: int | None) -> list[Record]:
    run, decision = moment.run, moment.decision
    nothing = [None] * len(moment.arms)
    is_index = decision.kind == "index"
    regrets = (moment.true_means.max() - moment.true_means) * decision.counts
    columns = {
        "t": [run.t for _ in moment.arms],
        "arm": moment.arms,
        "pulls": decision.counts.astype(int).tolist(),
        "mean": decision.means.tolist(),
        "bonus": decision.terms["bonus"].tolist() if is_index else nothing,
        "ucb": decision.scores.tolist() if is_index else nothing,
        "next": [arm == decision.arm and not moment.has_ended for arm in moment.arms],
        "successes": decision.sums.astype(int if run.problem.law.binary else float).tolist(),
        "score": decision.scores.tolist(),
        "policy": [policies.text_of(run.policy)] * len(moment.arms),
        "name": [moment.setup.name(arm) for arm in moment.arms],
        "mu": moment.true_means.tolist(),
        "regret": nothing if run.problem.moving else regrets.tolist(),
        "total_reward": [run.reward] * len(moment.arms),
        "chance": decision.terms["chance"].tolist() if "chance" in decision.terms else nothing,
        "out": (decision.terms["out"] > 0).tolist() if "out" in decision.terms else nothing,
        "parts_at": [parts_at] * len(moment.arms),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def quotable(
    main: Moment, pinned: Moment | None, alone: Moment | None, parts_at: int | None
) -> dict[str, str]:
    decision, best = main.decision, int(main.true_means.argmax())
    bonuses = [MISSING] * len(main.arms) if decision.bonus is None else map(score, decision.bonus)
    return {
        "t": f"{main.run.t:,}",
        "next": main.name(decision.arm),
        "best": main.name(best),
        "best_mean": f"{main.true_means[best]:.4g}",
        "parts_at": f"{parts_at:,}" if parts_at else MISSING,
        **_totals("", main),
        **_totals("alone_", alone or main),
        **_totals("compare_", pinned),
        **by_row(
            pulls=[f"{pulls:,.0f}" for pulls in decision.counts],
            mean=[score(mean) for mean in decision.means],
            bonus=list(bonuses),
            ucb=table.score_texts(decision),
            paid=[main.paid(total) for total in decision.sums],
            mu=[f"{mean:.4g}" for mean in main.true_means],
        ),
    }


def _totals(prefix: str, moment: Moment | None) -> dict[str, str]:
    return {
        f"{prefix}regret": numerals.regret(moment.run.regret) if moment else MISSING,
        f"{prefix}reward": moment.paid(moment.run.reward) if moment else MISSING,
    }
