"""Lessons: reading them, presenting them, and handing them out. The built-in ones are here too."""
