"""From a request to a plan: what would run, what it lacks, and what the user has to agree to.

Every run is planned here, and a job again each time it fires. Planning starts and stores nothing.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from skillsight.adapters.known import adapter_of, sites_of
from skillsight.operations.lookup import loadable
from skillsight.running.adapter_work import adapter_work
from skillsight.running.agent_work import agent_work
from skillsight.running.cloud import cloud_work
from skillsight.running.readiness import facts_of, means_of, workflow_lacks
from skillsight.running.runner import Work
from skillsight.running.workflow_work import Surroundings, workflow_work
from skillsight.services.published import SlotFiles, all_services, require_enabled, service_of
from skillsight.store import jobs
from skillsight.store.records import Request
from skillsight.workflows.catalog import resolve
from skillsight.workflows.files import catalog_of
from skillsight.workflows.mounting import Offer, offer_of
from skillsight.workspace.workspace import Workspace
from skillsight_model.adapters.adapter import fill_arguments
from skillsight_model.adapters.routing import route_adapter
from skillsight_model.forms import Filled
from skillsight_model.services import routing
from skillsight_model.services.prompt import Material, slots_in
from skillsight_model.services.registry import local_service
from skillsight_model.services.routing import Route, Way, route_skill
from skillsight_model.services.schedule import EXAMPLES, is_too_frequent, parse_schedule
from skillsight_model.services.service import Service
from skillsight_model.services.slots import FILE, SCHEDULE, fill
from skillsight_model.skills.skill import Skill
from skillsight_model.user_only_settings import Browser
from skillsight_model.wording import code, listed
from skillsight_model.workflows import bounds
from skillsight_model.workflows.discovery import candidates
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.runs import RunParams

_UNATTENDED = "No browser is started for a job or a service."


class Plan(NamedTuple):
    request: Request
    """The request with its values as they were accepted, and the version and skill that run."""
    route: Route
    work: Callable[[str], Work]
    """Makes the work for the run with a given id. It assumes that nothing lacks."""
    service: Service | None = None
    schedule: str = ""
    """When it runs, if the request makes a job."""
    mounts: Offer | None = None
    """The skill's workflows, which are mounted before it runs."""

    @property
    def question(self) -> str:
        """What the user has to agree to first. It is empty if there is nothing to ask."""
        questions = self.route.confirm, self.mounts and self.mounts.question
        return " ".join(filter(None, questions))


def plan_run(snapshot: Snapshot, params: RunParams, browser: Browser) -> Plan:
    kind, folder = params.target.kind, str(snapshot.layout.folders[0])
    request = Request(folder, kind, params.target.id, params.slots, params.text.strip())
    if kind == "workflow":
        request = request._replace(
            text=params.text, revision=params.revision, service=params.service
        )
        return _plan_workflow(snapshot, request, browser, params.schedule)
    if kind == "remote":
        raise _wrong_use("A remote service is not run here.", "Use `skillsight.callRemote`.")
    if (params.revision, params.service, params.schedule) != (None, None, None):
        message = "Only a workflow takes `revision`, `service` and `schedule`."
        raise _wrong_use(message, "Leave them out.")
    if kind == "adapter":
        return _plan_adapter(snapshot, request, browser)
    if kind == "service":
        service = service_of(snapshot, request.id)
        plan = _plan_service(snapshot, service, request, browser, params.mount)
        if params.once and plan.schedule:
            return plan._replace(route=plan.route._replace(way=Way.LOCAL_RUN), schedule="")
        return plan
    return _plan_skill(snapshot, request, params.mount)


def plan_job(agreed: Request, job_id: str | None) -> Plan:
    """Plan a job's run in the workspace that made it, by today's definitions and settings.

    Its route asks for confirmation only if it is no longer what the user agreed to.
    """
    if not os.path.isdir(agreed.workspace):
        message = f"The job's folder {code(agreed.workspace, 400)} is gone."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, "Remove the job.")
    snapshot = Workspace([Path(agreed.workspace)]).snapshot
    browser = snapshot.layout.settings.browser
    if agreed.kind == "workflow":
        return _plan_workflow(snapshot, agreed, browser, is_firing=True)
    service = service_of(snapshot, agreed.id)
    keys = {slot.key for slot in service.slots}  # A newer version may have dropped a slot.
    request = agreed._replace(slots={key: agreed.slots[key] for key in agreed.slots if key in keys})
    # Nobody is there to approve a mount, so the agent hears only of what is mounted already.
    plan = _plan_service(snapshot, service, request, browser, False, jobs.last_result(job_id))
    if plan.route.way is not Way.CLOUD_RUN and plan.request.skill == agreed.skill:
        return plan._replace(route=plan.route._replace(confirm=""))
    return plan


def _plan_skill(snapshot: Snapshot, request: Request, may_mount: bool) -> Plan:
    if request.slots:
        raise _wrong_use("A plain skill has no slots.", "Send its arguments as `text`.")
    skill, _ = loadable(snapshot, request.id, snapshot.layout.settings.mode)
    if service := local_service(skill):
        _require_runnable_without_slots(snapshot, skill, service)
    route = route_skill(snapshot, facts_of(snapshot), skill, request.text)
    return _plan_route(snapshot, request, route, may_mount)


