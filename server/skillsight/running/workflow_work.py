"""The work of a workflow's run, and how its steps reach the agent, sites and the gateway."""

import asyncio
import io
import json
from collections.abc import Callable, Mapping

from attrs import frozen

from skillsight.adapters.failure import AdapterError
from skillsight.adapters.runner import fetch_rows
from skillsight.running.agent_work import agent_work, secrets_of
from skillsight.running.runner import Work
from skillsight.store.records import Outcome, Request
from skillsight.web import WebError, redacted
from skillsight.workflows import gateway
from skillsight.workflows.engine import Engine, HaltError
from skillsight.workflows.steps import STEPS
from skillsight.workflows.tracker import Tracker
from skillsight_model.adapters.adapter import fill_arguments
from skillsight_model.adapters.routing import Sites, route_adapter
from skillsight_model.wording import code, listed
from skillsight_model.workflows import bounds
from skillsight_model.workflows.bounds import StepError
from skillsight_model.workflows.definition import Capability
from skillsight_model.workflows.proxying import tool_request
from skillsight_model.workflows.revisions import Revision
from skillsight_model.workflows.values import OBJECT, as_text, load
from skillsight_model.workflows.vocabulary import PROXY_TOOL
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.run_status import RunStatus


def workflow_work(
    surroundings: "Surroundings", revisions: Mapping[str, Revision], request: Request, run_id: str
) -> Work:
    tracker = Tracker(run_id, secrets := secrets_of(surroundings.snapshot))

    async def do(write: Callable[[str], None]) -> Outcome:
        engine = Engine(STEPS, revisions, surroundings, tracker)
        try:
            write(await engine.run(request.id, request.text, request.slots))
        except StepError as error:
            return Outcome(RunStatus.FAILED, str(error))
        except HaltError as halt:
            return halt.outcome
        return Outcome(RunStatus.SUCCESS)

    return Work(do, secrets=secrets, sync_steps=tracker.sync, may_be_silent=True)


@frozen
class Surroundings:
    """What the engine knows as `Outside`: all that a step can reach beyond its workflow."""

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
        if outcome.status is not RunStatus.SUCCESS or not reply.getvalue().strip():
            raise StepError(outcome.reason or "The agent ended without an answer.")
        return redacted(reply.getvalue().rstrip("\r\n"), work.secrets)

    async def call_tool(self, name: str, arguments: str, granted: Capability | None) -> str:
        given = load(arguments, "What the tool is given")
        if not isinstance(given, OBJECT):
            raise StepError("A tool's arguments have to be a JSON object.")
        if name != PROXY_TOOL:
            return await self._read_site(
                name, {key: as_text(value) for key, value in given.items()}
            )
        settings = self.snapshot.layout.settings.gateway
        assert settings, "Readiness has been checked."
        reply = await gateway.send(settings, tool_request(given, granted))
        if reply.status is not RunStatus.SUCCESS:
            raise StepError(reply.reason)
        return reply.output

    async def _read_site(self, name: str, given: dict[str, str]) -> str:
        adapter = {key.lower(): adapter for key, adapter in self.sites.adapters.items()}[name]
        # An empty variable leaves its argument at the default.
        filled = fill_arguments(adapter, {key: text for key, text in given.items() if text})
        if filled.missing:
            keys = listed(code(slot.key) for slot in filled.missing)
            raise StepError(f"{code(name)} needs {keys}.")
        if filled.problems:
            raise StepError(" ".join(filled.problems.values()))
        call, _ = route_adapter(self.sites, adapter, filled.values, self.why_attached)
        try:
            fetched = await fetch_rows(call)
        except AdapterError as error:
            raise StepError(str(error)) from error
        return json.dumps(fetched.rows, ensure_ascii=False, separators=(",", ":"))
