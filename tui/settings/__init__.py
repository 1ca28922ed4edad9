"""The one road from typed text to settings: for flags, dialogs, lessons and saved state."""
