"""HTTP requests that carry a credential, end on time, and fail with a sentence."""

import asyncio
import json
import os
import re
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from skillsight import __version__
from skillsight_model import limits
from skillsight_model.endpoint_replies import message_in
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.wording import code, counted

if TYPE_CHECKING:
    import httpx  # It is slow to import, so each request does that itself.

USER_AGENT = f"skillsight/{__version__}"
_ERROR_BYTES = 64 * limits.KIB
_ORDINARY_WORD = re.compile(r".{1,5}|[A-Za-z][a-z _-]{,11}|[A-Z _-]{,12}")
"""A key such as `ollama` or `EMPTY` is a placeholder, and is blanked only where it is a key."""


class WebError(Exception):
    """What went wrong, in sentences and without the credential."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def token_in(variable: str) -> str | None:
    """Return the variable's value, if that is something that a header can carry."""
    token = os.environ.get(variable, "").strip()
    return token if token and token.isascii() and token.isprintable() else None


def _blanks(variables: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each text that would give a credential away, and what takes its place."""
    for name in variables:
        if secret := os.environ.get(name, "").strip():
            leads = ("Bearer ", f"{name}=") if _ORDINARY_WORD.fullmatch(secret) else ("",)
            yield from ((lead + secret, f"{lead}[{name}]") for lead in leads)


def redacted(text: str, variables: Iterable[str]) -> str:
    for secret, blank in _blanks(variables):
        text = text.replace(secret, blank)
    return text


def begun_secret(text: str, variables: Iterable[str]) -> int:
    """Return how much of a text's end could be the start of a credential."""
    starts = (secret[:size] for secret, _ in _blanks(variables) for size in range(len(secret)))
    return max(map(len, filter(text.endswith, starts)), default=0)


@asynccontextmanager
async def request(
    method: str, url: str, token_env: str, body: object = None
) -> AsyncIterator["httpx.Response"]:
    """Yield a successful response that is yet to be read. The caller sets the time limit."""
    import httpx

    server = server_of(url)
    headers = {
        "Accept": "application/json",
        "Content-Type": "application/json",
        "User-Agent": USER_AGENT,
    }
    if token_env:
        if not (token := token_in(token_env)):
            raise WebError(f"The variable {code(token_env)} is not set to a token.")
        headers["Authorization"] = f"Bearer {token}"
    content = None if body is None else json.dumps(body)
    try:
        # A redirect may not take a prompt to a server that the user did not name.
        async with (
            httpx.AsyncClient(timeout=None, follow_redirects=body is None) as client,
            client.stream(method, url, headers=headers, content=content) as response,
        ):
            if not response.is_success:
                refusal = f"{server} {await _refusal(response, token_env)}"
                raise WebError(redacted(refusal, [token_env]), response.status_code)
            yield response
    except (httpx.RemoteProtocolError, httpx.ReadError, httpx.DecodingError) as error:
        raise WebError(f"The reply from {server} was cut off.") from error
    except httpx.HTTPError as error:
        raise WebError(
            redacted(f"{server} could not be reached ({error}).", [token_env])
        ) from error


def server_of(url: str) -> str:
    import httpx

    return code(httpx.URL(url).netloc.decode())


async def _refusal(response: "httpx.Response", token_env: str) -> str:
    body = (await read_body(response, _ERROR_BYTES)).decode(errors="replace")
    complaint = redacted(complaint_in(body), [token_env])
    said, advice = f": {code(complaint, 300)}" if complaint else "", ""
    if wait := response.headers.get("retry-after", "").strip():
        when = f"in {counted(int(wait), 'second')}" if _is_count(wait) else f"at {code(wait, 40)}"
        advice = f" Try again {when}."
    if response.status_code in (401, 403):
        advice = f" Check the token in {code(token_env)}." if token_env else " It may need a token."
    return f"answered {response.status_code} {response.reason_phrase}{said}.{advice}"


def _is_count(text: str) -> bool:
    return re.fullmatch(r"[0-9]{1,9}", text) is not None


def complaint_in(body: str) -> str:
    """What the body of an error says: the message in its JSON, a page's title, or its text."""
    with suppress(JsonError):
        return message_in(parse_json(body.encode(errors="replace")))
    if body.lstrip().startswith("<"):
        title = re.search(r"(?i)<title>([^<]*)", body)
        return title[1].strip() if title else ""
    return " ".join(body.split())


def reported(complaint: str, token_env: str) -> WebError:
    """For an error inside a reply whose status said that all is well."""
    return WebError(f"The endpoint reported {code(redacted(complaint, [token_env]), 300)}.")


async def events(response: "httpx.Response") -> AsyncIterator[tuple[str, str]]:
    """Yield the name and the data of each server-sent event."""
    import httpx
    from httpx_sse import EventSource

    end = b""

    async def chunks() -> AsyncIterator[bytes]:
        nonlocal end
        async for chunk in response.aiter_bytes():
            end = (end + chunk)[-_ERROR_BYTES:]
            yield chunk
        yield b"\n\n"  # Some servers leave out the blank line after the last event.

    headers = {"Content-Type": "text/event-stream; charset=utf-8-sig"}
    stream = httpx.Response(response.status_code, headers=headers, content=chunks())
    async for event in EventSource(stream).aiter_sse():
        yield event.event, event.data
    # llama.cpp has ended streams with a field of its own, which a conforming reader passes over.
    if line := re.search(rb"(?m)^error:(.*)", end):
        yield "error", line[1].decode(errors="replace")


async def read_body(response: "httpx.Response", limit: int) -> bytes:
    """Read a response's body, but stop soon after the limit."""
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limit:
            break
    return bytes(body)


async def fetch_json(
    method: str,
    url: str,
    token_env: str,
    seconds: float,
    body: object = None,
    most_values: int | None = limits.NODES,
) -> Any:
    try:
        async with asyncio.timeout(seconds), request(method, url, token_env, body) as response:
            return parse_json(await read_body(response, limits.CATALOG_BYTES), most_values)
    except TimeoutError:
        raise WebError(f"{server_of(url)} timed out after {seconds:g} seconds.") from None
    except JsonError as error:
        raise WebError(f"The reply cannot be read. {error}") from error
