"""Carrying out a run: the work of each kind, seeing that through, and firing due jobs."""
