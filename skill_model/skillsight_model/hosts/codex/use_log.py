"""Codex's sessions. It has no tool for skills: its model reads the file with a command."""

import re
from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.codex.config import home
from skillsight_model.hosts.use_logs import Logged, UseLog, skill_files_in


def _uses(record: Any) -> Iterator[Logged]:
    match record:
        case {"type": "response_item", "timestamp": when, "payload": item}:
            yield from ((skill, 1, when) for skill in _skills(item))


def _skills(item: Any) -> Iterator[str]:
    match item:
        case {"name": "apply_patch"}:
            return
        case {"arguments": str(command)} | {"input": str(command)}:
            yield from skill_files_in(command)
        case {"role": "user", "content": [{"text": str(text)}, *_]}:
            if called := re.match(r"<skill>\n<name>(.+)</name>\n", text):
                yield called[1]


LOG = UseLog(home, "*sessions/**/rollout-*.jsonl", _uses, (b"SKILL.md",))
