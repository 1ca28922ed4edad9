"""Drawing in character cells: pure functions from figures to styled lines. No Textual here."""
