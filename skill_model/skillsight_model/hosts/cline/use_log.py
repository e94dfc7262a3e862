"""Cline's sessions, each of which is one JSON file."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from skillsight_model.hosts.parsers.settings_files import table, tables
from skillsight_model.hosts.use_logs import Logged, UseLog
from skillsight_model.machine import Machine


def _data_folder(machine: Machine) -> PurePath:
    own = machine.variable_path("CLINE_DIR") or machine.home / ".cline"
    return machine.variable_path("CLINE_DATA_DIR") or own / "data"


def _uses(record: Any) -> Iterator[Logged]:
    for message in tables(table(record).get("messages")):
        for part in tables(message.get("content")):
            match part:
                case {"type": "tool_use", "name": "skills", "input": {"skill": str(name)}}:
                    yield name, 1, message.get("ts")


LOG = UseLog(_data_folder, "sessions/*/*.messages.json", _uses)
