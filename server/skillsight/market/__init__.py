"""Fetching skills, and changing what is installed."""
