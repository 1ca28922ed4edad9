"""How numbers are written, on screen and in hand-outs alike."""

import math

MISSING = "–"


def amount(value: float | None, decimals_below: float = 100) -> str:
    """Regret or a mean number of pulls: one decimal while that still says something."""
    if value is None:
        return MISSING
    if value >= 1e9:
        return "∞" if math.isinf(value) else f"{value:.1e}"
    return f"{value:,.1f}" if value < decimals_below else f"{value:,.0f}"


def regret(value: float) -> str:
    """One run's regret, to the same digits wherever that run appears."""
    return amount(value, math.inf)


def score(value: float, digits: int = 3) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return f"{value:.{digits}f}" if abs(value) < 1e4 else f"{value:.{max(1, digits - 2)}e}"


def digits_to_part(first: float, second: float) -> int:
    """The decimals, 3 or more, that show the difference between two scores."""
    return next((n for n in range(3, 18) if abs(first - second) > 10.0**-n), 3)


def probability(value: float) -> str:
    return f"{value:.4f}" if value >= 1e-3 else f"{value:.2e}" if value else "0"


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{share:.1%}"
