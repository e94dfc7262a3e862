"""Counting uses in an agent's logs. Only names and times come out of them, and no conversation.

An agent's format is the `LOG` in its module `use_log`, which is imported only when uses are asked
for. Claude Code has none: its listing follows its count, which is therefore in every snapshot.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any, NamedTuple

from skillsight_model.hosts.usage import Use
from skillsight_model.machine import Machine

WITH_LOG = frozenset(
    {"codex", "opencode", "copilot", "gemini", "pi", "qwen", "cline", "kilo", "droid", "kimi"}
    | {"hermes"}
)
_LAST_SECOND = 250_000_000_000
_MOST_TIMES = 1e15

Logged = tuple[str, object, object]
"""A skill's name or `folder_key`, how often it was used, and when, as the log has them."""


class UseLog(NamedTuple):
    folder: Callable[[Machine], PurePath]
    files: str
    """A glob pattern below the folder."""
    uses: Callable[[Any], Iterable[Logged]]
    """What one record, which is JSON, says of the use of skills."""
    markers: tuple[bytes, ...] = ()
    """Each line is a record, and only those that hold one of these matter. Without any, the whole
    file is one record."""
    query: str = ""
    """Set if the file is an SQLite database. It gives the lines, the newest first."""

    def uses_in(self, content: bytes) -> set[tuple[str, Use]]:
        """A set, as agents write a record again when they update it or fork a session."""
        records = _lines_with(self.markers, content) if self.markers else [content]
        return {use for record in records for use in self._uses_in_record(record)}

    def _uses_in_record(self, record: bytes) -> Iterator[tuple[str, Use]]:
        try:
            parsed = json.loads(record)
        except (ValueError, RecursionError):  # An agent may be writing this very line.
            return
        for name, times, when in self.uses(parsed):
            last = _seconds(when)
            if isinstance(times, int) and 0 < times < _MOST_TIMES and 0 < last < _LAST_SECOND:
                yield name, Use(times, last)


def use_log(host_id: str) -> UseLog | None:
    if host_id not in WITH_LOG:
        return None
    log: UseLog = __import__(f"{__package__}.{host_id}.use_log", fromlist=["LOG"]).LOG
    return log


def folder_key(folder_name: str) -> str:
    """How a use is counted where a log gives the skill's path, and not its name."""
    return f"{folder_name}/"


def skill_files_in(text: str) -> set[str]:
    """The `folder_key` of each SKILL.md that a command or a path names."""
    folders = re.findall(r"(?<![\w.@+-])([\w.@+-]+)[/\\]+SKILL\.md\b", text)
    return set(map(folder_key, folders))


def _lines_with(markers: Iterable[bytes], content: bytes) -> set[bytes]:
    """Searching for the few that matter is many times faster than splitting."""
    lines = set()
    for marker in markers:
        end = 0
        while (found := content.find(marker, end)) >= 0:
            end = content.find(b"\n", found) + 1 or len(content)
            lines.add(content[content.rfind(b"\n", 0, found) + 1 : end])
    return lines


def _seconds(when: object) -> float:
    """Since 1970, from milliseconds or ISO 8601. 0 for anything else."""
    try:
        if isinstance(when, str):
            moment = datetime.fromisoformat(when)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return when / 1000 if isinstance(when, int | float) else 0
    except (ValueError, OverflowError):
        return 0
