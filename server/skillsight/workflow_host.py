"""The HTTP front door: a workspace's bound services, at Aevatar's invoke endpoints."""

import asyncio
import base64
import hmac
import json
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn
from attrs import define
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from skillsight.operations import live_runs, run_history, running, workflows
from skillsight.operations.session import Client, Session
from skillsight.uris import to_uri
from skillsight.workspace.workspace import Workspace
from skillsight_model.wording import code
from skillsight_model.workflows import bounds
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.operation import Notification, Params
from skillsight_protocol.run_status import RunStatus
from skillsight_protocol.wire import to_json
from skillsight_protocol.workflows import AnswerParams

_ENDPOINT = "chat"
_MOST_RUNS = 16
_NOT_FOUND = "SCOPE_SERVICE_INVOKE_TARGET_NOT_FOUND"
_NOTHING_THERE = "NOT_FOUND"
"""The code for an unknown run or path. The one above means that there is no such service."""
_UNAVAILABLE = "SCOPE_SERVICE_INVOKE_TARGET_UNAVAILABLE"
_INVALID, _INVALID_STREAM = "INVALID_SCOPE_SERVICE_INVOKE_REQUEST", "INVALID_SERVICE_STREAM_REQUEST"
_INVOKE_KEYS = dict.fromkeys(
    ("payloadTypeUrl", "payloadJson", "payloadBase64", "revisionId", "commandId", "correlationId"),
    str,
)
_STREAM_KEYS = {
    **dict.fromkeys(("prompt", "revisionId", "sessionId", "actorId"), str),
    "headers": dict,
    "inputParts": list,
}
_RESUME_KEYS = {"stepId": str, "approved": bool, "userInput": str}

Body = dict[str, Any]


@define
class _RefusedError(Exception):
    status: int
    code: str
    message: str


class _Caller(Client):
    """Hears of the one run that a request has started."""

    def __init__(self, workspace: Workspace, on_end: Callable[["_Caller"], None]) -> None:
        self.session, self.updates = Session(workspace, self), asyncio.Queue[wire.RunUpdated]()
        self._loop, self._on_end = asyncio.get_running_loop(), on_end

    def notify(self, notification: Notification[Params], params: Params) -> None:
        if isinstance(params, wire.RunUpdated):
            if params.run.status != RunStatus.RUNNING:
                self._loop.call_soon_threadsafe(self._on_end, self)
            self._loop.call_soon_threadsafe(self.updates.put_nowait, params)


