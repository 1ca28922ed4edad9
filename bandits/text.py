"""Alignment for scripts that print their own tables."""

from unicodedata import category, east_asian_width


def pad(text: str, width: int) -> str:
    """Pad on the right to `width` terminal cells: two for a Chinese character, none for a mark."""
    spacing = (char for char in text if category(char) not in ("Mn", "Me", "Cf"))
    cells = sum(2 if east_asian_width(char) in "WF" else 1 for char in spacing)
    return text + " " * (width - cells)
