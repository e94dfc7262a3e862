"""Renaming a skill: which mentions of its name certainly mean it, and which the user must judge."""
