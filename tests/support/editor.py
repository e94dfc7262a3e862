"""The real server process, driven as an editor does. Tests wait for messages, never for time."""

import asyncio
from uuid import uuid4

import jsonschema
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pytest_lsp import client_capabilities, make_test_lsp_client

from scripts.protocol_docs import protocol_schema
from tests.support.world import SKILLSIGHT

TIMEOUT = 40
SCHEMA = protocol_schema()


def conforming(value, schema):
    """Whatever a test gets from the server is also held against the published schema."""
    jsonschema.Draft202012Validator(schema | {"$defs": SCHEMA["$defs"]}).validate(value)
    return value


class Editor:
    def __init__(self, world):
        self.world, self.client, self.command = world, None, SKILLSIGHT
        self.texts, self.notifications, self.registrations = {}, [], []
        self._version, self._news, self._replies = 0, asyncio.Event(), {}

    async def start(self, profile="visual-studio-code", folders=(".",), arguments=(), options=None):
        self.client = client = make_test_lsp_client()
        self._tap(client.protocol)
        client.feature(lsp.CLIENT_REGISTER_CAPABILITY)(
            lambda params: self.registrations.extend(params.registrations)
        )
        await client.start_io(
            *self.command, "serve", *arguments, env=self.world.env, cwd=self.world.top
        )
        params = lsp.InitializeParams(
            capabilities=client_capabilities(profile) if isinstance(profile, str) else profile,
            workspace_folders=[lsp.WorkspaceFolder(self.uri(folder), folder) for folder in folders],
            initialization_options=options,
        )
        self.capabilities = (
            await asyncio.wait_for(client.initialize_session(params), TIMEOUT)
        ).capabilities
        return self

    def _tap(self, protocol):
        """See every message as plain JSON, before pygls gives it a type."""
        structure, handle = protocol.structure_message, protocol.handle_message

        def tapped(message):
            if message.get("id") in self._replies and "method" not in message:
                self._replies.pop(message["id"]).set_result(message)
            elif message.get("method", "").startswith("skillsight/"):
                self.notifications.append((message["method"], message["params"]))
            else:
                handle(structure(message))
            self._news.set()

        protocol.structure_message, protocol.handle_message = (lambda data: data), tapped

    async def stop(self):
        if self.client:
            client, self.client = self.client, None
            try:
                await asyncio.wait_for(client.shutdown_session(), TIMEOUT)
            finally:
                if client._server.returncode is None:
                    client._server.kill()
                await client.stop()
            assert client._server.returncode == 0
            assert [message.message for message in client.messages] == []
            for method, params in self.notifications:
                conforming(params, SCHEMA["notifications"][method]["params"])

    async def disconnect(self):
        """Go away without a word, as a dropped connection does."""
        client, self.client = self.client, None
        client._stop_event.set()
        client._server.stdin.close()
        await asyncio.wait_for(client._server.wait(), TIMEOUT)

    def uri(self, name):
        return name if ":" in str(name) else self.world.path(name).as_uri()

    def identify(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def open(self, name, text=None, language="markdown"):
        self.texts[name] = self.world.read(name) if text is None else text
        item = lsp.TextDocumentItem(self.uri(name), language, 0, self.texts[name])
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.texts[name], self._version = text, self._version + 1
        item = lsp.VersionedTextDocumentIdentifier(self._version, self.uri(name))
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(item, [change]))

    def close(self, name):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.identify(name)))

    async def until(self, condition, describe=lambda: ""):
        try:
            async with asyncio.timeout(TIMEOUT):
                while not (result := condition()):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise AssertionError(f"Still waiting. {describe()}") from None
        return result

    async def shows(self, name, *codes):
        """Wait until a file has exactly these diagnostics, and return them."""

        def current():
            found = self.client.diagnostics.get(self.uri(name))
            return None if found is None else [diagnostic.code for diagnostic in found]

        await self.until(lambda: current() == list(codes), current)
        return self.client.diagnostics[self.uri(name)]

    async def ask(self, method, params=None):
        """A request in plain JSON."""
        declared = SCHEMA["operations"].get(method, {"result": {}})
        if method.startswith("skillsight."):
            method, params = (
                lsp.WORKSPACE_EXECUTE_COMMAND,
                {"command": method, "arguments": [params or {}]},
            )
        request = {"jsonrpc": "2.0", "id": str(uuid4()), "method": method, "params": params}
        self._replies[request["id"]] = waiting = asyncio.get_running_loop().create_future()
        self.client.protocol._send_data(request)
        reply = await asyncio.wait_for(waiting, TIMEOUT)
        if "error" in reply:
            raise JsonRpcException(**reply["error"])
        return conforming(reply["result"], declared["result"])

    async def at(self, method, name, line, character, **more):
        position = {"line": line, "character": character}
        return await self.ask(
            method, {"textDocument": {"uri": self.uri(name)}, "position": position, **more}
        )

    async def actions(self, name, line, character=0):
        at = {"line": line, "character": character}
        params = {"textDocument": {"uri": self.uri(name)}, "range": {"start": at, "end": at}}
        return await self.ask("textDocument/codeAction", params | {"context": {"diagnostics": []}})
