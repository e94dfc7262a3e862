"""pygls, with its faults worked around. Nothing else in the server needs to know of them.

- It takes any nested object with a `jsonrpc` key for a message, and never answers a request whose
  params do not fit. Messages are therefore given their types only once they are whole.
- It turns custom params into named tuples, coerces commands' arguments, and leaves default values
  out of custom notifications. Operations therefore travel as plain JSON.
- A cancelled command runs on. Commands are therefore served like any other request.
- Its documents break lines at U+2028 and form feeds. The server therefore asks for whole texts,
  and counts lines itself.
- It fails on a change to a document that it does not hold, which Neovim sends in the middle of
  renaming one. Changes therefore bypass its documents.
- It keeps a future for every notification that it has handled, about a kilobyte a keystroke.
- It tells the client that a message to the client failed, and so on, hundreds deep, filling the
  log's pipe until it hangs. What is written once the client has gone is therefore dropped.
- It shows the user every failed request, even one that the client is about to report.
"""

import logging
from collections.abc import Awaitable, Callable, Generator
from contextlib import suppress
from typing import Any

from attrs import define
from lsprotocol import types as lsp
from pygls.exceptions import (
    FeatureRequestError,
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcMethodNotFound,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from skillsight import __version__
from skillsight.lsp.background_pause import Pace
from skillsight.lsp.path_map import PathMap
from skillsight_model.wording import as_plain_text
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.wire import to_json

Call = Callable[[Any], Awaitable[Any]]

_REQUEST_FAILED = lsp.LSPErrorCodes.RequestFailed.value


@define
class _PlainRequest:
    id: int | str
    method: str
    jsonrpc: str
    params: Any = None


def refusal(error: SkillsightError, is_shown_as_is: bool = False) -> JsonRpcException:
    data = {"code": error.code.value, "hint": error.hint}
    if error.preview:
        data["preview"] = to_json(error.preview)
    message = as_plain_text(error.message) if is_shown_as_is else error.message
    return JsonRpcException(
        message, JsonRpcInvalidParams.CODE if error.is_wrong_use else _REQUEST_FAILED, data
    )


@define
class _QuietWriter:
    """The end of the input stops the server, so a failure here need not."""

    _writer: Any

    def write(self, data: bytes) -> None:
        with suppress(OSError, ValueError):  # The second is for a closed file.
            self._writer.write(data)

    def close(self) -> None:
        with suppress(OSError):
            self._writer.close()


class _Protocol(LanguageServerProtocol):
    _server: "Transport"

    def set_writer(self, writer: Any, include_headers: bool = True) -> None:
        super().set_writer(_QuietWriter(writer), include_headers)

    def structure_message(self, data: dict[str, Any]) -> Any:
        return data

    def get_message_type(self, method: str) -> type[Any] | None:
        return (
            _PlainRequest if method in self._server.requests else super().get_message_type(method)
        )

    def handle_message(self, message: Any) -> None:
        self._server.pace.heard()
        try:
            typed = super().structure_message(self._server.path_map.inward(message))
        except JsonRpcException:
            if "id" not in message or "method" not in message:
                raise
            what = f"The params do not fit `{message['method']}`."
            error = SkillsightError(ErrorCode.INVALID_PARAMS, what, "See the LSP specification.")
            self._send_response(message["id"], error=refusal(error).to_response_error())
        else:
            super().handle_message(typed)

    @lsp_method(lsp.INITIALIZE)
    def lsp_initialize(
        self, params: lsp.InitializeParams
    ) -> Generator[Any, Any, lsp.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        result.capabilities.experimental = self._server.experimental
        return result

    @lsp_method(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: lsp.DidChangeTextDocumentParams
    ) -> Generator[Any, Any, None]:
        yield self.fm.features[lsp.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    def _execute_handler(self, msg_id: int | str, *arguments: Any, **options: Any) -> None:
        super()._execute_handler(msg_id, *arguments, **options)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))

    def _get_handler(self, feature_name: str) -> Any:
        if feature_name == lsp.WORKSPACE_EXECUTE_COMMAND:
            return self._execute_command
        return self._server.requests.get(feature_name) or super()._get_handler(feature_name)

    async def _execute_command(self, params: lsp.ExecuteCommandParams) -> Any:
        if params.command not in self._server.commands:
            raise JsonRpcMethodNotFound.of(params.command)
        arguments = list(params.arguments or [None])
        return await self._server.commands[params.command](
            arguments[0] if len(arguments) == 1 else arguments
        )

    def _serialize_message(self, data: Any) -> Any:
        return self._server.path_map.outward(super()._serialize_message(data))


class Transport(LanguageServer):
    def __init__(self, path_map: PathMap) -> None:
        self.requests: dict[str, Call] = {}
        self.commands: dict[str, Call] = {}
        self.path_map = path_map
        self.pace = Pace()
        self.experimental: dict[str, Any] = {}
        """What goes into `capabilities.experimental`."""
        sync = lsp.TextDocumentSyncKind.Full
        super().__init__(
            "skillsight", __version__, text_document_sync_kind=sync, protocol_cls=_Protocol
        )
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)

    @property
    def shut_down(self) -> bool:
        """Whether the client said goodbye before it left."""
        return self.protocol._shutdown

    @property
    def folder_uris(self) -> list[str]:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        return uris or list(filter(None, [self.workspace.root_uri]))

    def on(self, method: str, handler: Callable[[Any], None]) -> None:
        """pygls marks a handler with attributes, which a bound method cannot take."""
        self.feature(method)(lambda params: handler(params))

    def add_command(self, name: str, call: Call) -> None:
        self.commands[name] = call
        self.protocol.fm.commands[name] = call  # Only so that it is advertised.

    async def ask_to_apply(self, edit: Any) -> None:
        """`edit` is the JSON of a workspace edit."""
        typed = self.protocol._converter.structure(edit, lsp.WorkspaceEdit)
        await self.workspace_apply_edit_async(lsp.ApplyWorkspaceEditParams(typed))

    def report_server_error(self, error: Exception, source: Any) -> None:
        if source is not FeatureRequestError:
            super().report_server_error(error, source)


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """A refusal is an answer. Its traceback does not belong in the log."""
    return not (record.exc_info and type(record.exc_info[1]) is JsonRpcException)
