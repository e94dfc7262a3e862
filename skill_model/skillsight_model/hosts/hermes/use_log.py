"""Hermes counts the uses of each skill itself."""

from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.hosts.table import hermes_home
from skillsight_model.hosts.use_logs import Logged, UseLog


def _uses(record: Any) -> Iterator[Logged]:
    for name, counts in table(record).items():
        match counts:
            case {"use_count": times, "last_used_at": when}:
                yield name, times, when


LOG = UseLog(hermes_home, "skills/.usage.json", _uses)
