"""The server's life: what it says of itself, its handlers, and its announcements."""

import asyncio
import logging
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server import apply_extensions
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import ResourcesListChanged, ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from skillsight import __version__
from skillsight.mcp_server.resources import SkillResources
from skillsight.mcp_server.tools import TOOLS
from skillsight.operations import (
    assistant,
    live_runs,
    model_listing,
    modes,
)
from skillsight.operations.session import Client, Session, require_known
from skillsight.operations.workflow_gateway import has_gateway
from skillsight.workspace.live import LiveWorkspace
from skillsight.workspace.workspace import Workspace
from skillsight_model.assistant.excerpts import digest
from skillsight_model.wording import counted
from skillsight_protocol.assistant import LISTING_CHANGED
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.modes import SetModeParams
from skillsight_protocol.operation import Notification, Params
from skillsight_protocol.run_status import RunStatus

_LISTING_IN_DESCRIPTION = 8000
"""Some agents show their model the tools' descriptions, and not the server's instructions."""
_INSTRUCTION_CHARACTERS = 2000
"""Agents cut long instructions. Codex keeps only the first line, so that has to stand alone."""

logger = logging.getLogger(__name__)


class _Door(Client):
    def __init__(self, folder: Path) -> None:
        self.session = Session(Workspace([folder]), self)
        self.bus = InMemorySubscriptionBus()
        self._loop = asyncio.get_running_loop()
        # Before 2026, a client does not subscribe. It is told over the session that it asked in.
        self._older_client: ServerSession | None = None
        self._has_gateway: bool | None = None

    def settled(self, *_: object) -> None:
        assistant.announce(self.session)
        had_gateway, self._has_gateway = self._has_gateway, has_gateway(self.session)
        if had_gateway not in (None, self._has_gateway):
            asyncio.run_coroutine_threadsafe(self._offer_changed(), self._loop)

    def notify(self, notification: Notification[Params], params: Params) -> None:
        if notification.name == LISTING_CHANGED.name:
            asyncio.run_coroutine_threadsafe(self._offer_changed(), self._loop)

    async def _offer_changed(self) -> None:
        await self.bus.publish(ToolsListChanged())
        await self.bus.publish(ResourcesListChanged())
        if self._older_client:
            await self._older_client.send_tool_list_changed()
            await self._older_client.send_resource_list_changed()

    def _heard(self, context: ServerRequestContext[Any]) -> None:
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._older_client = context.session

    async def list_tools(
        self, context: ServerRequestContext[Any], params: object
    ) -> types.ListToolsResult:
        self._heard(context)
        listing = await asyncio.to_thread(
            model_listing.listing_within, self.session, _LISTING_IN_DESCRIPTION
        )
        more = {"load_skill": f" If this list is cut, `list_skills` has all.\n\n{listing}"}
        return types.ListToolsResult(
            tools=[
                tool.declared(name, more.get(name, ""))
                for name, tool in TOOLS.items()
                if not tool.needs_gateway or has_gateway(self.session)
            ]
        )

    async def call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        self._heard(context)
        arguments = params.arguments or {}
        try:
            require_known(params.name, TOOLS, "a tool")
            if not TOOLS[params.name].accepts(arguments):
                raise SkillsightError(
                    ErrorCode.INVALID_PARAMS, "The arguments do not fit.", "See the tool's schema."
                )
            text, failed = (
                await asyncio.to_thread(TOOLS[params.name].call, self.session, **arguments),
                False,
            )
        except SkillsightError as error:
            text, failed = error.with_hint, True
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=failed
        )


def _instructions(session: Session) -> str:
    """An agent that defers tools shows its model only this, so it names the skills."""
    entries = model_listing.offered(session)
    head = (
        f"The user has {counted(len(entries), 'skill')} here: instructions for kinds of task. "
        "Before a task, see whether one fits it, and load that one with `load_skill`. "
        "`list_skills` takes a query, and says what each is for.\n\n"
    )
    return head + digest(entries, _INSTRUCTION_CHARACTERS - len(head))


async def serve(folder: Path, mode: str | None) -> None:
    door = _Door(folder)
    if mode:
        modes.set_mode(door.session, SetModeParams(mode))
    resources = SkillResources(door.session)
    server: Server[Any] = Server(
        "skillsight",
        version=__version__,
        instructions=_instructions(door.session),
        on_list_resources=resources.list_resources,
        on_read_resource=resources.read_resource,
        on_list_tools=door.list_tools,
        on_call_tool=door.call_tool,
        on_subscriptions_listen=ListenHandler(door.bus),
    )
    apply_extensions(server, [resources.extension])
    changes = NotificationOptions(tools_changed=True, resources_changed=True)
    options = server.create_initialization_options(changes)
    live = LiveWorkspace(door.session.workspace, door.settled, logger.warning)
    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, options)
    finally:
        live.stop()
        reason = "The MCP client that started it went away."
        live_runs.stop_runs(door.session, RunStatus.INTERRUPTED, reason)
