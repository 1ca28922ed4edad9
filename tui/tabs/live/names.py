"""The names by which a lesson shows, hides or quotes the parts of the Live tab."""

from tui.tabs.shared.tab import Ids

PANES = ("facts", "rule", "table", "bars", "notes", "picture")

COLUMNS = (
    *("arm", "pulls", "last", "paid", "mean", "mu", "next"),
    *("recent", "estimate", "bonus", "ucb", "preference", "chance"),
    *("posterior", "draw", "width", "standing", "score"),
)

PICTURES = ("means", "bounds", "regret", "pulls", "reward", "beliefs", "bars")

IDS = Ids(PANES, COLUMNS, PICTURES)

ARM_VALUES = ("pulls", "mean", "bonus", "ucb", "paid", "mu")
RUN_VALUES = (
    *("t", "next", "regret", "reward", "best", "best_mean"),
    *("alone_regret", "alone_reward", "compare_regret", "compare_reward", "parts_at"),
)
