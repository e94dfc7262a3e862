"""Skillsight: which skills each coding agent really loads, which copy wins, and why."""

__version__ = "0.1.0"
