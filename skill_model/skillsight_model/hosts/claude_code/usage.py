"""Claude Code's count of the skills that were used. The same file holds tokens and keys."""

import json
from pathlib import PurePath

from skillsight_model.hosts.claude_code.folders import home
from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.hosts.usage import UsageRecord, Use
from skillsight_model.machine import Machine

_MOST = 1e15


def _paths(machine: Machine) -> tuple[PurePath, ...]:
    """A file of the older name wins."""
    folder = machine.variable_path("CLAUDE_CONFIG_DIR") or machine.home
    return home(machine) / ".config.json", folder / ".claude.json"


def _uses(content: bytes) -> dict[str, Use]:
    uses = {}
    for name, record in table(json.loads(content), "skillUsage").items():
        match record:
            case {"usageCount": int() | float() as times, "lastUsedAt": int() | float() as last}:
                if 0 < times < _MOST and 0 <= last < _MOST:
                    uses[name] = Use(times, last / 1000)
    return uses


RECORD = UsageRecord(_paths, _uses)
