"""Giving a settings file new values, and leaving all else in its text as it was."""
