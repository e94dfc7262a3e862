"""Cloud runs: start a scene run, and ask after it."""

import asyncio
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from skillsight import web
from skillsight.running.agent_work import secrets_of
from skillsight.running.runner import Work
from skillsight.store import runs
from skillsight.store.records import Outcome
from skillsight_model.hosts.parsers.settings_files import Table, table
from skillsight_model.user_only_settings import CatalogSource
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.run_status import RunStatus

POLL_SECONDS, POLLS = 2.0, 12
_ENDINGS = (RunStatus.SUCCESS, RunStatus.FAILED, RunStatus.CANCELED, RunStatus.TIMEOUT)
_STILL_OPEN = "It is still open in the cloud. `skillsight runs ID` asks again."


def runs_url(source: CatalogSource) -> str:
    return f"{source.url.rstrip('/')}/scene-api/v1/service-skills"


def cloud_work(snapshot: Snapshot, run_id: str, service_id: str, prompt: str) -> Work:
    source = snapshot.layout.settings.catalog
    assert source, "Readiness has been checked."
    do = partial(_run_in_cloud, source, service_id, prompt, partial(runs.amend, run_id, None))
    return Work(do, secrets=secrets_of(snapshot), may_be_silent=True)


async def _run_in_cloud(
    source: CatalogSource,
    service_id: str,
    prompt: str,
    started: Callable[[str], None],
    write: Callable[[str], None],
) -> Outcome:
    """Start the run and follow it for a while. `started` gets its address once it has one."""
    run = await _call(
        source, "POST", f"{runs_url(source)}/{quote(service_id, safe='')}/runs", {"input": prompt}
    )
    started(address := f"{runs_url(source)}/runs/{quote(run['id'], safe='')}")
    outcome = _outcome(run, write)
    for _ in range(POLLS):
        if outcome.status is not RunStatus.PENDING:
            break
        await asyncio.sleep(POLL_SECONDS)
        outcome = await ask_after(source, address, write)
    return outcome


async def ask_after(source: CatalogSource, address: str, write: Callable[[str], None]) -> Outcome:
    """A failure to ask says nothing about the run, which stays pending."""
    try:
        return _outcome(await _call(source, "GET", address), write)
    except web.WebError as error:
        return Outcome(RunStatus.PENDING, f"{error} It may still be open in the cloud.")


async def _call(source: CatalogSource, method: str, url: str, body: object = None) -> Table:
    reply = table(await web.fetch_json(method, url, source.token_env, source.timeout, body))
    run, status = table(reply, "data"), reply.get("code")
    refused = isinstance(status, int) and status >= 400
    if refused or not all(isinstance(run.get(key), str) for key in ("id", "status")):
        raise web.WebError(
            f"The cloud gave no run: {code(str(reply.get('message', 'no reason')), 300)}."
        )
    if run.get("tenantId") not in (None, source.tenant):
        raise web.WebError(f"The cloud answered for the tenant {code(str(run['tenantId']))}.")
    return run


def _outcome(run: Table, write: Callable[[str], None]) -> Outcome:
    if run["status"] not in _ENDINGS:
        return Outcome(RunStatus.PENDING, _STILL_OPEN)
    write(str(run.get("outputText") or run.get("outputSummary") or ""))
    reason = (
        f"The cloud reported: {run.get('errorMessage') or run.get('errorCode') or run['status']}"
    )
    return Outcome(RunStatus(run["status"]), None if run["status"] == RunStatus.SUCCESS else reason)
