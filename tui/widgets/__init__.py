"""The Textual widgets and screens."""
