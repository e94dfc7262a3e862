"""Starting runs and jobs, and trusting a project."""

from collections.abc import Callable
from functools import partial

from attrs import asdict
from tzlocal import get_localzone_name

from skillsight.operations.history import job_to_wire, run_to_wire, slot_values, target_of
from skillsight.operations.lookup import loadable
from skillsight.operations.session import Session, implements
from skillsight.running import planning
from skillsight.running.cloud import run_in_cloud
from skillsight.running.jobs import job_work
from skillsight.running.runner import Runner, Work
from skillsight.services.published import all_services, service_of
from skillsight.store import jobs, runs
from skillsight.store.database import transaction
from skillsight.store.records import Request, RunRecord
from skillsight.store.trust import set_trust
from skillsight.uris import to_uri
from skillsight_model.connections import MANAGED_CDP, Browser
from skillsight_model.services.routing import Route, Way, route_skill
from skillsight_model.services.schedule import EXAMPLES, parse_schedule
from skillsight_model.services.service import Service
from skillsight_model.services.slots import SCHEDULE
from skillsight_model.wording import code, listed, nearest
from skillsight_model.workflows.shipping import candidates
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import resolve
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


def runner_of(session: Session) -> Runner:
    def updated(run: RunRecord, appended: str) -> None:
        session.client.notify(wire.RUN_UPDATED, wire.RunUpdated(run_to_wire(run), appended))

    with session.lock:
        session.runner = session.runner or Runner(updated)
        return session.runner


def target_named(session: Session, name: str) -> wire.Target:
    """The service skill with this id, or else the skill with this name or key."""
    snapshot, name = session.workspace.snapshot, name.lstrip("/$")
    known = all_services(snapshot)
    # For an unknown name, the kind is the one whose error helps more.
    is_service = name in known or (
        not resolve(snapshot, name)
        and (snapshot.layout.settings.catalog or nearest(name, known, edits=3))
    )
    return wire.Target("service" if is_service else "skill", name)


@implements(wire.RUN)
def run(session: Session, params: wire.RunParams) -> wire.RunResult:
    browser = session.workspace.snapshot.layout.settings.browser
    return _run(session, params, browser._replace(context=params.browser or browser.context))


@implements(wire.RUN_IN_WINDOW)
def run_in_window(session: Session, params: wire.RunParams) -> wire.RunResult:
    browser = session.workspace.snapshot.layout.settings.browser
    return _run(session, params, browser._replace(context=MANAGED_CDP, has_window=True))


def _run(session: Session, params: wire.RunParams, browser: Browser) -> wire.RunResult:
    snapshot = session.workspace.snapshot
    service = service_of(snapshot, params.target.id) if params.target.kind == "service" else None
    request, found, work = _plan(snapshot, service, params, browser)
    found, approve = _with_workflows(session, snapshot, found, params)
    if params.dry_run:
        return _dry_run(request, found, service)
    planning.require_ready(found)
    if (found.confirm and not params.confirmed) or not approve():
        raise SkillsightError(
            ErrorCode.NEEDS_CONFIRMATION,
            found.confirm,
            "Confirm that to go on; on the command line, with `--yes`.",
        )
    if found.way is Way.JOB:
        return _add_job(request, service, params)
    with transaction() as db:
        claim = runs.begin(db, found.way, request)
    if found.way is Way.CLOUD_RUN:
        runner_of(session).start(claim, partial(_cloud_work, snapshot, claim.run, found.prompt))
        return wire.CloudRun(**asdict(run_to_wire(claim.run), recurse=False))
    work = work or partial(planning.local_work, snapshot, found)
    runner_of(session).start(claim, partial(work, claim.run.id))
    return wire.LocalRun(**asdict(run_to_wire(claim.run), recurse=False))


def _plan(
    snapshot: Snapshot, service: Service | None, params: wire.RunParams, browser: Browser
) -> planning.Plan:
    kind, folder = params.target.kind, str(snapshot.layout.folders[0])
    request = Request(folder, kind, params.target.id, params.slots, params.text.strip())
    if kind == "workflow":
        return _plan_workflow(snapshot, request, params, browser)
    if kind == "remote":
        hint = "Use `skillsight.callRemote`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "A remote service is not run here.", hint)
    if (params.revision, params.service, params.schedule) != (None, None, None):
        message = "Only a workflow takes `revision`, `service` and `schedule`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Leave them out.")
    if service:
        return planning.plan_service(snapshot, service, request, browser=browser)
    if kind == "adapter":
        return planning.plan_adapter(request, browser)
    if params.slots:
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS, "A plain skill has no slots.", "Send its arguments as `text`."
        )
    skill, _ = loadable(snapshot, request.id, snapshot.layout.settings.mode)
    found = route_skill(snapshot, planning.facts_of(snapshot), skill, request.text)
    return planning.Plan(request._replace(skill=skill.key), found)


