"""Every operation. The command line imports only the module that it needs, to start quickly."""

from typing import Any

from skillsight_protocol import checking, skills
from skillsight_protocol.operation import Operation

OPERATIONS: tuple[Operation[Any, Any], ...] = (
    skills.SKILLS,
    skills.WHY,
    skills.RELOAD,
    checking.CHECK,
    checking.FIX,
    checking.RULES,
)
