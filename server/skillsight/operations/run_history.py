"""Runs as the store has them: listing, cancelling and opening them."""

import asyncio
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, cast

from platformdirs import user_cache_path

from skillsight import web
from skillsight.operations.session import Session, implements
from skillsight.store import runs
from skillsight.store.records import Outcome, Request, RunRecord, StepRecord
from skillsight.uris import to_uri
from skillsight.workspace.disk import replace_file
from skillsight_model.adapters.rows import as_markdown
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.run_status import RunStatus

_CANCEL_SECONDS, _POLL_SECONDS = 10, 0.05
_LEFT_IN_CLOUD = (
    "Skillsight no longer follows it. The cloud has no way to cancel, so it may go on there."
)


@implements(wire.RUNS)
def list_runs(session: Session, params: wire.RunsParams) -> wire.RunsResult:
    if params.run_id is None:
        limit = params.limit if params.limit >= 0 else sys.maxsize
        found = runs.latest(limit + 1, params.before, params.only_open, params.step_limit)
        return wire.RunsResult(tuple(map(run_to_wire, found[:limit])), len(found) > limit)
    run = runs.find(params.run_id)
    run = _picked_up(session, run) if run.status is RunStatus.PENDING else run
    return wire.RunsResult((run_to_wire(run),), table=_table_of(run))


def _table_of(run: RunRecord) -> tuple[tuple[str, ...], ...] | None:
    """Rows that only went into a prompt are not the result."""
    if run.rows and run.rows.rows and run.output == as_markdown(run.rows):
        return tuple(map(tuple, run.rows.cells()))
    return None


def await_attention(run_id: str, seconds: float) -> wire.Run:
    """Return a run as soon as it has ended or asks the user something, or when the time is up."""
    deadline, run = time.monotonic() + seconds, runs.find(run_id)
    while run.status is RunStatus.RUNNING and not run.questions and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        run = runs.preview(run.id)
    return stored_run(run.id)


def stored_run(run_id: str) -> wire.Run:
    """Return a run with all its output. Unlike `list_runs`, this never asks the cloud."""
    return run_to_wire(runs.find(run_id))


def _picked_up(session: Session, run: RunRecord) -> RunRecord:
    """Ask the cloud after a pending run, and store what it says."""
    from skillsight.running import cloud  # The server starts without the code of runs.

    source = session.workspace.snapshot.layout.settings.catalog
    # The token goes only to the server that the settings name now.
    if not (source and run.remote and run.remote.startswith(f"{cloud.runs_url(source)}/")):
        return run._replace(reason="It is pending with a server that `[catalog]` no longer names.")
    parts: list[str] = []
    outcome = asyncio.run(cloud.ask_after(source, run.remote, parts.append))
    text = web.redacted("".join(parts), [source.token_env])
    reason = web.redacted(outcome.reason or "", [source.token_env])
    runs.finish(run.id, outcome._replace(reason=reason or None), text, was=RunStatus.PENDING)
    return runs.find(run.id)


@implements(wire.CANCEL_RUN)
def cancel_run(session: Session, params: wire.RunIdParams) -> wire.Run:
    run = runs.find(params.run_id)
    if run.status not in (RunStatus.RUNNING, RunStatus.PENDING):
        raise SkillsightError(
            ErrorCode.CONFLICT,
            f"The run has ended already: {run.status}.",
            "See `skillsight runs`.",
        )
    run = cancel_and_wait(run.id)
    if run.status is RunStatus.PENDING:
        run = runs.finish(
            run.id, Outcome(RunStatus.CANCELED, _LEFT_IN_CLOUD), was=RunStatus.PENDING
        )
    return run_to_wire(run)


def cancel_and_wait(run_id: str) -> RunRecord:
    """Ask the run's own process, which may be another, to end it. Wait a while for that."""
    runs.want_cancel(run_id)
    deadline = time.monotonic() + _CANCEL_SECONDS
    while (run := runs.find(run_id)).status is RunStatus.RUNNING and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return run


def output_folder() -> Path:
    return user_cache_path("skillsight", appauthor=False) / "output"


def output_text(run: RunRecord) -> str:
    notes = [f"{run.status}: {run.reason}"] if run.reason else []
    notes += [f"{run.request.id}, revision {run.request.revision}"] if run.request.revision else []
    is_empty = run.status is RunStatus.SUCCESS and not run.output.strip()
    output = "It succeeded, and its result is empty." if is_empty else run.output
    return output + "".join(f"\n\n---\n\n{note}\n" for note in notes)


@implements(wire.OPEN_RUN)
def open_run(session: Session, params: wire.RunIdParams) -> wire.RunOutput:
    run = runs.find(params.run_id)
    output_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    replace_file(
        path := str(output_folder() / f"{run.id}.md"), output_text(run).encode(), read_only=True
    )
    session.client.show(to_uri(path))
    return wire.RunOutput(to_uri(path))


def slot_values(request: Request) -> tuple[wire.SlotValue, ...]:
    return tuple(wire.SlotValue(*pair) for pair in request.slots.items())


def target_of(request: Request) -> wire.Target:
    return wire.Target(cast(wire.TargetKind, request.kind), request.id)


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def run_to_wire(run: RunRecord) -> wire.Run:
    request = run.request
    return wire.Run(
        kind=str(run.kind),
        run_id=run.id,
        target=target_of(request),
        version=request.version,
        skill=request.skill,
        slots=slot_values(request),
        text=request.text,
        status=run.status.value,
        reason=run.reason,
        started_at=timestamp(run.started),
        finished_at=timestamp(run.finished) if run.finished else None,
        job_id=run.job_id,
        workspace_uri=to_uri(request.workspace),
        output=run.output,
        columns=tuple(run.rows.columns) if run.rows else None,
        rows=tuple(run.rows.rows) if run.rows else None,
        revision=request.revision,
        service=request.service,
        steps=tuple(map(_step_to_wire, run.steps)),
        questions=tuple(map(_question_to_wire, run.questions)),
    )


def _step_to_wire(step: StepRecord) -> wire.RunStep:
    return wire.RunStep(
        number=step.number,
        id=step.path,
        type=step.type,
        workflow=step.workflow,
        revision=step.revision,
        attempt=step.attempt,
        status=str(step.status),
        output=step.output,
        error=step.error,
        started_at=timestamp(datetime.fromtimestamp(step.started, UTC)),
        finished_at=timestamp(datetime.fromtimestamp(step.finished, UTC))
        if step.finished
        else None,
    )


def _question_to_wire(step: StepRecord) -> wire.Question:
    kind: Literal["approval", "input"] = "approval" if step.type == "human_approval" else "input"
    return wire.Question(step.number, step.path, kind, step.prompt, step.subject)


def new_questions(run: wire.Run) -> list[wire.Question]:
    """Return the questions that no earlier notification of this run had."""
    changed = {step.number for step in run.steps}
    return [question for question in run.questions if question.number in changed]
