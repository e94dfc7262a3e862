"""Every operation. The command line imports only the module that it needs, to start quickly."""

from typing import Any

from skillsight_protocol import assistant, authoring, checking, modes, skills
from skillsight_protocol.operation import Notification, Operation

OPERATIONS: tuple[Operation[Any, Any], ...] = (
    skills.SKILLS,
    skills.WHY,
    skills.RELOAD,
    checking.CHECK,
    checking.FIX,
    checking.RULES,
    assistant.LISTING,
    assistant.LOAD,
    assistant.READ_FILE,
    modes.MODES,
    modes.SET_MODE,
    modes.OVERRIDE,
    authoring.NEW,
    authoring.LINK,
    authoring.OPEN,
)
NOTIFICATIONS: tuple[Notification[Any], ...] = (assistant.LISTING_CHANGED,)
