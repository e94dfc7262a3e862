"""OpenCode's database of sessions. Kilo has the same."""

import re
from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.use_logs import Logged, UseLog, folder_key

_CALLED = r"\n\nBase directory for this skill: .*[/\\](.+)\nRelative paths in this skill"


def _uses(record: Any) -> Iterator[Logged]:
    match record:
        case [when, {"tool": "skill", "state": {"input": {"name": str(name)}}}]:
            yield name, 1, when
        case [when, {"type": "text", "text": str(text)}] if called := re.search(_CALLED, text):
            yield folder_key(called[1]), 1, when


def log_of(program: str) -> UseLog:
    return UseLog(
        lambda machine: (
            (machine.variable_path("XDG_DATA_HOME") or machine.home / ".local/share") / program
        ),
        f"{program}*.db",
        _uses,
        (b'"tool":"skill"', b"Base directory for this skill"),
        "SELECT '[' || time_created || ',' || data || ']' FROM part ORDER BY rowid DESC",
    )


LOG = log_of("opencode")
