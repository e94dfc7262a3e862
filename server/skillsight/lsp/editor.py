"""The server's state: one editor's workspace and open documents."""

import asyncio
import logging
import os
from collections.abc import Callable, Coroutine, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from urllib.parse import unquote, urlsplit

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer, to_range
from skillsight.lsp.capabilities import capabilities_of
from skillsight.lsp.transport import Transport
from skillsight.operations.session import Client, Session
from skillsight.uris import is_file, to_path, to_uri
from skillsight.workspace.workspace import Workspace
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Encoding, Span
from skillsight_model.wording import as_plain_text
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import PROTOCOL_VERSION
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.operation import Notification, Params
from skillsight_protocol.wire import to_json

if TYPE_CHECKING:
    from skillsight.renaming.editor_rename import EditorsRename


class View(NamedTuple):
    """One open document at one moment."""

    snapshot: Snapshot
    buffer: Buffer
    skill: Skill | None
    """The skill whose SKILL.md it is."""

    @property
    def document(self) -> Document:
        unread = not self.skill or self.skill.file.fault or self.skill.document.garbled
        return self.skill.document if self.skill and not unread else self.buffer.document

    @property
    def described(self) -> tuple[Skill, lsp.Range] | None:
        """The skill as it is saved, and where this text has its `description` key."""
        saved = self.snapshot.skills.get(self.buffer.real)
        field = self.document.front.fields.get("description") if saved else None
        return (saved, self.range(field.key_span)) if saved and field else None

    def offset(self, position: lsp.Position) -> int:
        return self.buffer.offset(position, self.document)

    def range(self, span: Span) -> lsp.Range:
        return self.buffer.range(span, self.document)


class Editor(Client):
    shows_start_of_long_text = True

    def __init__(
        self, transport: Transport, workspace: Workspace, options: Mapping[str, object]
    ) -> None:
        self.has_plugin = options.get("plugin") is True
        """Whether the client shows runs and syncs, and asks its questions, in its own way."""
        self.on_news: Callable[[object], None] = lambda news: None
        self.transport, self.session = transport, Session(workspace, self)
        self.session.is_remote |= options.get("remote") is True or bool(transport.path_map.mounts)
        self._version = options.get("protocolVersion", PROTOCOL_VERSION)
        self._loop = asyncio.get_running_loop()
        self._tasks: set[asyncio.Task[object]] = set()
        self.encoding = cast(Encoding, transport.workspace.position_encoding)
        self.can = capabilities_of(transport.client_capabilities)
        self.buffers: dict[str, Buffer] = {}
        self.client_name = ""
        self.shows_scores = False
        """Whether it was sent a lens for trigger tests, which any change may put out of date."""
        self.renames: dict[str, EditorsRename] = {}
        """The renames that the editor was offered, by the folder that each would make."""
        self.scanned = asyncio.Event()
        """Set once there is a snapshot. From then on, taking it never waits."""

    @property
    def snapshot(self) -> Snapshot:
        return self.session.workspace.snapshot

    def mismatches(self) -> Iterator[str]:
        """What may keep this client and this server from understanding each other."""
        if self._version != PROTOCOL_VERSION:
            yield (
                f"The editor's plug-in speaks version {self._version} of Skillsight's protocol, "
                f"and the server version {PROTOCOL_VERSION}. Upgrade the older of the two."
            )
        for uri in self.transport.folder_uris:
            if not (is_file(uri) and os.path.isdir(to_path(uri))):
                yield (
                    f"Skillsight's server does not have the folder {unquote(urlsplit(uri).path)}, "
                    "so it finds no skills there. If it has it under another path, start it with "
                    "`--path-map CLIENT=SERVER`."
                )

    async def view(self, uri: str) -> View | None:
        buffer = self.buffers.get(uri)  # Taken first: a position means the text as it was asked of.
        await self.scanned.wait()
        if buffer is None or not buffer.is_markdown:
            return None
        snapshot = self.snapshot
        return View(snapshot, buffer, buffer.skill(snapshot))

    def location(self, path: str, document: Document, span: Span) -> lsp.Location:
        return lsp.Location(to_uri(path), to_range(document, span, self.encoding))

    def declaration(self, skill: Skill) -> lsp.Location:
        """Where a skill's name stands, in its open document if it has one."""
        for buffer in self.buffers.values():
            if buffer.real == skill.file.real and (typed := buffer.skill(self.snapshot)):
                return lsp.Location(buffer.uri, buffer.range(typed.name_span, typed.document))
        return self.location(skill.path, skill.document, skill.name_span)

    @property
    def is_vscode(self) -> bool:
        """It goes by many names, so it is known by our plug-in."""
        return self.has_plugin and self.client_name != "Neovim"

    def notify(self, notification: Notification[Params], params: Params) -> None:
        self.soon(self.transport.protocol.notify, notification.name, to_json(params))
        self.soon(self.on_news, params)

    def show(self, uri: str, take_focus: bool = True) -> None:
        window = self.transport.client_capabilities.window
        if window and window.show_document and window.show_document.support:
            self.soon(
                self.transport.window_show_document,
                lsp.ShowDocumentParams(uri, take_focus=take_focus),
            )
        else:
            self.tell(f"See {to_path(uri)}")

    def refresh_lenses(self) -> None:
        workspace = self.transport.client_capabilities.workspace
        if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self.soon(self.transport.workspace_code_lens_refresh, None)

    def show_page(self, page: Path) -> None:
        """Show a text of the server's own. An editor on another machine gets it as a message."""
        if self.transport.path_map.mounts or "SSH_CONNECTION" in self.snapshot.layout.machine.env:
            self._show_message(page.read_text(encoding="utf-8"), lsp.MessageType.Warning)
        else:
            self.show(to_uri(str(page)), take_focus=False)

    def tell(self, message: str, kind: lsp.MessageType = lsp.MessageType.Info) -> None:
        self._show_message(as_plain_text(message), kind)

    def _show_message(self, message: str, kind: lsp.MessageType) -> None:
        self.soon(self.transport.window_show_message, lsp.ShowMessageParams(kind, message))

    def warn(self, message: str) -> None:
        self.tell(message, lsp.MessageType.Warning)

    def keep(self, work: Coroutine[Any, Any, object]) -> None:
        """Start a task. The loop alone would not keep it from being collected."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def in_background(self, function: Callable[..., object], *arguments: object) -> None:
        def work() -> None:
            try:
                function(*arguments)
            except SkillsightError as error:  # Nobody waits for an answer.
                self.warn(error.with_hint)

        self.keep(asyncio.to_thread(work))

    def soon(self, function: Callable[..., object], *arguments: object) -> None:
        """Call a function on the loop, from any thread. Once the client has gone, do nothing."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(function, *arguments)


class Notices(logging.Handler):
    """Shows log records to the user."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor

    def emit(self, record: logging.LogRecord) -> None:
        self._editor.warn(record.getMessage())
