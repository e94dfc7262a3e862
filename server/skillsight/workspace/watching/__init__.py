"""Hearing of changes on disk, in the way that suits each system."""
