"""Renaming a skill on disk: finding all that depends on its name, and planning the change."""
