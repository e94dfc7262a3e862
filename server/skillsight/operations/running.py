"""Starting a run or making a job, by the plan that `run_planning` makes of the request."""

from functools import partial

from attrs import asdict

from skillsight.operations.history import run_to_wire, slot_values, target_of
from skillsight.operations.jobs import job_to_wire
from skillsight.operations.live_runs import runner_of
from skillsight.operations.run_planning import Plan, plan_run
from skillsight.operations.session import Prepared, Session, implements_start
from skillsight.operations.workflow_mounts import is_approved
from skillsight.services.published import all_services
from skillsight.store import jobs, runs
from skillsight.store.database import transaction
from skillsight.time_zone import local_zone_name
from skillsight.workflows.mounting import accept
from skillsight_model.connections import MANAGED_CDP, Browser
from skillsight_model.services.routing import Way
from skillsight_model.wording import nearest
from skillsight_model.workspace.standing import resolve
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


def target_named(session: Session, name: str) -> wire.Target:
    """Return the service skill with this id, or else the skill with this name or key."""
    snapshot, name = session.workspace.snapshot, name.lstrip("/$")
    services = all_services(snapshot)
    # For an unknown name, the kind is the one whose error helps more.
    is_service = name in services or (
        not resolve(snapshot, name)
        and (snapshot.layout.settings.catalog or nearest(name, services, edits=3))
    )
    return wire.Target("service" if is_service else "skill", name)


@implements_start(wire.RUN)
def run(session: Session, params: wire.RunParams) -> Prepared[wire.RunResult]:
    browser = session.workspace.snapshot.layout.settings.browser
    return _prepare(session, params, browser._replace(context=params.browser or browser.context))


@implements_start(wire.RUN_IN_WINDOW)
def run_in_window(session: Session, params: wire.RunParams) -> Prepared[wire.RunResult]:
    browser = session.workspace.snapshot.layout.settings.browser
    return _prepare(session, params, browser._replace(context=MANAGED_CDP, has_window=True))


def _prepare(
    session: Session, params: wire.RunParams, browser: Browser
) -> Prepared[wire.RunResult]:
    plan = plan_run(session.workspace.snapshot, params, browser)
    confirmed = params.confirmed and not params.dry_run
    may_mount = not plan.mounts or is_approved(session, plan.mounts, confirmed)
    if params.dry_run:
        return Prepared(partial(_dry_run, plan))

    def start() -> wire.RunResult:
        if (plan.question and not confirmed) or not may_mount:
            hint = "Confirm that to go on; on the command line, with `--yes`."
            raise SkillsightError(ErrorCode.NEEDS_CONFIRMATION, plan.question, hint)
        if plan.mounts:
            accept(plan.mounts)
        return _add_job(plan, params) if plan.schedule else _start_run(session, plan)

    return Prepared(start, plan.route.lacks)


def _start_run(session: Session, plan: Plan) -> wire.LocalRun | wire.CloudRun:
    with transaction() as db:
        claim = runs.begin(db, plan.route.way, plan.request)
    runner_of(session).start(claim, partial(plan.work, claim.run.id))
    kind = wire.CloudRun if plan.route.way is Way.CLOUD_RUN else wire.LocalRun
    return kind(**asdict(run_to_wire(claim.run), recurse=False))


def _add_job(plan: Plan, params: wire.RunParams) -> wire.CreatedJob:
    pinned_revision = plan.request.revision if params.revision else None
    request = plan.request._replace(version=None, revision=pinned_revision)
    job, created = jobs.add(request, plan.schedule, local_zone_name())
    return wire.CreatedJob(**asdict(job_to_wire(job, None), recurse=False), created=created)


def _dry_run(plan: Plan) -> wire.DryRun:
    request, route = plan.request, plan.route
    return wire.DryRun(
        target=target_of(request),
        route=route.way.value,
        binding=plan.service.binding if plan.service else None,
        version=request.version,
        skill=request.skill,
        slots=slot_values(request),
        missing=tuple(wire.Lack(*lack) for lack in route.lacks),
        confirm=plan.question or None,
        prompt=route.prompt,
        adapter=route.call.adapter.id if route.call else None,
        revision=request.revision,
    )
