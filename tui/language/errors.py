"""The library's errors, reworded in the user's language."""

from bandits.limits import OutOfRange
from bandits.policies.checks import PolicyError
from tui.language.i18n import knows, tr
from tui.language.plain import inert


def describe(error: BaseException) -> str:
    """One line that names the cause."""
    return inert(_reworded(error))


def _reworded(error: BaseException) -> str:
    if isinstance(error, OutOfRange):
        name = tr(f"range.{error.name}") if knows(f"range.{error.name}") else error.name
        low, high, value = (_figure(number) for number in (error.low, error.high, error.value))
        key = "error.whole" if error.whole else "error.range"
        return tr(key, name=name, low=low, high=high, value=value)
    if isinstance(error, PolicyError):
        what = tr(f"fault.{error.fault}", detail=error.detail)
        return tr("fault.at", file=error.file, line=error.line, what=what)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def _figure(number: object) -> str:
    return (
        f"{number:,.15g}".replace("nan", "NaN") if isinstance(number, int | float) else str(number)
    )
