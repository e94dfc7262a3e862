"""A workflow's run: all that it needs is checked before its first step."""

import asyncio
import io
import json
from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial

from attrs import frozen

from skillsight.adapters.failure import AdapterError
from skillsight.adapters.known import sites_of
from skillsight.adapters.runner import fetch_rows
from skillsight.running.planning import Plan, agent_work, facts_of, secrets_of
from skillsight.running.runner import Work
from skillsight.store.records import Outcome, Request, Status
from skillsight.store.trust import is_trusted
from skillsight.web import WebError, redacted
from skillsight.workflows import gateway
from skillsight.workflows.catalog import resolve
from skillsight.workflows.engine import Engine, HaltError
from skillsight.workflows.files import catalog_of
from skillsight.workflows.steps import STEPS
from skillsight.workflows.tracker import Tracker
from skillsight_model.adapters.adapter import fill_arguments
from skillsight_model.adapters.routing import Sites, route_adapter
from skillsight_model.connections import Browser
from skillsight_model.services.readiness import UNTRUSTED_CURE, Lack
from skillsight_model.services.routing import Route, Way, agent_lacks
from skillsight_model.wording import code, listed
from skillsight_model.workflows import bounds
from skillsight_model.workflows.bounds import StepError
from skillsight_model.workflows.definition import Capability
from skillsight_model.workflows.needs import Means, late_callees, needs_agent, unmet
from skillsight_model.workflows.proxying import tool_request
from skillsight_model.workflows.reading import read_workflow
from skillsight_model.workflows.revisions import Catalog, Revision
from skillsight_model.workflows.values import OBJECT, as_text, load
from skillsight_model.workflows.vocabulary import PROXY_TOOL
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError

_UNATTENDED = "No browser is started for a job or a service."


def means_of(
    snapshot: Snapshot,
    workflows: Container[str],
    sites: Sites | None = None,
    why_attached: str = "",
) -> Means:
    sites = sites or sites_of(snapshot.layout.settings.browser)
    adapters = {
        name.lower(): next(iter(route_adapter(sites, each, {}, why_attached)[1]), None)
        for name, each in sites.adapters.items()
    }
    agent = next(agent_lacks(snapshot, facts_of(snapshot)), None)
    return Means(agent, gateway.lack_of(snapshot), adapters, workflows)


def plan_workflow(
    snapshot: Snapshot, request: Request, browser: Browser, is_job: bool = False
) -> Plan:
    if len(request.text) > bounds.VALUE_CHARACTERS:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "The input is over 4 MiB.", "Send less.")
    if "input" in request.slots:
        message = "Each step sets the variable `input`, so this value would be lost."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Give it as `--input`, or `text`.")
    catalog = catalog_of(snapshot)
    revisions = resolve(snapshot, catalog, request.id, request.revision, request.service)
    first = revisions[request.id]
    reach = _Reach(snapshot, sites_of(browser), _UNATTENDED if is_job or request.service else "")
    lacks = tuple(dict.fromkeys(_lacks(reach, catalog, revisions)))
    request = request._replace(revision=first.revision, skill=first.source.skill_key)
    found = Route(Way.JOB if is_job else Way.LOCAL_RUN, "", lacks)
    return Plan(request, found, partial(_work, reach, revisions, request))


def _lacks(reach: "_Reach", catalog: Catalog, revisions: Mapping[str, Revision]) -> Iterator[Lack]:
    snapshot = reach.snapshot
    means, agent = (
        means_of(snapshot, catalog.history, reach.sites, reach.why_attached),
        snapshot.layout.settings.agent,
    )
    for each in revisions.values():
        reading, project = read_workflow(each.text), each.source.project
        if reading.refusals:  # It was mounted by another version of Skillsight.
            yield Lack("workflow", reading.refusals[0].message, f"Mount {code(each.id)} again.")
        yield from unmet(reading.workflow, means)
        yield from late_callees(catalog, each, revisions)
        starts_agent = agent and agent.command and needs_agent(reading.workflow)
        if project and not is_trusted(project):
            reason = f"The workflow came from {code(project, 400)}, which is not trusted."
            yield Lack("trust", reason, UNTRUSTED_CURE)
        elif starts_agent and not facts_of(snapshot).trusted:
            reason = "The agent would start in this project, which is not trusted."
            yield Lack("trust", reason, UNTRUSTED_CURE)


def _work(
    reach: "_Reach", revisions: Mapping[str, Revision], request: Request, run_id: str
) -> Work:
    tracker = Tracker(run_id, secrets := secrets_of(reach.snapshot))

    async def do(write: Callable[[str], None]) -> Outcome:
        engine = Engine(STEPS, revisions, reach, tracker)
        try:
            write(await engine.run(request.id, request.text, request.slots))
        except StepError as error:
            return Outcome(Status.FAILED, str(error))
        except HaltError as halt:
            return halt.outcome
        return Outcome(Status.SUCCESS)

    return Work(do, secrets=secrets, sync_steps=tracker.sync, may_be_silent=True)


@frozen
class _Reach:
    """The engine's `Outside`."""

    snapshot: Snapshot
    sites: Sites
    why_attached: str

    async def ask_agent(self, system_prompt: str, prompt: str) -> str:
        work, reply = agent_work(self.snapshot, prompt, system_prompt), io.StringIO()

        def write(text: str) -> None:
            reply.write(text if reply.tell() <= bounds.VALUE_CHARACTERS else "")

        try:
            async with asyncio.timeout(work.seconds):
                outcome = await work.do(write)
        except TimeoutError:
            raise StepError(f"It took longer than `agent.timeout`, {work.seconds:g} s.") from None
        except (WebError, OSError) as error:
            raise StepError(str(error)) from error
        if outcome.status is not Status.SUCCESS or not reply.getvalue().strip():
            raise StepError(outcome.reason or "The agent ended without an answer.")
        return redacted(reply.getvalue().rstrip("\r\n"), work.secrets)

    async def call_tool(self, name: str, arguments: str, granted: Capability | None) -> str:
        given = load(arguments, "What the tool is given")
        if not isinstance(given, OBJECT):
            raise StepError("A tool's arguments have to be a JSON object.")
        if name != PROXY_TOOL:
            return await self._read_site(name, {key: as_text(each) for key, each in given.items()})
        settings = self.snapshot.layout.settings.gateway
        assert settings, "Readiness has been checked."
        reply = await gateway.send(settings, tool_request(given, granted))
        if reply.status is not Status.SUCCESS:
            raise StepError(reply.reason)
        return reply.output

    async def _read_site(self, name: str, given: dict[str, str]) -> str:
        adapter = next(each for key, each in self.sites.adapters.items() if key.lower() == name)
        filled = fill_arguments(adapter, given)
        if filled.missing:
            raise StepError(f"{code(name)} needs {listed(code(e.key) for e in filled.missing)}.")
        if filled.problems:
            raise StepError(" ".join(filled.problems.values()))
        call, _ = route_adapter(self.sites, adapter, filled.values, self.why_attached)
        try:
            found = await fetch_rows(call)
        except AdapterError as error:
            raise StepError(str(error)) from error
        return json.dumps(found.rows, ensure_ascii=False, separators=(",", ":"))
