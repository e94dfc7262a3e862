"""Gemini's chats, which list each message's calls of tools."""

from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.parsers.settings_files import table, tables
from skillsight_model.hosts.use_logs import Logged, UseLog


def _uses(record: Any) -> Iterator[Logged]:
    for call in tables(table(record).get("toolCalls")):
        match call:
            case {"name": "activate_skill", "args": {"name": str(name)}}:
                yield name, 1, record.get("timestamp")


LOG = UseLog(
    lambda machine: (machine.variable_path("GEMINI_CLI_HOME") or machine.home) / ".gemini",
    "tmp/*/chats/**/*.jsonl",
    _uses,
    (b'"activate_skill"',),
)
