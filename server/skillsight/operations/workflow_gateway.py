"""The gateway's services. A call to one never looks at the workspace's own workflows."""

import asyncio
import json
from collections.abc import Callable

from attrs import asdict

from skillsight import web
from skillsight.operations.live_runs import runner_of
from skillsight.operations.run_history import run_to_wire
from skillsight.operations.session import Session, implements
from skillsight.running.agent_work import secrets_of
from skillsight.running.runner import Work
from skillsight.store import runs
from skillsight.store.database import transaction
from skillsight.store.records import Outcome, Request
from skillsight.workflows import gateway
from skillsight_model.user_only_settings import Gateway
from skillsight_model.workflows.bounds import StepError
from skillsight_model.workflows.proxying import ProxyRequest, slug_request
from skillsight_protocol import workflows as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


def has_gateway(session: Session) -> bool:
    return session.workspace.snapshot.layout.settings.gateway is not None


def _configured(session: Session) -> Gateway:
    snapshot = session.workspace.snapshot
    if lack := gateway.lack_of(snapshot):
        raise SkillsightError(ErrorCode.NOT_READY, lack.reason, lack.cure)
    assert snapshot.layout.settings.gateway
    return snapshot.layout.settings.gateway


@implements(wire.REMOTE_SERVICES)
def remote_services(
    session: Session, params: wire.RemoteServicesParams
) -> wire.RemoteServicesResult:
    try:
        listed = asyncio.run(gateway.services(_configured(session)))
    except web.WebError as error:
        hint = "Check `[gateway]` in your settings."
        raise SkillsightError(ErrorCode.FETCH_FAILED, str(error), hint) from error
    return wire.RemoteServicesResult(
        tuple(
            wire.RemoteService(
                **{
                    key: str(service.get(key) or "")
                    for key in ("id", "slug", "name", "description")
                },
                connected=bool(service.get("connected") or not service.get("requires_connection")),
            )
            for service in listed
        )
    )


def _request(params: wire.CallRemoteParams) -> ProxyRequest:
    body = params.body
    if params.text and body is not None:
        message = "It takes an input or a body, not both."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, "Put the input in the body.")
    if body is None and (params.text or params.path.endswith(":stream")):
        body = json.dumps({"prompt": params.text})
    method = params.method or ("GET" if body is None else "POST")
    try:
        return slug_request(params.slug, method, params.path, body)
    except StepError as error:
        raise SkillsightError(ErrorCode.INVALID_PARAMS, str(error), "Correct it.") from None


@implements(wire.CALL_REMOTE)
def call_remote(session: Session, params: wire.CallRemoteParams) -> wire.Proxied:
    snapshot, settings, sent = session.workspace.snapshot, _configured(session), _request(params)
    slots = {"method": sent.method, "path": params.path}
    request = Request(str(snapshot.layout.folders[0]), "remote", params.slug, slots, params.text)
    with transaction() as db:
        claim = runs.begin(db, "proxied", request)
    reply: gateway.Reply | None = None

    async def do(write: Callable[[str], None]) -> Outcome:
        nonlocal reply
        reply = await gateway.send(settings, sent)
        runs.amend(claim.run.id, request._replace(revision=reply.revision))
        write(reply.output)
        return Outcome(reply.status, reply.reason)

    runner = runner_of(session)
    runner.start(claim, lambda: Work(do, secrets=secrets_of(snapshot), may_be_silent=True))
    runner.wait(claim.run.id)
    return wire.Proxied(
        **asdict(run_to_wire(runs.find(claim.run.id)), recurse=False),
        http_status=reply.http_status if reply else None,
        request_id=reply.request_id if reply else None,
        approve_url=reply.approve_url if reply else None,
    )
