"""Qwen Code's statistics, with a line for each session."""

from collections.abc import Iterator
from typing import Any

from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.hosts.use_logs import Logged, UseLog


def _uses(record: Any) -> Iterator[Logged]:
    for name, calls in table(record, "skills", "byName").items():
        yield name, table(calls).get("count"), record.get("timestamp")


LOG = UseLog(
    lambda machine: machine.variable_path("QWEN_HOME") or machine.home / ".qwen",
    "usage_record.jsonl",
    _uses,
    (b'"skills"',),
)
