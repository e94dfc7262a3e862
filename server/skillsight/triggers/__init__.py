"""Trigger tests: reading their files, and putting their requests to an agent."""
