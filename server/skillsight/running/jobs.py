"""What a job does when it fires: by the definitions, settings and trust of that moment."""

import os
from pathlib import Path

from skillsight.running.planning import Plan, local_work, plan_service, require_ready
from skillsight.running.runner import Work
from skillsight.services.published import service_of
from skillsight.store import jobs, runs
from skillsight.store.records import RunRecord
from skillsight.workspace.workspace import Workspace
from skillsight_model.services.routing import Way
from skillsight_model.wording import code
from skillsight_model.workflows.shipping import candidates
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError


def job_work(run: RunRecord) -> Work:
    """In the workspace that made the job, whichever process fires it."""
    stored = run.request
    if not os.path.isdir(stored.workspace):
        raise SkillsightError(
            ErrorCode.NOT_FOUND,
            f"The job's folder {code(stored.workspace, 400)} is gone.",
            "Remove the job.",
        )
    snapshot = Workspace([Path(stored.workspace)]).snapshot
    request, found, work = _plan(snapshot, run)
    runs.amend(run.id, request)
    require_ready(found)
    if found.way is Way.CLOUD_RUN or (found.confirm and request.skill != stored.skill):
        raise SkillsightError(
            ErrorCode.NEEDS_CONFIRMATION,
            f"{found.confirm} That is not what you agreed to.",
            "Make the job again.",
        )
    if found.skill and candidates(found.skill.file.bundled):
        from skillsight.workflows.mounting import offer_of

        # Nobody is there to approve a change, so the agent hears only of what is mounted.
        found = found._replace(prompt=found.prompt + offer_of(snapshot, found.skill).handover())
    return work(run.id) if work else local_work(snapshot, found, run.id)


def _plan(snapshot: Snapshot, run: RunRecord) -> Plan:
    stored = run.request
    if stored.kind == "workflow":
        from skillsight.running.workflows import plan_workflow

        return plan_workflow(snapshot, stored, snapshot.layout.settings.browser, is_job=True)
    service = service_of(snapshot, stored.id)
    known = {slot.key for slot in service.slots}  # A newer version may have dropped a slot.
    slots = {key: value for key, value in stored.slots.items() if key in known}
    last_result = jobs.last_result(run.job_id or "")
    return plan_service(snapshot, service, stored._replace(slots=slots), last_result)
