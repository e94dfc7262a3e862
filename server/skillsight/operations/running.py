"""Starting a run or making a job, by the plan that `run_planning` makes of the request."""

from functools import partial

from attrs import asdict, evolve

from skillsight.changes.plans import token_of
from skillsight.operations.consent import goes_ahead, preview_of
from skillsight.operations.jobs import job_to_wire
from skillsight.operations.live_runs import runner_of
from skillsight.operations.mount_offers import mount_offer, preview_of_offer, request_of
from skillsight.operations.run_history import run_to_wire, slot_values, target_of
from skillsight.operations.run_planning import Plan, plan_run
from skillsight.operations.session import Prepared, Session, implements_start
from skillsight.operations.trust_gate import require_ready
from skillsight.services.published import all_services
from skillsight.store import jobs, runs
from skillsight.store.database import transaction
from skillsight.time_zone import local_zone_name
from skillsight_model.readiness import TRUST
from skillsight_model.services.routing import Way
from skillsight_model.user_only_settings import MANAGED_CDP, Browser
from skillsight_model.wording import nearest
from skillsight_model.workspace.view import resolve
from skillsight_protocol import runs as wire
from skillsight_protocol.changes import Choice, Consent, Preview
from skillsight_protocol.errors import SkillsightError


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
    preview = _preview(plan)
    request = request_of(plan.mounts) if plan.mounts else params.target
    consent = Consent(dry_run=params.dry_run, confirmed=params.confirmed, token=params.token)

    def start() -> wire.RunResult:
        if preview:
            hint = "Confirm that to go on; on the command line, with `--yes`."
            goes_ahead(session, request, preview, consent, plan.question, hint)
        if params.dry_run:
            return _dry_run(plan, preview)
        if plan.mounts:
            mount_offer(plan.mounts)
        return _add_job(plan, params) if plan.schedule else _start_run(session, plan)

    if params.dry_run:
        return Prepared(start)
    _offer_chromium(session, plan, params, browser)
    return Prepared(start, plan.route.lacks)


def _preview(plan: Plan) -> Preview | None:
    """What the user has to agree to: the route, the workflows that get mounted, or both."""
    mounts = preview_of_offer(plan.mounts) if plan.mounts else None
    if not (route_question := plan.route.confirm):
        return mounts and evolve(mounts, question="Go on?")
    text, diff = (
        (f"{route_question}\n{mounts.text}", mounts.diff) if mounts else (route_question, "")
    )
    preview = preview_of(f"Run {plan.request.id}", text, diff, token_of(text, diff), "Go On")
    return evolve(preview, question="Go on?")


def _offer_chromium(session: Session, plan: Plan, params: wire.RunParams, browser: Browser) -> None:
    """If all that a run lacks is a browser that Skillsight could start, its refusal offers that."""
    if params.browser or all(lack.need == TRUST for lack in plan.route.lacks):
        return
    with_chromium = plan_run(
        session.workspace.snapshot, params, browser._replace(context=MANAGED_CDP)
    )
    if any(lack.need != TRUST for lack in with_chromium.route.lacks):
        return
    try:
        require_ready(wire.RUN, plan.route.lacks)
    except SkillsightError as error:
        text = f"{error.message} Chromium would have no window and none of your logins."
        choice = Choice("Start Chromium for this run", {"browser": MANAGED_CDP})
        error.preview = Preview("Start Chromium", text, "", None, (choice,), "Start Chromium?")
        raise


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


def _dry_run(plan: Plan, preview: Preview | None) -> wire.DryRun:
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
        preview=preview,
    )
