"""Listing jobs, changing them, and firing them."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from skillsight.operations.live_runs import runner_of
from skillsight.operations.run_history import (
    cancel_and_wait,
    run_to_wire,
    slot_values,
    target_of,
    timestamp,
)
from skillsight.operations.session import Prepared, Session, implements, implements_start
from skillsight.operations.trust_gate import require_ready
from skillsight.running.runner import Work
from skillsight.running.scheduler import Scheduler, due_claims
from skillsight.store import jobs, runs
from skillsight.store.records import JobRecord, RunRecord
from skillsight.uris import to_uri
from skillsight_model.readiness import TRUST, Lack
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.run_status import RunStatus

_HEAD_START_SECONDS = 3
"""Short runs go one after another, so many due jobs make no stampede. A long one holds up none."""


@implements(wire.JOBS)
def list_jobs(session: Session, params: wire.JobsParams) -> wire.JobsResult:
    return wire.JobsResult(tuple(job_to_wire(job, last_run) for job, last_run in jobs.every_job()))


@implements(wire.CHANGE_JOB)
def change_job(session: Session, params: wire.JobParams) -> wire.JobsResult:
    note = None
    if (run_id := jobs.change(params.job_id, params.action)) and params.action == "remove":
        ended = cancel_and_wait(run_id).status is not RunStatus.RUNNING
        note = f"Its run {run_id} was under way, and {'is' if ended else 'is being'} stopped."
    elif run_id and params.action == "pause":
        note = f"Its run {run_id} goes on. To end it: `skillsight runs cancel {run_id}`."
    return evolve(list_jobs(session, wire.JobsParams()), note=note)


@implements_start(wire.RUN_JOB)
def run_job(session: Session, params: wire.JobIdParams) -> Prepared[wire.Run]:
    """Whatever the job lacks is its run's failure, but for trust that the client can ask for."""

    def start() -> wire.Run:
        _fire(session, claim := jobs.claim_now(params.job_id))
        return run_to_wire(claim.run)

    lacks = _trust_lacks(jobs.find(params.job_id)) if params.refuse_untrusted else []
    return Prepared(start, lacks)


def _trust_lacks(job: JobRecord) -> list[Lack]:
    from skillsight.operations.run_planning import plan_job  # The server starts without it.

    try:
        return [lack for lack in plan_job(job.request, job.id).route.lacks if lack.need == TRUST]
    except SkillsightError:
        return []


def fire_due_jobs(session: Session) -> None:
    """Run each job that is due once, and return when those runs have ended."""
    for claim in due_claims():
        _fire_in_turn(session, claim)
    runner_of(session).wait()


def scheduler_of(session: Session, on_trouble: Callable[[str], None]) -> Scheduler:
    return Scheduler(partial(_fire_in_turn, session), on_trouble)


def _fire_in_turn(session: Session, claim: runs.Claim) -> None:
    _fire(session, claim)
    runner_of(session).wait(claim.run.id, _HEAD_START_SECONDS)


def _fire(session: Session, claim: runs.Claim) -> None:
    runner_of(session).start(claim, partial(_work_of, claim.run))


def _work_of(run: RunRecord) -> Work:
    """A job that fires by itself is held to the same declaration as one that is run by hand."""
    from skillsight.operations.run_planning import plan_job  # The server starts without it.

    plan = plan_job(run.request, run.job_id)
    runs.amend(run.id, plan.request)
    require_ready(wire.RUN_JOB, plan.route.lacks)
    if plan.route.confirm:
        message = f"{plan.route.confirm} That is not what you agreed to."
        raise SkillsightError(ErrorCode.NEEDS_CONFIRMATION, message, "Make the job again.")
    return plan.work(run.id)


def job_to_wire(job: JobRecord, last_run: RunRecord | None) -> wire.Job:
    due, failures, paused = job.progress
    is_running = last_run and last_run.status is RunStatus.RUNNING
    return wire.Job(
        job_id=job.id,
        target=target_of(job.request),
        slots=slot_values(job.request),
        text=job.request.text,
        schedule=job.schedule,
        time_zone=job.zone,
        state="paused" if paused else "running" if is_running else "active",
        reason=paused,
        failures=failures,
        next_run_at=None if paused else timestamp(due),
        last_run=run_to_wire(last_run) if last_run else None,
        workspace_uri=to_uri(job.request.workspace),
        revision=job.request.revision,
    )