class _Host:
    def __init__(self, workspace: Workspace, scope: str, token: str) -> None:
        self._workspace, self._scope, self._token = workspace, scope, token
        self._callers: set[_Caller] = set()

    def application(self) -> Starlette:
        base = "/api/scopes/{scope}/services/{service}"
        routes = [
            Route(base + path, self._guarded(answer), methods=[method])
            for method, path, answer in (
                ("POST", "/invoke/{endpoint}:stream", self._stream),
                ("POST", "/invoke/{endpoint}", self._invoke),
                ("POST", "/runs/{run}:resume", self._resume),
                ("POST", "/runs/{run}:signal", self._signal),
                ("POST", "/runs/{run}:stop", self._stop),
                ("GET", "/runs/{run}", self._run),
            )
        ]
        application = Starlette(
            routes=routes, exception_handlers={HTTPException: self._guarded(_no_such_endpoint)}
        )
        application.router.redirect_slashes = False
        return application

    async def end_runs(self) -> None:
        reason = "The host that served it was stopped."
        stop = partial(live_runs.stop_runs, status=RunStatus.INTERRUPTED, reason=reason)
        await asyncio.gather(*(asyncio.to_thread(stop, caller.session) for caller in self._callers))

    def _guarded(
        self, answer: Callable[[Request], Awaitable[Response]]
    ) -> Callable[..., Awaitable[Response]]:
        """No answer comes before the token and the scope are checked."""

        async def respond(request: Request, _: Exception | None = None) -> Response:
            scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
            is_ours = hmac.compare_digest(token.strip().encode(), self._token.encode())
            try:
                if scheme.lower() != "bearer" or not is_ours:
                    raise _RefusedError(401, "authentication_required", "Send the bearer token.")
                if request.path_params.get("scope", self._scope) != self._scope:
                    raise _RefusedError(
                        403, "SCOPE_ACCESS_DENIED", "The token is for another scope."
                    )
                return await answer(request)
            except SkillsightError as error:
                refused = _refusal(request, error)
            except _RefusedError as error:
                refused = error
            headers = {"WWW-Authenticate": "Bearer"} if refused.status == 401 else None
            return _json(
                {"code": refused.code, "message": refused.message}, refused.status, headers
            )

        return respond

    async def _start(self, request: Request, prompt: str, body: Body) -> tuple[_Caller, wire.Run]:
        if request.path_params["endpoint"] != _ENDPOINT:
            raise _RefusedError(404, _NOT_FOUND, f"A workflow's only endpoint is `{_ENDPOINT}`.")
        if len(self._callers) >= _MOST_RUNS:
            raise _RefusedError(429, _UNAVAILABLE, f"{_MOST_RUNS} runs are under way. Try later.")
        service, caller = request.path_params["service"], _Caller(self._workspace, self._ended)

        def start() -> wire.RunResult:
            self._workspace.refresh(())  # The settings may have changed.
            target = wire.Target(
                "workflow", workflows.service_named(caller.session, service).workflow
            )
            revision = body.get("revisionId") or None
            params = wire.RunParams(target, text=prompt, revision=revision, service=service)
            return running.run(caller.session, params)

        self._callers.add(caller)
        try:
            run = await asyncio.to_thread(start)
        except Exception:
            self._ended(caller)
            raise
        assert isinstance(run, wire.Run), "Neither a schedule nor a dry run was asked for."
        return caller, run

    def _ended(self, caller: _Caller) -> None:
        self._callers.discard(caller)

    async def _invoke(self, request: Request) -> Response:
        body = await _body(request, _INVOKE_KEYS)
        _, run = await self._start(request, _prompt_in(body), body)
        command = body.get("commandId") or run.run_id
        receipt = {
            "requestId": run.run_id,
            "runId": run.run_id,
            "targetActorId": run.run_id,
            "commandId": command,
            "correlationId": body.get("correlationId") or command,
            "serviceKey": f"{self._scope}:{run.service}",
            "endpointId": _ENDPOINT,
            "deploymentId": f"{run.service}@{run.revision}",
            "revisionId": run.revision,
        }
        return _json(receipt, 202)

    async def _stream(self, request: Request) -> Response:
        body = await _body(request, _STREAM_KEYS)
        if "prompt" not in body or body.get("inputParts"):
            raise _invalid(request, "It takes a `prompt`, and no `inputParts`.")
        caller, run = await self._start(request, body["prompt"], body)
        frames = (f"data: {json.dumps(event)}\n\n" async for event in _events(caller, run))
        return StreamingResponse(frames, media_type="text/event-stream")

    async def _own_run(self, request: Request) -> wire.Run:
        """The token opens the runs of these services, and none of the user's others."""
        wanted, folder = request.path_params["run"], str(self._workspace.snapshot.layout.folders[0])
        with suppress(SkillsightError):
            run = await asyncio.to_thread(run_history.stored_run, wanted)
            facts = run.run_id, run.service, run.workspace_uri
            if facts == (wanted, request.path_params["service"], to_uri(folder)):
                return run
        raise _RefusedError(404, _NOTHING_THERE, "The service has no such run.")

    async def _run(self, request: Request) -> Response:
        return _described(await self._own_run(request))

    async def _resume(self, request: Request) -> Response:
        run, body = await self._own_run(request), await _body(request, _RESUME_KEYS)
        asked = next(
            (question for question in run.questions if question.step == body.get("stepId")), None
        )
        if asked is None:
            raise _RefusedError(409, _UNAVAILABLE, "No step with this `stepId` waits.")
        if asked.kind == "approval" and "approved" not in body:
            raise _invalid(request, "An approval takes `approved`.")
        text = body.get("userInput", "")
        params = AnswerParams(run.run_id, body.get("approved", True), text, asked.number)
        return _described(
            await asyncio.to_thread(workflows.answer, Session(self._workspace), params)
        )

    async def _signal(self, request: Request) -> Response:
        await self._own_run(request)
        raise _RefusedError(409, _UNAVAILABLE, "No step waits for a signal.")

    async def _stop(self, request: Request) -> Response:
        params = wire.RunIdParams((await self._own_run(request)).run_id)
        return _described(
            await asyncio.to_thread(run_history.cancel_run, Session(self._workspace), params)
        )


