"""Trigger tests: the requests that a skill should and should not take, and their scores."""
