"""The MCP front door: any agent can list, load and read the skills of every ecosystem."""

import asyncio
import json
import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from skillsight import __version__
from skillsight.operations import assistant, live_runs, modes, run_history, running, workflows
from skillsight.operations.session import Client, Session, require_known
from skillsight.uris import to_path, to_uri
from skillsight.workspace.live import LiveWorkspace
from skillsight.workspace.workspace import Workspace
from skillsight_protocol.assistant import LISTING_CHANGED, ListingParams, LoadParams, ReadFileParams
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.modes import SetModeParams
from skillsight_protocol.operation import Notification, Params
from skillsight_protocol.run_status import RunStatus
from skillsight_protocol.runs import Run, RunParams, Target

# A short listing goes into the tool's description, so that the model knows the skills unasked.
_LISTING_IN_DESCRIPTION = 8000
_WAIT_SECONDS = 25

logger = logging.getLogger(__name__)


def _list_skills(session: Session) -> str:
    return assistant.listing(session, ListingParams()).text or "There are no skills in this mode."


def _load_skill(session: Session, name: str, arguments: str = "") -> str:
    return assistant.load(session, LoadParams(name, arguments, caller="model")).text


def _read_skill_file(session: Session, name: str, path: str) -> str:
    loaded = assistant.load(session, LoadParams(name, caller="model"))
    wanted = os.path.join(to_path(loaded.base_uri), path)
    text = assistant.read_file(session, ReadFileParams(to_uri(wanted), skill=loaded.key)).text
    if workflows.is_workflow_file(session, loaded.key, wanted):
        hint = "Use `start_workflow` with its id."
        raise SkillsightError(ErrorCode.FORBIDDEN, "A workflow is run, not read.", hint)
    return text


def _start_workflow(session: Session, workflow_id: str, revision: str = "", **given: str) -> str:
    if skill_key := workflows.shipper_of(session, workflow_id):
        # A skill that is kept from a model keeps its workflows from it too.
        assistant.load(session, LoadParams(skill_key, caller="model"))
    target = Target("workflow", workflow_id)
    params = RunParams(target, text=given.get("input", ""), revision=revision or None)
    started = running.run(session, params)
    assert isinstance(started, Run)
    return _read_workflow_run(session, started.run_id)


def _read_workflow_run(session: Session, run_id: str) -> str:
    """It returns before a client's patience ends, or as soon as the user is needed."""
    run, here = run_history.stored_run(run_id), str(session.workspace.snapshot.layout.folders[0])
    if (run.target.kind, run.workspace_uri) != ("workflow", to_uri(here)):
        message = "That is no run of a workflow of this workspace."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, "Use the id from `start_workflow`.")
    run = run_history.await_attention(run.run_id, _WAIT_SECONDS)
    facts = {
        "runId": run.run_id,
        "workflowId": run.target.id,
        "revision": run.revision,
        "status": run.status,
        "reason": run.reason,
        "output": run.output,
    }
    if run.questions:
        asked = " ".join(question.prompt for question in run.questions)
        answer = f"skillsight workflow answer {run.run_id}"
        facts["waitsFor"] = f"The user, who alone may answer, with `{answer}`: {asked}"
    text = json.dumps(facts, ensure_ascii=False)
    if run.status not in (RunStatus.RUNNING, RunStatus.SUCCESS):
        raise SkillsightError(ErrorCode.UNAVAILABLE, text)
    return text


class _Tool(NamedTuple):
    call: Callable[..., str]
    description: str
    required: Mapping[str, str] = {}
    optional: Mapping[str, str] = {}
    acts: bool = False

    def declared(self, name: str, more: str) -> types.Tool:
        params = {**self.required, **self.optional}
        schema = {
            "type": "object",
            "properties": {key: {"type": "string", "description": params[key]} for key in params},
            "required": list(self.required),
            "additionalProperties": False,
        }
        hints = types.ToolAnnotations(read_only_hint=not self.acts, open_world_hint=self.acts)
        return types.Tool(
            name=name, description=self.description + more, input_schema=schema, annotations=hints
        )

    def accepts(self, arguments: Mapping[str, object]) -> bool:
        named = self.required.keys() <= arguments.keys() <= {*self.required, *self.optional}
        return named and all(isinstance(value, str) for value in arguments.values())


