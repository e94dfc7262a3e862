"""Kimi Code's sessions, in which a message says if it comes from a skill."""

from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.use_logs import Logged, UseLog


def _uses(record: Any) -> Iterator[Logged]:
    match record:
        case {
            "type": "context.append_message",
            "message": {"origin": {"kind": "skill_activation", "skillName": str(name)}},
            "time": when,
        }:
            yield name, 1, when


LOG = UseLog(
    lambda machine: machine.variable_path("KIMI_CODE_HOME") or machine.home / ".kimi-code",
    "sessions/*/*/agents/*/wire.jsonl",
    _uses,
    (b'"skill_activation"',),
)
