"""Giving every agent in use the same skills, from one copy."""
