"""Claude Code's count of the skills that were used. The same file holds tokens and keys."""

import json

from skillsight_model.hosts.claude_code.folders import state_files
from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.hosts.usage import UsageRecord, Use

_MOST = 1e15


def _uses(content: bytes) -> dict[str, Use]:
    uses = {}
    for name, record in table(json.loads(content), "skillUsage").items():
        match record:
            case {"usageCount": int() | float() as times, "lastUsedAt": int() | float() as last}:
                if 0 < times < _MOST and 0 <= last < _MOST:
                    uses[name] = Use(times, last / 1000)
    return uses


RECORD = UsageRecord(state_files, _uses)
