"""Copilot's sessions, which have an event for each skill that is invoked."""

from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.use_logs import Logged, UseLog


def _uses(record: Any) -> Iterator[Logged]:
    match record:
        case {"type": "skill.invoked", "data": {"name": str(name)}, "timestamp": when}:
            yield name, 1, when


LOG = UseLog(
    lambda machine: machine.variable_path("COPILOT_HOME") or machine.home / ".copilot",
    "session-state/*/events.jsonl",
    _uses,
    (b'"skill.invoked"',),
)
