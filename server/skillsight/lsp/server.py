"""Putting the server together: its life cycle, documents, operations and features."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprotocol import types as lsp

from skillsight.lsp import completion
from skillsight.lsp.buffers import Buffer
from skillsight.lsp.diagnostics import Publisher
from skillsight.lsp.editor import Editor, Notices
from skillsight.lsp.fitting import APPLY_EDIT, fitted
from skillsight.lsp.path_map import PathMap
from skillsight.lsp.transport import Call, Transport, refusal
from skillsight.operations.store_notices import send_store_notices_to
from skillsight.uris import is_file, to_path, to_uri
from skillsight.workspace.disk import real_entry
from skillsight.workspace.live import LiveWorkspace
from skillsight.workspace.workspace import Workspace
from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.settings import PROJECT_FILE
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.text import BOM
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import PROTOCOL_VERSION
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.operation import names_command
from skillsight_protocol.policies import POLICIES
from skillsight_protocol.wire import from_json, to_json

if TYPE_CHECKING:
    from skillsight.lsp.upkeep import Upkeep

_FIRST_ANSWER_SECONDS = 0.25
"""The first answers import modules, which takes many times as long beside a busy thread."""


class Server:
    """`editor` and `publisher` exist from `initialize` on, which LSP puts before all else."""

    editor: Editor
    publisher: Publisher

    def __init__(self, path_map: PathMap) -> None:
        self.transport = Transport(path_map)
        self._live: LiveWorkspace | None = None
        self._upkeep: Upkeep | None = None
        self._starting_upkeep = threading.Lock()

    def run(self) -> int:
        try:
            self.transport.start_io()
        finally:
            if self._live:
                self._live.stop()
            with self._starting_upkeep:
                if self._upkeep:
                    self._upkeep.stop()
        return 0 if self.transport.shut_down else 1

    def initialize(self, params: lsp.InitializeParams) -> None:
        self.transport.experimental = {
            "skillsight": {
                "protocolVersion": PROTOCOL_VERSION,
                "operations": POLICIES,
            }
        }
        self.editor = Editor(
            self.transport, Workspace(self._folders()), table(params.initialization_options)
        )
        self.editor.client_name = params.client_info.name if params.client_info else ""
        if not self.editor.can.action_literals:
            self.transport.add_command(APPLY_EDIT, self.transport.ask_to_apply)
        self.publisher = Publisher(self.editor, self._watch_too)

    def initialized(self, params: lsp.InitializedParams) -> None:
        editor = self.editor
        send_store_notices_to(Notices(editor))
        for mismatch in editor.mismatches():
            editor.warn(mismatch)
        self._live = LiveWorkspace(editor.session.workspace, self._settled, editor.warn)
        workspace = self.transport.client_capabilities.workspace
        if (
            workspace
            and workspace.did_change_watched_files
            and workspace.did_change_watched_files.dynamic_registration
        ):
            # Our own watcher covers roots. The client's adds skills anywhere else in a repository.
            watchers = [
                lsp.FileSystemWatcher(f"**/{name}")
                for name in (SKILL_FILE, PROJECT_FILE, ".gitignore")
            ]
            options = lsp.DidChangeWatchedFilesRegistrationOptions(watchers)
            registration = lsp.Registration(
                "skills", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options
            )
            self.transport.client_register_capability(lsp.RegistrationParams([registration]))

    def did_open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        buffer = Buffer(item.uri, item.language_id, item.text, item.version, self.editor.encoding)
        self.editor.buffers[item.uri] = buffer
        self.publisher.edited(buffer)
        if os.path.basename(buffer.path) == SKILL_FILE:
            self.editor.in_background(self._include, buffer)

    def did_change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        item = params.text_document
        if (previous := self.editor.buffers.get(item.uri)) and params.content_changes:
            buffer = Buffer(
                item.uri,
                previous.language,
                params.content_changes[-1].text,
                item.version,
                previous.encoding,
                previous,
            )
            self.editor.buffers[item.uri] = buffer
            self.publisher.edited(buffer)

    def did_save(self, params: lsp.DidSaveTextDocumentParams) -> None:
        self._changed([params.text_document.uri])
        if buffer := self.editor.buffers.get(params.text_document.uri):
            buffer.shows_mark = buffer.text.startswith(BOM)
            if self.editor.renames:
                _member("rename.follow_undo")(self.editor, buffer)

    def did_close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        if buffer := self.editor.buffers.pop(params.text_document.uri, None):
            self.publisher.closed(buffer)

    def files_changed(self, params: lsp.DidChangeWatchedFilesParams) -> None:
        self._changed([event.uri for event in params.changes])

    def folders_changed(self, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
        self.editor.in_background(self.editor.session.workspace.set_folders, self._folders())

    def operation(self, name: str) -> Call:
        async def call(params: object) -> Any:
            # The server starts, and serves editing, without most of the operations.
            from skillsight.lsp.progress import with_progress
            from skillsight.lsp.questions import mount_asking
            from skillsight.lsp.trigger_tests import evaluate
            from skillsight.operations.table import HANDLERS
            from skillsight_protocol.runs import RUN
            from skillsight_protocol.triggers import EVAL
            from skillsight_protocol.workflows import MOUNT

            operation, upkeep = HANDLERS[name].operation, self._started_upkeep()
            typed = from_json(params, operation.params)
            work = partial(HANDLERS[name], self.editor.session, typed)
            if operation is MOUNT and typed.ask:
                return to_json(await mount_asking(self.editor, typed))
            if operation is EVAL:
                return to_json(await evaluate(self.editor, typed))
            result = await with_progress(self.editor, work)
            if operation is RUN:
                upkeep.announcer.heard(result)
            return to_json(result)

        async def call_in_editors_words(params: object) -> Any:
            if not self.editor.has_plugin:
                return await call(params)
            from skillsight.lsp.editor_words import EditorWords

            words = EditorWords(self.editor.is_vscode, name)
            try:
                return words.result(await call(params))
            except SkillsightError as error:
                raise words.error(error) from None

        # An editor without our plug-in sends the commands of code actions itself.
        return _refusing(
            call_in_editors_words, lambda: names_command(name) and not self.editor.has_plugin
        )

    def feature(self, method: str, name: str, options: object = None) -> None:
        """`name` is that of a function in this package, as `_member` takes it."""

        async def call(params: Any) -> Any:
            needs = [self.publisher] if method == lsp.TEXT_DOCUMENT_CODE_ACTION else []
            answer = await _member(name)(self.editor, *needs, params)
            return fitted(self.editor.can, method, params, answer)

        self.transport.feature(method, options)(_refusing(call, lambda: True))

    def _settled(self, snapshot: Snapshot, paths: set[str]) -> None:
        if not self.editor.scanned.is_set():
            # Requests have been waiting for this snapshot.
            self.transport.pace.heard(_FIRST_ANSWER_SECONDS)
            self.editor.soon(self._scanned)
            self.transport.pace.give_way()
        self._started_upkeep().settled(snapshot, paths)

    def _started_upkeep(self) -> "Upkeep":
        from skillsight.lsp.upkeep import Upkeep

        with self._starting_upkeep:
            self._upkeep = self._upkeep or Upkeep(self.editor, self.publisher)
            return self._upkeep

    def _watch_too(self, paths: set[str]) -> None:
        if self._live:
            self._live.watch_too(paths)

    def _scanned(self) -> None:
        if not self.editor.scanned.is_set():
            self.editor.scanned.set()
            self.publisher.open_subjects()

    def _include(self, buffer: Buffer) -> None:
        workspace = self.editor.session.workspace
        if buffer.real in workspace.snapshot.skills or not os.path.exists(buffer.path):
            return
        if workspace.snapshot.layout.in_project(buffer.path):
            self._changed([buffer.uri])  # If the project leaves it out, it counts while open only.
        else:
            workspace.include([buffer.path])

    def _changed(self, uris: list[str]) -> None:
        paths = [to_path(uri) for uri in uris if is_file(uri)]
        if self._live:
            self._live.changed([*map(real_entry, paths), *map(os.path.realpath, paths)])

    def _folders(self) -> list[Path]:
        uris = self.transport.folder_uris
        folders = [Path(to_path(uri)) for uri in uris if is_file(uri)] or [Path.cwd()]
        for folder in folders:
            if folder.resolve() != folder:  # The editor goes on knowing it by the link's path.
                self.transport.path_map.links.append(
                    (to_uri(str(folder)), to_uri(str(folder.resolve())))
                )
        return folders


def _member(name: str) -> Any:
    """Import `module.function` on first use. Importing all would delay the start by a twentieth."""
    module, _, function = name.partition(".")
    return getattr(import_module(f"skillsight.lsp.{module}"), function)


def _refusing(call: Call, is_shown_as_is: Callable[[], bool]) -> Call:
    async def answer(params: Any) -> Any:  # For `object`, pygls would pass the server too.
        try:
            return await call(params)
        except SkillsightError as error:
            raise refusal(error, is_shown_as_is()) from None

    return answer


def create_server(mounts: Sequence[tuple[str, str]] = ()) -> Server:
    server = Server(PathMap(mounts))
    transport = server.transport
    for method, handler in (
        (lsp.INITIALIZE, server.initialize),
        (lsp.INITIALIZED, server.initialized),
        (lsp.TEXT_DOCUMENT_DID_OPEN, server.did_open),
        (lsp.TEXT_DOCUMENT_DID_CHANGE, server.did_change),
        (lsp.TEXT_DOCUMENT_DID_SAVE, server.did_save),
        (lsp.TEXT_DOCUMENT_DID_CLOSE, server.did_close),
        (lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, server.files_changed),
        (lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, server.folders_changed),
    ):
        transport.on(method, handler)
    for name in POLICIES:
        if names_command(name):
            transport.add_command(name, server.operation(name))
        else:
            transport.requests[name] = server.operation(name)
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, "completion.completion", completion.OPTIONS)
    server.feature(lsp.COMPLETION_ITEM_RESOLVE, "completion_details.resolve")
    server.feature(lsp.TEXT_DOCUMENT_CODE_LENS, "service_calls.code_lenses")
    server.feature(lsp.TEXT_DOCUMENT_HOVER, "hover.hover")
    server.feature(
        lsp.TEXT_DOCUMENT_SIGNATURE_HELP, "hover.signature_help", lsp.SignatureHelpOptions([" "])
    )
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION, "navigation.definition")
    server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_LINK, "navigation.document_links")
    server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, "navigation.document_symbols")
    server.feature(lsp.WORKSPACE_SYMBOL, "navigation.workspace_symbols")
    server.feature(lsp.TEXT_DOCUMENT_REFERENCES, "references.references")
    server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME, "rename.prepare_rename")
    server.feature(lsp.TEXT_DOCUMENT_RENAME, "rename.rename")
    server.feature(
        lsp.TEXT_DOCUMENT_CODE_ACTION,
        "actions.code_actions",
        lsp.CodeActionOptions(code_action_kinds=["quickfix"]),
    )
    server.feature(lsp.CODE_ACTION_RESOLVE, "actions.resolve")
    return server
