"""Running a script without a browser. Its requests are made here, to its own hosts alone."""

import asyncio
import json
import subprocess
import sys
from typing import Any

import httpx

from skillsight import web
from skillsight.adapters import engine
from skillsight.adapters.failure import AdapterError, script_failure
from skillsight.processes import child
from skillsight_model import limits
from skillsight_model.adapters.adapter import Adapter, host_of
from skillsight_model.wording import code, listed

_MOST_REQUESTS, _AT_ONCE = 1000, 8
_REPLY_BYTES = 20 * limits.MIB
_TOO_BIG = ("InternalError: out of memory", "null")  # Without memory, not even an error is made.


async def evaluate_alone(adapter: Adapter, expression: str) -> str:
    async def require_named(request: httpx.Request) -> None:
        """Refuse a host that the adapter does not name. httpx calls this for redirects too."""
        if (host := host_of(str(request.url))) not in adapter.hosts:
            named = listed(map(code, adapter.hosts))
            raise AdapterError(
                f"It tried to reach {code(host)}, but its definition names only {named}."
            )

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    async with (
        httpx.AsyncClient(
            headers={"User-Agent": web.USER_AGENT},
            event_hooks={"request": [require_named]},
            follow_redirects=True,
            limits=httpx.Limits(max_connections=_AT_ONCE),
            timeout=None,
        ) as client,
        child(sys.executable, "-P", engine.__file__, limit=engine.MEMORY_BYTES, **pipes) as process,
    ):
        try:
            return await _converse(process, client, [expression, adapter.seconds + 1])
        except* AdapterError as errors:
            raise errors.exceptions[0] from None


async def _converse(
    process: asyncio.subprocess.Process, client: httpx.AsyncClient, first: object
) -> str:
    def send(message: object) -> None:
        assert process.stdin
        process.stdin.write(f"{json.dumps(message)}\n".encode())

    async def answer(request: dict[str, Any]) -> None:
        await asyncio.sleep(request.get("sleep", 0) / 1000)
        send({"id": request["id"]} | (await _get(client, request) if "url" in request else {}))

    assert process.stdout
    send(first)
    async with asyncio.TaskGroup() as group:
        answers: list[asyncio.Task[None]] = []
        while "id" in (message := json.loads(await process.stdout.readline() or "{}")):
            if len(answers) == _MOST_REQUESTS:
                raise AdapterError(f"It made more than {_MOST_REQUESTS:,} requests and pauses.")
            answers.append(group.create_task(answer(message)))
        for pending in answers:
            pending.cancel()
    if "rows" in message:
        return str(message["rows"])
    if message.get("error", "").partition("\n")[0] in _TOO_BIG:
        raise AdapterError(
            f"It needed more than {engine.MEMORY_BYTES // limits.MIB} MiB of memory."
        )
    raise script_failure(message.get("error", "its engine ended without an answer"))


async def _get(client: httpx.AsyncClient, request: dict[str, Any]) -> dict[str, Any]:
    """A script may go on after a failed request, but not after a forbidden one."""
    if request["method"].upper() != "GET":
        raise AdapterError(
            f"It tried a {code(request['method'])} request. An adapter may only read."
        )
    try:
        # A `Host` header would lead to another site on the same server.
        headers = [
            (key.encode(), value.encode())
            for key, value in request["headers"]
            if key.lower() != "host"
        ]
        async with client.stream("GET", request["url"], headers=headers) as response:
            body = await web.read_body(response, _REPLY_BYTES)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        cause = str(error).rstrip(".") or type(error).__name__
        return {"error": f"{request['url']} could not be read ({cause})."}
    if len(body) > _REPLY_BYTES:
        return {"error": f"{request['url']} is larger than {_REPLY_BYTES // limits.MIB} MiB."}
    return {"status": response.status_code, "text": body.decode("utf-8-sig", "replace")}
