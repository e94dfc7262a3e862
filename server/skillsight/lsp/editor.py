"""The server's state: one editor's workspace and open documents."""

import asyncio
from typing import NamedTuple, cast

from lsprotocol import types as lsp

from skillsight.lsp.buffers import Buffer, to_range
from skillsight.lsp.transport import Transport
from skillsight.operations.session import Session
from skillsight.uris import to_uri
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Encoding, Span
from skillsight_model.workspace.snapshot import Snapshot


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

    def offset(self, position: lsp.Position) -> int:
        return self.buffer.offset(position, self.document)

    def range(self, span: Span) -> lsp.Range:
        return self.buffer.range(span, self.document)


class Editor:
    def __init__(self, transport: Transport, session: Session) -> None:
        self.transport, self.session = transport, session
        self.encoding = cast(Encoding, transport.workspace.position_encoding)
        self.buffers: dict[str, Buffer] = {}
        self.scanned = asyncio.Event()
        """Set once there is a snapshot. From then on, taking it never waits."""

    @property
    def snapshot(self) -> Snapshot:
        return self.session.workspace.snapshot

    async def view(self, uri: str) -> View | None:
        buffer = self.buffers.get(uri)  # Taken first: a position means the text as it was asked of.
        await self.scanned.wait()
        if buffer is None:
            return None
        snapshot = self.snapshot
        return View(snapshot, buffer, None if buffer.is_sidecar else buffer.skill(snapshot))

    def location(self, path: str, document: Document, span: Span) -> lsp.Location:
        return lsp.Location(to_uri(path), to_range(document, span, self.encoding))

    def warn(self, message: str) -> None:
        self.transport.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, message))
