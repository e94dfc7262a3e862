"""Getting a connection to a browser, and speaking the DevTools protocol over it."""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from skillsight.adapters.failure import AdapterError
from skillsight.adapters.known import find_chromium
from skillsight.processes import child
from skillsight_model import limits
from skillsight_model.user_only_settings import MANAGED_CDP, Browser
from skillsight_model.wording import code

Message = dict[str, Any]

BROWSER = ""
"""The session of the browser itself."""

_FLAGS = (
    "--disable-background-networking", "--disable-breakpad", "--disable-component-update",
    "--disable-sync", "--no-default-browser-check", "--no-first-run", "--password-store=basic",
    "--remote-debugging-port=0",
)  # fmt: skip
_NOT_ALLOWED = "The browser did not allow the connection. Run it again, and choose Allow there."


class CommandError(AdapterError):
    """The browser's answer to a command that it could not carry out."""


class DevTools:
    """Whoever waits for a reply also takes the events that come meanwhile.

    A session is a tab, or a frame in a process of its own, or the browser itself.
    """

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._ids = socket, count(1)
        self.on: dict[str, Callable[[str, Message], Awaitable[None]]] = {}
        """By the name of an event: what to do with its session and its parameters."""

    async def send(self, session: str, method: str, **params: object) -> int:
        message = {"id": (sent := next(self._ids)), "method": method, "params": params}
        await self._socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        return sent

    async def receive(self) -> Message:
        message: Message = json.loads(await self._socket.recv())
        if handler := self.on.get(message.get("method", "")):
            await handler(message.get("sessionId", BROWSER), message["params"])
        return message

    async def call(self, session: str, method: str, **params: object) -> Any:
        sent = await self.send(session, method, **params)
        while (message := await self.receive()).get("id") != sent:
            pass
        if "error" in message:
            raise CommandError(f"The browser said: {message['error'].get('message')}.")
        return message["result"]


@asynccontextmanager
async def connected(browser: Browser) -> AsyncIterator[DevTools]:
    """Leaving closes a browser that was started for this, and never the user's own."""
    try:
        async with AsyncExitStack() as stack:
            if browser.context == MANAGED_CDP:
                address = await stack.enter_async_context(_started(browser))
            else:
                address = await _address(browser.url)
            # The browser may first ask its user, so only the run's own time limit applies.
            socket = connect(
                address,
                max_size=8 * limits.OUTPUT_BYTES,
                proxy=None,
                open_timeout=None,
                close_timeout=1,
            )
            yield DevTools(await stack.enter_async_context(socket))
    except InvalidStatus as error:
        if error.response.status_code == httpx.codes.FORBIDDEN:
            raise AdapterError(_NOT_ALLOWED) from error
        raise _no_browser(browser.url) from error
    except WebSocketException as error:
        raise AdapterError(f"The connection to the browser failed ({error}).") from error


async def _address(url: str) -> str:
    try:
        async with httpx.AsyncClient(trust_env=False) as client:
            reply = await client.get(f"{url.rstrip('/')}/json/version")
        if reply.status_code == httpx.codes.NOT_FOUND:
            # With the switch on `chrome://inspect`, Chrome serves nothing but this socket.
            return f"ws{url.removeprefix('http').rstrip('/')}/devtools/browser"
        return str(reply.json()["webSocketDebuggerUrl"])
    except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
        raise _no_browser(url) from error


def _no_browser(url: str) -> AdapterError:
    return AdapterError(
        f"No browser answers at {code(url)}. Turn on `chrome://inspect/#remote-debugging`, or "
        "start yours with `--remote-debugging-port` and a `--user-data-dir`, or correct `url` "
        "under `[browser]`."
    )


@asynccontextmanager
async def _started(browser: Browser) -> AsyncIterator[str]:
    flags = [*_FLAGS, *([] if browser.has_window else ["--headless"])]
    if sys.platform != "win32" and os.geteuid() == 0:
        flags.append("--no-sandbox")  # As root, Chromium does not start without it.
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with tempfile.TemporaryDirectory(prefix="skillsight-", ignore_cleanup_errors=True) as profile:
        command = [
            find_chromium(browser) or "chromium",
            *flags,
            f"--user-data-dir={profile}",
            "about:blank",
        ]
        # Its temporary files go with the profile, even though it is killed. The path is relative
        # because one of them is a socket, and a socket's path has to be short.
        async with child(
            *command, cwd=profile, env=os.environ | {"TMPDIR": "."}, **pipes
        ) as process:
            assert process.stderr
            address = await _announced(process.stderr)
            draining = asyncio.create_task(process.stderr.read())  # A full pipe would stall it.
            try:
                yield address
            finally:
                draining.cancel()
                await asyncio.wait([draining])


async def _announced(log: asyncio.StreamReader) -> str:
    lines = []
    async for line in log:
        lines.append(line.decode(errors="replace"))
        if announcement := re.search(r"DevTools listening on (ws://\S+)", lines[-1]):
            return announcement[1]
    cause = "".join([line for line in lines if ":FATAL:" in line][:1] or lines[-2:])
    raise AdapterError("Chromium did not start." + f" It said: {code(cause, 400)}." * bool(cause))
