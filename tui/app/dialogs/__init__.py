"""Dialogs as plain objects: each takes one key at a time, and draws itself as lines.

Textual's own screens and widgets each have a queue, so fast keys overtake one another or reach a
dialog that has closed. Here a key has had its whole effect before the next is looked at.
"""
