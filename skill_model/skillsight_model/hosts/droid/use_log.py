"""Droid's sessions."""

import re
from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.use_logs import Logged, UseLog

_CALLED = r"<system-notification>\n.*\n<skill filePath=.*\n<name>(.+)</name>\n"


def _uses(record: Any) -> Iterator[Logged]:
    match record:
        case {"timestamp": when, "message": {"content": list(parts)}}:
            yield from ((name, 1, when) for name in filter(None, map(_skill, parts)))


def _skill(part: Any) -> str | None:
    match part:
        case {"type": "tool_use", "name": "Skill", "input": {"skill": str(name)}}:
            return name
        case {"text": str(text)} if called := re.match(_CALLED, text):
            return called[1]
    return None


LOG = UseLog(
    lambda machine: (machine.variable_path("FACTORY_HOME_OVERRIDE") or machine.home) / ".factory",
    "sessions/*/*.jsonl",
    _uses,
    (b'"Skill"', b"<skill filePath="),
)
