"""What an experiment yields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

INTERVAL = 0.04
"""Seconds of work after which an experiment yields at its next chance."""

Spec = TypeVar("Spec")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress(Generic[Spec, Result]):
    share: float
    """Of the work, from 0 to 1."""
    results: Mapping[Spec, Result]
    """All that is known so far. It is never changed afterwards."""
