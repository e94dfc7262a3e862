"""Every implementation, for the front doors that offer them all."""

from typing import Any

from skillsight.operations import (
    adapter_syncs,
    adapters,
    agent_choice,
    assistant,
    authoring,
    case_starter,
    checking,
    fixing,
    jobs,
    market,
    modes,
    packing,
    renaming,
    reruns,
    revision_diff,
    run_history,
    running,
    services,
    skills,
    status,
    switching,
    trigger_results,
    triggers,
    trust,
    undo,
    unifying,
    why,
    workflow_gateway,
    workflow_mounts,
    workflows,
)
from skillsight.operations.session import Implementation

_MODULES = (
    adapter_syncs,
    adapters,
    agent_choice,
    assistant,
    authoring,
    case_starter,
    checking,
    fixing,
    run_history,
    jobs,
    market,
    modes,
    packing,
    renaming,
    reruns,
    revision_diff,
    running,
    services,
    skills,
    status,
    switching,
    trigger_results,
    triggers,
    trust,
    undo,
    unifying,
    why,
    workflow_gateway,
    workflow_mounts,
    workflows,
)
HANDLERS: dict[str, Implementation[Any, Any]] = {
    member.operation.name: member
    for module in _MODULES
    for member in vars(module).values()
    if isinstance(member, Implementation)
}
"""By the operation's name."""