def _require_runnable_without_slots(snapshot: Snapshot, skill: Skill, service: Service) -> None:
    """Naming a skill, and not its service skill, does not get round its `service.yaml`."""
    require_enabled(snapshot, service)
    if keys := slots_in(skill.document.text[skill.document.front.end :], service):
        unfilled = listed(code(f"${key}") for key in keys)
        message = f"Run as a plain skill, {code(skill.key, 200)} would leave {unfilled} unfilled."
        hint = f"Run it as a service skill: {code(f'skillsight run {service.id}', 200)}."
        if all_services(snapshot).get(service.id) != service:
            hint = "Its service skill is shadowed. Give it another `id`, or another name."
        raise SkillsightError(ErrorCode.UNAVAILABLE, message, hint)


def _plan_service(
    snapshot: Snapshot,
    service: Service,
    request: Request,
    browser: Browser,
    may_mount: bool,
    last_result: str | None = None,
) -> Plan:
    files = SlotFiles(snapshot)
    filled = fill(service.slots, request.slots, files.problem)
    values = filled.values
    given_slots = [slot for slot in service.slots if values.get(slot.key)]
    texts = {slot.key: files.texts[values[slot.key]] for slot in given_slots if slot.type == FILE}
    facts = facts_of(snapshot)._replace(sites=sites_of(browser) if service.site else None)
    material = Material(values, request.text, texts, last_result)
    route = routing.route(snapshot, facts, service, filled, material)
    if isinstance(route, Filled):
        raise _incomplete(service.id, route)
    request = request._replace(slots=values, version=service.version)
    schedules = (values[slot.key] for slot in given_slots if slot.type == SCHEDULE)
    return _plan_route(snapshot, request, route, may_mount)._replace(
        service=service, schedule=next(schedules) if route.way is Way.JOB else ""
    )


def _plan_adapter(snapshot: Snapshot, request: Request, browser: Browser) -> Plan:
    adapter = adapter_of(request.id)
    filled = fill_arguments(adapter, request.slots)
    if filled.problems or filled.missing:
        raise _incomplete(adapter.id, filled)
    call, lacks = route_adapter(sites_of(browser), adapter, filled.values)
    route = Route(Way.LOCAL_RUN, "", tuple(lacks), call=call)
    return _plan_route(snapshot, request._replace(slots=filled.values), route, may_mount=False)


def _plan_route(snapshot: Snapshot, request: Request, route: Route, may_mount: bool) -> Plan:
    """Complete a route with its work, and its prompt with the workflows that its skill ships."""
    offer = None
    if route.skill and candidates(route.skill.file.bundled):
        offer = offer_of(snapshot, route.skill)
        route = route._replace(prompt=route.prompt + offer.handover(approved=may_mount))

    def work(run_id: str) -> Work:
        if route.way is Way.CLOUD_RUN:
            return cloud_work(snapshot, run_id, request.id, route.prompt)
        if route.call:
            return adapter_work(route.call, run_id, route.prompt, partial(agent_work, snapshot))
        return agent_work(snapshot, route.prompt)

    request = request._replace(skill=route.skill.key if route.skill else None)
    return Plan(request, route, work, mounts=offer if may_mount else None)


def _plan_workflow(
    snapshot: Snapshot,
    request: Request,
    browser: Browser,
    schedule: str | None = None,
    is_firing: bool = False,
) -> Plan:
    _require_sound_workflow_request(request, schedule)
    catalog = catalog_of(snapshot)
    revisions = resolve(snapshot, catalog, request.id, request.revision, request.service)
    why_attached = _UNATTENDED if schedule or is_firing or request.service else ""
    surroundings = Surroundings(snapshot, sites_of(browser), why_attached)
    means = means_of(snapshot, catalog.history, surroundings.sites, why_attached)
    lacks = tuple(dict.fromkeys(workflow_lacks(snapshot, catalog, revisions, means)))
    revision = revisions[request.id]
    request = request._replace(revision=revision.revision, skill=revision.source.skill_key)
    route = Route(Way.JOB if schedule else Way.LOCAL_RUN, "", lacks)
    work = partial(workflow_work, surroundings, revisions, request)
    return Plan(request, route, work, schedule=schedule or "")


def _require_sound_workflow_request(request: Request, schedule: str | None) -> None:
    if schedule and is_too_frequent(schedule):
        raise _wrong_use(f"{code(schedule)} is too often.", "An interval is at least a minute.")
    if schedule is not None and not parse_schedule(schedule):
        hint = f"Write it as {listed(map(code, EXAMPLES), 'or')}."
        raise _wrong_use(f"{code(schedule)} is not a schedule.", hint)
    if len(request.text) > bounds.VALUE_CHARACTERS:
        raise _wrong_use("The input is over 4 MiB.", "Send less.")
    if "input" in request.slots:
        message = "Each step sets the variable `input`, so this value would be lost."
        raise _wrong_use(message, "Give it as `--input`, or `text`.")


def _incomplete(name: str, filled: Filled) -> SkillsightError:
    problems, hint = list(filled.problems.values()), "Correct that value."
    if keys := [slot.key for slot in filled.missing]:
        problems.append(f"{code(name)} needs {listed(map(code, keys))}.")
        hint = f"Add {code(' '.join(f'{key}=…' for key in keys), 400)}."
    return SkillsightError(ErrorCode.INVALID_SLOTS, " ".join(problems), hint)


def _wrong_use(message: str, hint: str) -> SkillsightError:
    return SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)
