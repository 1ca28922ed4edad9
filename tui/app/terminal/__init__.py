"""Workarounds for terminals, slow links and Textual's internals, each with its reason."""

from tui.app.terminal.endings import run

__all__ = ["run"]
