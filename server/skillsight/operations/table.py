"""Every implementation, for the front doors that offer them all."""

from skillsight.operations import (
    adapters,
    assistant,
    authoring,
    checking,
    history,
    jobs,
    market,
    modes,
    running,
    services,
    skills,
    trust,
    undo,
    workflow_gateway,
    workflow_mounts,
    workflows,
)
from skillsight.operations.session import HANDLERS

__all__ = [
    "HANDLERS",
    "adapters",
    "assistant",
    "authoring",
    "checking",
    "history",
    "jobs",
    "market",
    "modes",
    "running",
    "services",
    "skills",
    "trust",
    "undo",
    "workflow_gateway",
    "workflow_mounts",
    "workflows",
]