async def _no_such_endpoint(request: Request) -> Response:
    raise _RefusedError(404, _NOTHING_THERE, "No endpoint has this method and path.")


def _json(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")


def _invalid(request: Request, message: str) -> _RefusedError:
    streams = request.url.path.endswith(":stream")
    return _RefusedError(400, _INVALID_STREAM if streams else _INVALID, message)


def _refusal(request: Request, error: SkillsightError) -> _RefusedError:
    message = error.with_hint
    if error.is_wrong_use:
        return _invalid(request, message)
    if error.code is ErrorCode.NOT_FOUND:
        return _RefusedError(404, _NOT_FOUND, message)
    return _RefusedError(409, _UNAVAILABLE, message)


async def _body(request: Request, keys: Mapping[str, type]) -> Body:
    """An unknown key is refused, so that nobody takes a definition that they sent for used."""
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > bounds.VALUE_CHARACTERS:
            raise _invalid(request, "The body is over 4 MiB.")
    try:
        body = {key: value for key, value in json.loads(data).items() if value is not None}
    except (ValueError, RecursionError, AttributeError):
        raise _invalid(request, "The body is not a JSON object.") from None
    for key, value in body.items():
        if type(value) is not keys.get(key):
            known = ", ".join(keys)
            raise _invalid(
                request, f"{code(key)} is unknown, or of a wrong type. It takes: {known}."
            )
    return body


def _prompt_in(body: Body) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        payload = json.loads(body.get("payloadJson") or base64.b64decode(body["payloadBase64"]))
        if isinstance(payload["prompt"], str) and len(payload) == 1:
            return payload["prompt"]
    message = 'It takes {"prompt": "…"} as JSON text, in `payloadJson` or `payloadBase64`.'
    raise _RefusedError(400, _INVALID, message)


def _described(run: wire.Run) -> Response:
    whole = to_json(run)
    keys = ("runId", "status", "reason", "output", "startedAt", "finishedAt", "steps", "questions")
    return _json(
        {"workflowId": run.target.id, "revisionId": run.revision}
        | {key: whole[key] for key in keys}
    )


async def _events(caller: _Caller, run: wire.Run) -> AsyncIterator[Body]:
    about = {"runId": run.run_id, "revisionId": run.revision}
    yield {"runStarted": about | {"workflowId": run.target.id}}
    begun, output = set[int](), list[str]()
    while run.status == RunStatus.RUNNING:
        update = await caller.updates.get()
        run = update.run
        output.append(update.appended)
        for step in run.steps:
            if step.number not in begun:
                begun.add(step.number)
                yield {"stepStarted": {"stepName": step.id}}
            if step.finished_at:
                yield {"stepFinished": {"stepName": step.id, "status": step.status}}
            for asked in (question for question in run.questions if question.number == step.number):
                yield {"custom": {"name": "question", "payload": to_json(asked) | about}}
    if run.status == RunStatus.SUCCESS:
        yield {"textMessageContent": {"messageId": run.run_id, "delta": "".join(output)}}
        yield {"runFinished": about | {"result": {"output": "".join(output)}}}
    else:
        yield {"runError": about | {"code": run.status, "message": run.reason}}


async def serve(workspace: Workspace, listener: socket.socket, scope: str, token: str) -> None:
    """Serve the workspace's bound services until the process is told to end."""
    host = _Host(workspace, scope, token)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            await host.end_runs()  # First, so that each stream ends with its run's last event.
            await super().shutdown(sockets)
            await host.end_runs()

    options: Body = {"log_level": "warning", "lifespan": "off", "timeout_graceful_shutdown": 2}
    await Server(uvicorn.Config(host.application(), ws="none", **options)).serve([listener])