def _plan_workflow(
    snapshot: Snapshot, request: Request, params: wire.RunParams, browser: Browser
) -> planning.Plan:
    from skillsight.running.workflows import plan_workflow

    if params.schedule is not None and not parse_schedule(params.schedule):
        hint = f"Write it as {listed(map(code, EXAMPLES), 'or')}."
        message = f"{code(params.schedule)} is not a schedule."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)
    asked = request._replace(text=params.text, revision=params.revision, service=params.service)
    return plan_workflow(snapshot, asked, browser, is_job=params.schedule is not None)


def _with_workflows(
    session: Session, snapshot: Snapshot, found: Route, params: wire.RunParams
) -> tuple[Route, Callable[[], bool]]:
    """Running a skill mounts its workflows. The function does so, if the user has approved."""
    if not (found.skill and candidates(found.skill.file.bundled)):
        return found, lambda: True
    from skillsight.operations.workflow_mounts import is_approved
    from skillsight.workflows.mounting import accept, offer_of

    offer = offer_of(snapshot, found.skill)
    found = found._replace(prompt=found.prompt + offer.handover(approved=params.mount))
    if not params.mount:
        return found, lambda: True
    is_wanted = is_approved(session, offer, params.confirmed and not params.dry_run)

    def approve() -> bool:
        if is_wanted:
            accept(offer)
        return is_wanted

    return found._replace(confirm=f"{found.confirm} {offer.question}".lstrip(" ")), approve


def _dry_run(request: Request, found: Route, service: Service | None) -> wire.DryRun:
    return wire.DryRun(
        target=target_of(request),
        route=found.way.value,
        binding=service.binding if service else None,
        version=request.version,
        skill=request.skill,
        slots=slot_values(request),
        missing=tuple(wire.Lack(*each) for each in found.lacks),
        confirm=found.confirm or None,
        prompt=found.prompt,
        adapter=found.call.adapter.id if found.call else None,
        revision=request.revision,
    )


def _add_job(request: Request, service: Service | None, params: wire.RunParams) -> wire.CreatedJob:
    slots = service.slots if service else ()
    schedule = params.schedule or next(request.slots[e.key] for e in slots if e.type == SCHEDULE)
    pinned = request.revision if params.revision else None
    job, created = jobs.add(request._replace(version=None, revision=pinned), schedule, _time_zone())
    return wire.CreatedJob(**asdict(job_to_wire(job, None), recurse=False), created=created)


def _cloud_work(snapshot: Snapshot, run: RunRecord, prompt: str) -> Work:
    source = snapshot.layout.settings.catalog
    assert source, "Readiness has been checked."
    started = partial(runs.amend, run.id, None)
    return Work(
        partial(run_in_cloud, source, run.request.id, prompt, started),
        secrets=planning.secrets_of(snapshot),
        may_be_silent=True,
    )


def _time_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError) as error:
        hint = "Set `TZ` to a name such as `Europe/Berlin`."
        raise SkillsightError(
            ErrorCode.NOT_READY, "This machine's time zone has no known name.", hint
        ) from error


def start_job(session: Session, claim: runs.Claim) -> None:
    runner_of(session).start(claim, partial(job_work, claim.run))


def carry_out_job(session: Session, claim: runs.Claim) -> None:
    start_job(session, claim)
    runner_of(session).wait(claim.run.id)


@implements(wire.RUN_JOB)
def run_job(session: Session, params: wire.JobIdParams) -> wire.Run:
    start_job(session, claim := jobs.claim_now(params.job_id))
    return run_to_wire(claim.run)


@implements(wire.TRUST)
def trust(session: Session, params: wire.TrustParams) -> wire.TrustResult:
    projects = tuple(dict.fromkeys(session.workspace.snapshot.layout.projects))
    set_trust(projects, trusted=not params.revoke)
    session.workspace.reload()  # Which links may be followed depends on it.
    return wire.TrustResult(not params.revoke, tuple(map(to_uri, projects)))
