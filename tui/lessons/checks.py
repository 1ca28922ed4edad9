"""Reading the tables of a lesson file, so that a fault says where it stands."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from tui.language.i18n import InputError, unknown
from tui.settings.setup import FieldError

Value = TypeVar("Value")


def at(place: str, read: Callable[[Any], Value], value: object) -> Value:
    try:
        return read(value)
    except ValueError as error:
        raise FieldError(place, error) from error


def check_keys(table: object, valid: Collection[str]) -> None:
    if not isinstance(table, dict):
        raise InputError("not_a_table")
    for key in table:
        if key not in valid:
            raise unknown("key", key, valid)


def listed(value: object) -> list[Any]:
    """A list of one may be written without its brackets."""
    return value if isinstance(value, list) else [value]
