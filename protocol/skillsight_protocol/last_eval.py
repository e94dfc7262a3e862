"""A skill's last trigger test, as `why` and `status` show it. `status` starts without attrs."""

from typing import NamedTuple


class LastEval(NamedTuple):
    host: str
    """The agent that was tested here last, or `endpoint`. `skillsight/evals` has the details."""
    passed: int
    cases: int
    tested_at: str
    current: bool
    """Whether every case has been run, with today's listing, agent and model."""
    label: str
    """Such as `Claude Code: 17 of 20 passed`."""
    text: str
    """The same with its rates, in whole sentences."""
