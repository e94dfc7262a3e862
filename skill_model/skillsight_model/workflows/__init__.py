"""Workflows: their definitions, the two small languages in them, and their revisions."""
