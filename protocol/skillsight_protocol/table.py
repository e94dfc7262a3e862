"""Every operation. The command line imports only the module that it needs, to start quickly."""

from typing import Any

from skillsight_protocol import (
    adapters,
    assistant,
    authoring,
    changes,
    checking,
    market,
    modes,
    renaming,
    runs,
    services,
    skills,
    workflows,
)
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
    renaming.RENAME,
    changes.UNDO,
    services.SERVICES,
    services.CATALOG_SYNC,
    services.CHECK_CATALOG,
    services.CHECK_SLOTS,
    services.READ_CALL,
    runs.RUN,
    runs.RUNS,
    runs.CANCEL_RUN,
    runs.OPEN_RUN,
    runs.JOBS,
    runs.CHANGE_JOB,
    runs.RUN_JOB,
    runs.TRUST,
    runs.RUN_IN_WINDOW,
    adapters.ADAPTERS,
    adapters.IMPORT,
    adapters.CHANGE_ADAPTERS,
    *market.OPERATIONS,
    *workflows.OPERATIONS,
)
NOTIFICATIONS: tuple[Notification[Any], ...] = (
    assistant.LISTING_CHANGED,
    skills.WORKSPACE_CHANGED,
    services.CATALOG_SYNCED,
    runs.RUN_UPDATED,
)
