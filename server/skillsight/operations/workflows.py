"""The catalog of workflows and its services, and answers to the runs that ask."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from skillsight.operations.lookup import skill_of
from skillsight.operations.run_history import run_to_wire, timestamp
from skillsight.operations.session import Session, implements
from skillsight.store import jobs, runs, steps
from skillsight.store import workflows as store
from skillsight.store.records import now
from skillsight.uris import to_uri
from skillsight.workflows.catalog import binding_named, revision_named
from skillsight.workflows.files import all_shipped, catalog_of, file_of, home_of, locate, shipped
from skillsight.workspace.workspace import Workspace
from skillsight_model.wording import code, listed
from skillsight_model.workflows.mounting import Shipped
from skillsight_model.workflows.needs import late_callees
from skillsight_model.workflows.reading import read_workflow
from skillsight_model.workflows.revisions import Binding, Catalog, Revision, command
from skillsight_protocol import workflows as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.runs import Run

_IN_AN_ADDRESS = re.compile(r"\w[\w.-]{0,199}")


@implements(wire.WORKFLOWS)
def workflows(session: Session, params: wire.WorkflowsParams) -> wire.WorkflowsResult:
    snapshot = session.workspace.snapshot
    catalog, known = catalog_of(snapshot), all_shipped(snapshot)
    names = sorted(catalog.history) if params.id is None else [params.id]
    newest = [revision_named(snapshot, catalog, name) for name in names]
    unmounted = [
        wire.Unmounted(file.workflow.id, file.source.skill_key, to_uri(file.source.path))
        for file in sorted(known, key=lambda file: file.source.path)
        if params.id is None and file.workflow.id and file.workflow.id not in catalog.history
    ]
    return wire.WorkflowsResult(
        tuple(
            _workflow(catalog, revision, file_of(snapshot, revision, known)) for revision in newest
        ),
        tuple(unmounted),
    )


def _workflow(catalog: Catalog, newest: Revision, file: Shipped | None) -> wire.Workflow:
    file_revision = file.revision if file else None
    return wire.Workflow(
        id=newest.id,
        description=read_workflow(newest.text).workflow.description,
        revision=newest.revision,
        revisions=tuple(
            wire.WorkflowRevision(revision.revision, timestamp(revision.mounted_at))
            for revision in catalog.revisions(newest.id)
        ),
        skill=newest.source.skill_key,
        uri=to_uri(file.source.path) if file else None,
        file_revision=file_revision,
        services=tuple(map(service_to_wire, catalog.services(newest.id))),
        drift=tuple(wire.Drift(*drift) for drift in catalog.drift(newest.id, file_revision)),
    )


def service_to_wire(binding: Binding) -> wire.WorkflowService:
    return wire.WorkflowService(
        binding.name,
        binding.id,
        binding.revision,
        timestamp(binding.bound_at),
        binding.slug,
        timestamp(binding.exposed_at) if binding.exposed_at else None,
    )


@implements(wire.UNMOUNT)
def unmount(session: Session, params: wire.UnmountParams) -> wire.WorkflowsResult:
    snapshot = session.workspace.snapshot
    require_no_job(home_of(snapshot), params.id)
    with store.editing(home_of(snapshot)) as editing:
        revision_named(snapshot, editing.catalog, params.id)
        require_no_service(editing.catalog, params.id)
        editing.remove(params.id)
    return workflows(session, wire.WorkflowsParams())


def require_no_job(home: str, workflow_id: str, revision: str | None = None) -> None:
    """Refuse to take away a workflow, or one revision of it, that a job runs.

    A job that was left behind would run whatever mounts that id next.
    """
    for job, _ in jobs.every_job():
        request, folder = job.request, Path(job.request.workspace)
        is_meant = (request.kind, request.id) == ("workflow", workflow_id)
        is_meant = is_meant and revision in (None, request.revision)
        if is_meant and folder.is_dir() and home_of(Workspace([folder]).snapshot) == home:
            message = f"The job {job.id} runs {code(workflow_id)}."
            hint = f"First run `skillsight jobs remove {job.id}`."
            raise SkillsightError(ErrorCode.CONFLICT, message, hint)


def require_no_service(catalog: Catalog, workflow_id: str, revision: str | None = None) -> None:
    """Refuse to take away a workflow, or one revision of it, that a service is bound to."""
    for binding in catalog.bindings.values():
        if (bound := binding.revisions.get(workflow_id)) and revision in (None, bound):
            message = f"The service {code(binding.name)} uses {code(workflow_id)}."
            hint = f"First run {command('unbind', binding.name)}."
            raise SkillsightError(ErrorCode.CONFLICT, message, hint)


def bound_services(session: Session) -> list[wire.WorkflowService]:
    return list(map(service_to_wire, catalog_of(session.workspace.snapshot).bindings.values()))


def service_named(session: Session, name: str) -> wire.WorkflowService:
    return service_to_wire(binding_named(catalog_of(session.workspace.snapshot), name))


def shipper_of(session: Session, workflow_id: str) -> str | None:
    """Return the key of the skill that a mounted workflow came from, if that is still there."""
    snapshot = session.workspace.snapshot
    source = revision_named(snapshot, catalog_of(snapshot), workflow_id).source
    place = locate(snapshot, source.path)
    return place[0].key if place else None


def is_workflow_file(session: Session, skill_key: str, path: str) -> bool:
    snapshot = session.workspace.snapshot
    files = shipped(snapshot, skill_of(snapshot, skill_key))
    return os.path.realpath(path) in (os.path.realpath(file.source.path) for file in files)


def require_addressable(word: str, kind: str) -> None:
    if not _IN_AN_ADDRESS.fullmatch(word):
        message = f"{code(word)} cannot be {kind}, which is a part of an address."
        hint = "Choose one of letters, digits, `_`, `-` and `.`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)


@implements(wire.BIND)
def bind(session: Session, params: wire.BindParams) -> wire.WorkflowService:
    snapshot, name = session.workspace.snapshot, params.service or params.id
    with store.editing(home_of(snapshot)) as editing:
        catalog = editing.catalog
        used = catalog.with_callees(revision_named(snapshot, catalog, params.id, params.revision))
        require_addressable(name, "a service's name")
        if late := [
            lack for revision in used.values() for lack in late_callees(catalog, revision, used)
        ]:
            raise SkillsightError(ErrorCode.NOT_READY, late[0].reason, late[0].cure)
        if missing := [
            code(callee)
            for revision in used.values()
            for callee in revision.calls
            if callee not in used
        ]:
            message = f"It calls {listed(missing)}, which is not mounted."
            raise SkillsightError(ErrorCode.NOT_READY, message, "Mount that first.")
        binding = Binding(
            name, params.id, {key: revision.revision for key, revision in used.items()}, now()
        )
        if before := catalog.bindings.get(name):
            binding = binding._replace(slug=before.slug, exposed_at=before.exposed_at)
        editing.bind(binding)
    return service_to_wire(binding)


@implements(wire.UNBIND)
def unbind(session: Session, params: wire.UnbindParams) -> wire.WorkflowsResult:
    with store.editing(home_of(session.workspace.snapshot)) as editing:
        editing.unbind(binding_named(editing.catalog, params.service).name)
    return workflows(session, wire.WorkflowsParams())


@implements(wire.EXPOSE)
def expose(session: Session, params: wire.ExposeParams) -> wire.WorkflowService:
    with store.editing(home_of(session.workspace.snapshot)) as editing:
        binding, slug = binding_named(editing.catalog, params.service), params.slug
        if slug is not None:
            require_addressable(slug, "a slug")
            _require_free(
                slug, (other for other in editing.catalog.bindings.values() if other is not binding)
            )
        if slug != binding.slug:
            binding = binding._replace(slug=slug, exposed_at=now() if slug else None)
            editing.bind(binding)
    return service_to_wire(binding)


def _require_free(slug: str, others: Iterable[Binding]) -> None:
    if holder := next((other.name for other in others if other.slug == slug), None):
        message = f"The slug {code(slug)} leads to the service {code(holder)}."
        hint = f"Choose another, or run {command('expose', holder, '--revoke')}."
        raise SkillsightError(ErrorCode.CONFLICT, message, hint)


@implements(wire.ANSWER)
def answer(session: Session, params: wire.AnswerParams) -> Run:
    run = runs.find(params.run_id)
    meant = [
        question.number for question in run.questions if params.question in (None, question.number)
    ]
    if len(meant) > 1:
        message = f"The questions {listed(map(str, meant))} all wait."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Name one by its number.")
    if not (
        meant and steps.give_answer(run.id, meant[0], steps.Answer(params.approved, params.text))
    ):
        hint = f"See `skillsight runs {run.id}`."
        raise SkillsightError(ErrorCode.CONFLICT, "The run does not wait for this answer.", hint)
    return run_to_wire(runs.find(run.id))
