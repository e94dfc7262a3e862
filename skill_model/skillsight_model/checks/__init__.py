"""Checking files: the rules, their table, and the one path that runs them."""
