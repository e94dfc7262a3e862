"""Jobs. Taking a due one and starting its run are one transaction, so it fires once."""

import sqlite3
from datetime import datetime

from skillsight.store import runs
from skillsight.store.database import transaction
from skillsight.store.records import (
    JobRecord,
    Request,
    RunRecord,
    now,
    row_by_id,
    save_progress,
)
from skillsight_model.services.jobs import Progress
from skillsight_model.services.routing import Way
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.run_status import RunStatus

_IDLE = (
    f"id NOT IN (SELECT job_id FROM runs WHERE status = '{RunStatus.RUNNING}' AND job_id NOT NULL)"
)


def add(request: Request, schedule: str, zone: str) -> tuple[JobRecord, bool]:
    """Return the job, and whether it is new. The same request twice makes only one job."""
    with transaction() as db:
        if row := db.execute(
            "SELECT * FROM jobs WHERE request = ? AND schedule = ? AND zone = ?",
            [request.stored(), schedule, zone],
        ).fetchone():
            return JobRecord.of(row), False
        job = JobRecord(runs.new_id(), request, schedule, zone, Progress(now()))
        job = job._replace(progress=Progress(job.regular_time()))
        values = [job.id, request.stored(), schedule, zone, job.progress.due.timestamp()]
        db.execute(
            "INSERT INTO jobs (id, request, schedule, zone, due) VALUES (?, ?, ?, ?, ?)", values
        )
        return job, True


def every_job() -> list[tuple[JobRecord, RunRecord | None]]:
    """Return all jobs, each with its last run."""
    runs.recover()
    follow_clock()
    with transaction(write=False) as db:
        rows = db.execute("SELECT * FROM jobs ORDER BY rowid").fetchall()
        return [(JobRecord.of(row), _last_run(db, row["id"])) for row in rows]


def find(start: str) -> JobRecord:
    with transaction(write=False) as db:
        return JobRecord.of(row_by_id(db, "jobs", start))


def last_result(job_id: str | None) -> str | None:
    with transaction(write=False) as db:
        query = "SELECT * FROM runs WHERE job_id = ? AND status = ? ORDER BY rowid DESC"
        row = db.execute(query, [job_id, RunStatus.SUCCESS]).fetchone()
        return runs.record(db, row, whole=True).output if row else None


def _last_run(db: sqlite3.Connection, job_id: str) -> RunRecord | None:
    row = db.execute("SELECT * FROM runs WHERE job_id = ? ORDER BY rowid DESC", [job_id]).fetchone()
    return runs.record(db, row, whole=False) if row else None


def change(start: str, action: str) -> str | None:
    """Pause, resume or remove a job. Returns the id of its run, if one is under way."""
    runs.recover()
    with transaction() as db:
        job = JobRecord.of(row_by_id(db, "jobs", start))
        if action == "remove":
            db.execute("DELETE FROM jobs WHERE id = ?", [job.id])
        elif action == "pause":
            save_progress(
                db, job.id, job.progress._replace(paused=job.progress.paused or "You paused it.")
            )
        elif job.progress.paused:
            save_progress(db, job.id, Progress(job.regular_time()))
        last_run = _last_run(db, job.id)
        return last_run.id if last_run and last_run.status is RunStatus.RUNNING else None


def follow_clock() -> None:
    """Bring back the jobs that a clock which was ahead has put off."""
    with transaction(write=False) as db:
        query = "SELECT * FROM jobs WHERE paused IS NULL AND due > ?"
        rows = db.execute(query, [now().timestamp()]).fetchall()
    for row in rows:
        if (job := JobRecord.of(row)).is_too_far_ahead:
            with transaction() as db:  # Unless another process has moved it meanwhile.
                values = [job.regular_time().timestamp(), job.id, row["due"]]
                db.execute("UPDATE jobs SET due = ? WHERE id = ? AND due = ?", values)


def soonest() -> datetime | None:
    with transaction(write=False) as db:
        row = db.execute("SELECT * FROM jobs WHERE paused IS NULL ORDER BY due LIMIT 1").fetchone()
        return JobRecord.of(row).progress.due if row else None


def claim_due(moment: datetime) -> runs.Claim | None:
    """Start the run of one job that was due by then, unless it is running already."""
    with transaction() as db:
        query = (
            f"SELECT * FROM jobs WHERE paused IS NULL AND due <= ? AND {_IDLE} ORDER BY due LIMIT 1"
        )
        if not (row := db.execute(query, [moment.timestamp()]).fetchone()):
            return None
        job = JobRecord.of(row)
        save_progress(db, job.id, job.progress._replace(due=job.regular_time(job.progress.due)))
        return runs.begin(db, Way.LOCAL_RUN, job.request, job.id)


def claim_now(start: str) -> runs.Claim:
    runs.recover()
    with transaction() as db:
        job = JobRecord.of(row_by_id(db, "jobs", start))
        if not db.execute(f"SELECT 1 FROM jobs WHERE id = ? AND {_IDLE}", [job.id]).fetchone():
            raise SkillsightError(
                ErrorCode.CONFLICT, "The job is running already.", "See `skillsight runs`."
            )
        return runs.begin(db, Way.LOCAL_RUN, job.request, job.id)
