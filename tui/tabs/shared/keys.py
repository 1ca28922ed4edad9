"""A key, declared once. The bindings, the footer, the help and the palette are made from these."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Key(NamedTuple):
    action: str
    """The catalogue describes it under `key.<action>`."""
    keys: str
    """Textual's names for them. The full-width ones come from a Chinese input method."""
    shown: str
    do: Callable[[Any], object] | None = None
    """Called with the tab or session that declares the key. None if the app opens a dialog."""
    when: Callable[[Any], bool] = lambda owner: True
    """Whether the key is on offer, given the same tab or session."""


class Hint(NamedTuple):
    """An entry of the footer."""

    shown: str
    name: str
    """The catalogue has its word under `hint.<name>`."""
    actions: tuple[str, ...] = ()
    """What a click does: one action, or two for the two halves of `shown`. By default, `name`."""
