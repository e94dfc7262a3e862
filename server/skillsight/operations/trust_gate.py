"""The one place where something is kept from starting because a project is not trusted."""

from collections.abc import Sequence
from typing import Any

from skillsight.path_wording import quoted_path
from skillsight_model.readiness import TRUST, UNTRUSTED_CURE, Lack
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.operation import Operation


def require_ready(operation: Operation[Any, Any], lacks: Sequence[Lack]) -> None:
    """Refuse to start, naming all that is missing. Trust counts if the operation declares so."""
    lacks = [lack for lack in lacks if operation.needs_trust or lack.need != TRUST]
    if not lacks:
        return
    only_trust = all(lack.need == TRUST for lack in lacks)
    cures = [f"For the {lack.need}: {lack.cure}" if len(lacks) > 1 else lack.cure for lack in lacks]
    raise SkillsightError(
        ErrorCode.NEEDS_TRUST if only_trust else ErrorCode.NOT_READY,
        " ".join(lack.reason for lack in lacks),
        " ".join(cures),
    )


def untrusted_projects(snapshot: Snapshot) -> list[Lack]:
    from skillsight.store.trust import is_trusted  # `check` starts without SQLite.

    return [
        Lack(TRUST, f"The project {quoted_path(project)} is not trusted.", UNTRUSTED_CURE)
        for project in dict.fromkeys(snapshot.layout.projects)
        if not is_trusted(project)
    ]
