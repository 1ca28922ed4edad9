"""The command palette's entries: the keys that work on the visible tab."""

from functools import partial
from typing import TYPE_CHECKING, cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from tui.language.i18n import tr
from tui.language.plain import displayed

if TYPE_CHECKING:
    from tui.app.application import BanditsApp


class Commands(Provider):
    def _commands(self) -> list[tuple[Content, partial[bool]]]:
        app = cast("BanditsApp", self.app)
        return [
            (
                Content(displayed(f"{tr(f'key.{key.action}')}  ({key.shown})")),
                partial(app.call_later, app.perform, key.action),
            )
            for key in app.session.offered_keys()
            if key.action != "palette"
        ]

    async def discover(self) -> Hits:
        for name, command in self._commands():
            yield DiscoveryHit(name, command, text=name.plain)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        scored = [(matcher.match(name.plain), name, command) for name, command in self._commands()]
        found = [
            Hit(score, name, command, text=name.plain) for score, name, command in scored if score
        ]
        for hit in found or [Hit(1, Content(displayed(tr("dialog.no_match"))), lambda: None)]:
            yield hit