_NAME = {"name": "The skill's name, or its key."}
_TOOLS = {
    "list_skills": _Tool(_list_skills, "List the skills that you may use, with what each is for."),
    "load_skill": _Tool(
        _load_skill,
        "Load a skill's instructions, then follow them.",
        _NAME,
        {"arguments": "What the user gave with the call, as one line."},
    ),
    "read_skill_file": _Tool(
        _read_skill_file,
        "Read a file that comes with a skill.",
        _NAME | {"path": "Relative to the skill's folder, as `load_skill` lists it."},
    ),
    "start_workflow": _Tool(
        _start_workflow,
        "Run a workflow that the user has mounted. If it is still running when this returns, "
        "follow it with `read_workflow_run`.",
        {"workflow_id": "As `load_skill` gives it."},
        {"revision": "By default the newest.", "input": "The text that its first step gets."},
        acts=True,
    ),
    "read_workflow_run": _Tool(
        _read_workflow_run,
        "Wait a while for a workflow's run, and give its status and output.",
        {"run_id": "From `start_workflow`."},
    ),
}


class _Door(Client):
    def __init__(self, folder: Path) -> None:
        self.session = Session(Workspace([folder]), self)
        self.bus = InMemorySubscriptionBus()
        self._loop = asyncio.get_running_loop()
        # Before 2026, a client does not subscribe. It is told over the session that it asked in.
        self._older_client: ServerSession | None = None

    def notify(self, notification: Notification[Params], params: Params) -> None:
        if notification.name == LISTING_CHANGED.name:
            asyncio.run_coroutine_threadsafe(self._tools_changed(), self._loop)

    async def _tools_changed(self) -> None:
        await self.bus.publish(ToolsListChanged())
        if self._older_client:
            await self._older_client.send_tool_list_changed()

    def _heard(self, context: ServerRequestContext[Any]) -> None:
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._older_client = context.session

    async def list_tools(
        self, context: ServerRequestContext[Any], params: object
    ) -> types.ListToolsResult:
        self._heard(context)
        listing = await asyncio.to_thread(_list_skills, self.session)
        more = {"load_skill": f"\n\n{listing}"} if len(listing) <= _LISTING_IN_DESCRIPTION else {}
        return types.ListToolsResult(
            tools=[tool.declared(name, more.get(name, "")) for name, tool in _TOOLS.items()]
        )

    async def call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        self._heard(context)
        arguments = params.arguments or {}
        try:
            require_known(params.name, _TOOLS, "a tool")
            if not _TOOLS[params.name].accepts(arguments):
                raise SkillsightError(
                    ErrorCode.INVALID_PARAMS, "The arguments do not fit.", "See the tool's schema."
                )
            text, failed = (
                await asyncio.to_thread(_TOOLS[params.name].call, self.session, **arguments),
                False,
            )
        except SkillsightError as error:
            text, failed = error.with_hint, True
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=failed
        )


async def serve(folder: Path, mode: str | None) -> None:
    door = _Door(folder)
    if mode:
        modes.set_mode(door.session, SetModeParams(mode))
    server: Server[Any] = Server(
        "skillsight",
        version=__version__,
        instructions=(
            "Before a task, see whether one of the user's skills fits it, and load that one."
        ),
        on_list_tools=door.list_tools,
        on_call_tool=door.call_tool,
        on_subscriptions_listen=ListenHandler(door.bus),
    )
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))
    live = LiveWorkspace(
        door.session.workspace, lambda *_: assistant.announce(door.session), logger.warning
    )
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, options)
    finally:
        live.stop()
        reason = "The MCP client that started it went away."
        live_runs.stop_runs(door.session, RunStatus.INTERRUPTED, reason)
