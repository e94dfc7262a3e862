"""The ways to repeat a run, given what has become of its job and its workflow since."""

from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from skillsight.operations.run_history import target_of
from skillsight.operations.session import Session, implements
from skillsight.store import jobs, runs
from skillsight.store.records import JobRecord, Request
from skillsight.workflows.catalog import revision_named
from skillsight.workflows.files import catalog_of
from skillsight.workspace.workspace import Workspace
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import runs as wire


@implements(wire.RERUN)
def rerun(session: Session, params: wire.RunIdParams) -> wire.Rerun:
    run, snapshot = runs.find(params.run_id), session.workspace.snapshot
    if job := next((job for job, _ in jobs.every_job() if job.id == run.job_id), None):
        return wire.Rerun((wire.RerunWay("Run the Job", job.id, None),), _stale_pin(job))
    request, notices = run.request, list[str]()
    again = wire.RunParams(target_of(request), request.slots, request.text, once=True)
    ways = [wire.RerunWay("Run Once" if run.job_id else "Run Here", None, again)]
    if run.job_id:
        notices.append("Its job has been removed, and stays so.")
    if request.workspace not in map(str, snapshot.layout.folders):
        notices.append(f"It ran in {code(request.workspace, 400)}, and would now run here.")
    if newest := _newer_revision(snapshot, request):
        notices.append(f"It ran revision {request.revision}, and the newest is {newest}.")
        ways = list(_revision_ways(snapshot, request, again))
    return wire.Rerun(tuple(ways), " ".join(notices))


def _stale_pin(job: JobRecord) -> str:
    request, folder = job.request, Path(job.request.workspace)
    if not (request.revision and folder.is_dir()):
        return ""
    newest = _newer_revision(Workspace([folder]).snapshot, request)
    notice = f"The job stays on revision {request.revision}, and the newest is {newest}."
    return notice if newest else ""


def _newer_revision(snapshot: Snapshot, request: Request) -> str | None:
    if request.kind != "workflow":
        return None
    newest = revision_named(snapshot, catalog_of(snapshot), request.id).revision
    return None if newest == request.revision else newest


def _revision_ways(
    snapshot: Snapshot, request: Request, again: wire.RunParams
) -> Iterator[wire.RerunWay]:
    yield wire.RerunWay("Run the Newest", None, again)
    if request.revision and catalog_of(snapshot).matching(request.id, request.revision):
        yield wire.RerunWay("Run the Same Revision", None, evolve(again, revision=request.revision))
