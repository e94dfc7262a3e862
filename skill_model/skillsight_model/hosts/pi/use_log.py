"""Pi's sessions. It has no tool for skills: its model reads the file."""

import re
from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.use_logs import Logged, UseLog, skill_files_in


def _uses(record: Any) -> Iterator[Logged]:
    match record:
        case {"timestamp": when, "message": {"role": role, "content": list(parts)}}:
            yield from ((skill, 1, when) for part in parts for skill in _skills(role, part))


def _skills(role: object, part: Any) -> Iterator[str]:
    match role, part:
        case "assistant", {"name": "read", "arguments": {"path": str(path)}}:
            yield from skill_files_in(path)
        case "user", {"text": str(text)} if called := re.match('<skill name="([^"]+)"', text):
            yield called[1]


LOG = UseLog(
    lambda machine: machine.variable_path("PI_CODING_AGENT_DIR") or machine.home / ".pi/agent",
    "sessions/*/*.jsonl",
    _uses,
    (b"SKILL.md", b"<skill name="),
)
