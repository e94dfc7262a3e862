"""Kilo is a fork of OpenCode, and is asked in the same way."""

from functools import partial

from tests.conformance.oracle.agents import opencode
from tests.conformance.oracle.driver import Driver

DRIVER = Driver(
    "kilo",
    partial(opencode.ask, config_variable="KILO_CONFIG_CONTENT"),
    root="project/.claude/skills",
    quiet=opencode.quiet("KILO"),
    winner_by_chance=True,
)
