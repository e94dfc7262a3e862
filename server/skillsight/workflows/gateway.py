"""A NyxID-style gateway: its list of services, and calls through it. Nothing is tried twice."""

import asyncio
import json
from itertools import count
from typing import NamedTuple

from skillsight import web
from skillsight.path_wording import quoted_path
from skillsight.workspace.workspace import user_settings_file
from skillsight_model import limits
from skillsight_model.hosts.parsers.settings_files import Table, table, tables
from skillsight_model.readiness import Lack
from skillsight_model.user_only_settings import Gateway
from skillsight_model.wording import code
from skillsight_model.workflows.proxying import ProxyRequest
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.run_status import RunStatus

_PAGE, _MOST_PAGES = 100, 200
_APPROVAL_REQUIRED, _NOT_FOUND = 7000, 1003
_NO_TARGET = "SCOPE_SERVICE_INVOKE_TARGET_NOT_FOUND"
_BY_HTTP_STATUS = {
    401: (RunStatus.DENIED, "The call was denied"),
    403: (RunStatus.DENIED, "The call was denied"),
    502: (RunStatus.UNREACHABLE, "The gateway could not reach the service"),
    503: (RunStatus.UNREACHABLE, "The gateway could not reach the service"),
    504: (RunStatus.TIMEOUT, "The service did not answer the gateway in time"),
}


class Reply(NamedTuple):
    status: RunStatus
    reason: str | None = None
    output: str = ""
    http_status: int | None = None
    request_id: str | None = None
    approve_url: str | None = None
    revision: str | None = None
    """The revision that a workflow service says it ran."""


def lack_of(snapshot: Snapshot) -> Lack | None:
    settings = snapshot.layout.settings.gateway
    if settings is None:
        file = quoted_path(user_settings_file())
        cure = f"Set `url` and `token_env` under `[gateway]` in {file}."
        return Lack("gateway", "No gateway is configured.", cure)
    if settings.token_env and not web.token_in(settings.token_env):
        reason = f"The variable {code(settings.token_env)} is not set to a token."
        return Lack("gateway", reason, "Set it to your token for the gateway.")
    return None


async def send(gateway: Gateway, request: ProxyRequest) -> Reply:
    """Make one call. It follows no redirect, which could take the token elsewhere."""
    import httpx  # It is slow to import, and the server loads this module to check workflows.

    server = web.server_of(gateway.url)
    headers = httpx.Headers({"User-Agent": web.USER_AGENT})
    headers.update({} if request.body is None else {"Content-Type": "application/json"})
    headers.update(request.headers)
    if gateway.token_env:
        headers["Authorization"] = f"Bearer {web.token_in(gateway.token_env) or ''}"
    url = f"{gateway.url.rstrip('/')}/api/v1/proxy/{request.path}"
    content = None if request.body is None else request.body.encode(errors="replace")
    try:
        async with (
            asyncio.timeout(gateway.timeout),
            httpx.AsyncClient(timeout=None) as client,
            client.stream(request.method, url, headers=headers, content=content) as response,
        ):
            body = await web.read_body(response, limits.OUTPUT_BYTES)
    except TimeoutError:
        reason = (
            f"{server} gave no answer in {gateway.timeout:g} seconds. The call may still go on."
        )
        return Reply(RunStatus.TIMEOUT, reason)
    except httpx.ConnectError as error:
        return Reply(RunStatus.UNREACHABLE, f"{server} could not be reached ({error}).")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        reason = (
            f"The call to {server} broke off ({type(error).__name__}). It may have taken effect."
        )
        return Reply(RunStatus.FAILED, reason)
    text = web.redacted(body.decode(errors="replace"), [gateway.token_env])
    if len(body) > limits.OUTPUT_BYTES:
        reply = Reply(
            RunStatus.FAILED, f"The reply is over {limits.OUTPUT_BYTES // limits.MIB} MiB."
        )
    elif not response.is_success:
        reply = _refusal(response.status_code, text.strip() or response.reason_phrase)
    elif request.path.partition("?")[0].endswith(":stream"):
        reply = _streamed(text)
    else:
        reply = Reply(RunStatus.SUCCESS, output=text)
    return reply._replace(http_status=response.status_code)


def _object(text: str) -> Table:
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def _text(holder: Table, key: str) -> str | None:
    return value if isinstance(value := holder.get(key), str) else None


def _refusal(http_status: int, body: str) -> Reply:
    refusal = _object(body)
    request_id, approve_url = _text(refusal, "request_id"), _text(refusal, "approve_url")
    if (
        refusal.get("error_code") == _APPROVAL_REQUIRED
        or refusal.get("error") == "approval_required"
    ):
        status, what = RunStatus.AWAITING_APPROVAL, "The call was not made, as it awaits approval"
    elif refusal.get("error_code") == _NOT_FOUND or refusal.get("code") == _NO_TARGET:
        status, what = RunStatus.NOT_REGISTERED, "No such service is registered"
    else:
        status, what = _BY_HTTP_STATUS.get(http_status, (RunStatus.FAILED, "The call failed"))
    message = _text(refusal, "message") or body
    parts = [f"{what}: {http_status}, {code(message, 300)}."]
    parts += [f"The request is {code(request_id)}."] if request_id else []
    parts += [f"See {code(approve_url, 400)}."] if approve_url else []
    parts += ["Call again once it is approved."] if status is RunStatus.AWAITING_APPROVAL else []
    return Reply(status, " ".join(parts), request_id=request_id, approve_url=approve_url)


def _streamed(text: str) -> Reply:
    """Read a workflow service's events, since the status line comes before its run ends."""
    lines = (line for line in text.split("\n") if line.startswith("data:"))
    frames = {key: value for line in lines for key, value in _object(line[5:]).items()}
    revision = _text(table(frames, "runStarted"), "revisionId")
    if "runError" in frames:
        reason = code(_text(table(frames, "runError"), "message") or "no reason", 600)
        return Reply(RunStatus.FAILED, f"The service's run failed: {reason}.", revision=revision)
    if "runFinished" not in frames:
        return Reply(
            RunStatus.FAILED, "The reply ended before the service's run did.", revision=revision
        )
    output = _text(table(frames, "runFinished", "result"), "output") or ""
    return Reply(RunStatus.SUCCESS, output=output, revision=revision)


async def services(gateway: Gateway) -> list[Table]:
    """Return the services of all pages. A page may have fewer than were asked for."""
    by_identity: dict[str, Table] = {}
    counted: set[str] = set()
    for page in count(1):
        reply = await send(gateway, ProxyRequest("GET", f"services?page={page}&per_page={_PAGE}"))
        listed = _object(reply.output)
        if not isinstance(listed.get("services"), list) or page > _MOST_PAGES:
            raise web.WebError(reply.reason or "The gateway's list of services cannot be read.")
        before = len(counted)
        counted.update(map(_identity, tables(listed["services"])))
        for service in (*tables(listed["services"]), *tables(listed.get("custom_services"))):
            by_identity[_identity(service)] = service
        total = listed.get("total")
        if len(counted) == before or (isinstance(total, int) and len(counted) >= total):
            break
    return list(by_identity.values())


def _identity(service: Table) -> str:
    return f"{service.get('id')} {service.get('slug')}"
