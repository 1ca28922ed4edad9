"""What is shown, and the one road from typed text to it: flags, dialogs, lessons, saved state."""
