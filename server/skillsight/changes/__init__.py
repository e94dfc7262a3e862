"""Changing the user's files: steps are planned, swapped in under a journal, and kept for undo."""
