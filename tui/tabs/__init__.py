"""Each tab's state, what its keys do, and how it is drawn. No Textual here."""
