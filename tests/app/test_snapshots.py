"""Each tab's screen, as it was last accepted."""

import pytest

from tests.app.helpers import SMALL, screen, start
from tui.app.application import BanditsApp
from tui.tabs.listing import TABS


@pytest.mark.parametrize("tab", TABS)
def test_snapshot(snap_compare, tab):
    session = start(f"--tab {tab} --at 1000 {SMALL}")
    screen(session)
    session.jobs.stop()  # Or the screenshot waits while the other tabs are computed.
    assert snap_compare(BanditsApp(session), terminal_size=(80, 24))
