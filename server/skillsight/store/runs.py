"""The tracker. While a run is under way its process holds a lock, so a free lock means it died."""

import json
import sqlite3
from typing import NamedTuple
from uuid import uuid4

from skillsight.store import steps
from skillsight.store.database import Lock, store_path, transaction
from skillsight.store.records import (
    JobRecord,
    Outcome,
    Request,
    RunRecord,
    now,
    row_by_id,
    save_progress,
)
from skillsight_model.adapters.rows import Rows
from skillsight_model.services.jobs import after_failure, after_interruption
from skillsight_protocol.run_status import RunStatus

PREVIEW_CHARACTERS = 500


class Claim(NamedTuple):
    """A run that this process has to carry out and finish."""

    run: RunRecord
    lock: Lock


def new_id() -> str:
    return uuid4().hex[:12]


def _lock(run_id: str) -> Lock:
    return Lock(store_path().parent / "running" / run_id)


def begin(db: sqlite3.Connection, kind: str, request: Request, job_id: str | None = None) -> Claim:
    run = RunRecord(new_id(), kind, request, job_id, RunStatus.RUNNING, None, now(), None, None)
    lock = _lock(run.id)
    lock.acquire()
    db.execute(
        "INSERT INTO runs (id, kind, request, job_id, status, started) VALUES (?, ?, ?, ?, ?, ?)",
        [run.id, kind, request.stored(), job_id, run.status, run.started.timestamp()],
    )
    return Claim(run, lock)


def amend(run_id: str, request: Request | None = None, remote: str | None = None) -> None:
    with transaction() as db:
        values = [request and request.stored(), remote, run_id]
        db.execute(
            "UPDATE runs SET request = coalesce(?, request), remote = coalesce(?, remote) "
            "WHERE id = ?",
            values,
        )


def keep_rows(run_id: str, rows: Rows) -> None:
    with transaction() as db:
        db.execute("UPDATE runs SET rows = ? WHERE id = ?", [json.dumps(rows._asdict()), run_id])


def append(run_id: str, text: str) -> bool:
    """Add output, if there is any. Returns whether someone has asked for the run to end."""
    with transaction(write=bool(text)) as db:
        if text:
            db.execute("INSERT INTO output VALUES (?, ?)", [run_id, text])
        return bool(
            db.execute("SELECT cancel_wanted FROM runs WHERE id = ?", [run_id]).fetchone()[0]
        )


def finish(
    run_id: str, outcome: Outcome, text: str = "", was: RunStatus = RunStatus.RUNNING
) -> RunRecord:
    """A run ends once. Its last output and its job's next time are stored in the same step."""
    with transaction() as db:
        finished = None if outcome.status is RunStatus.PENDING else now().timestamp()
        statement = (
            "UPDATE runs SET status = ?, reason = ?, finished = ? WHERE id = ? AND status = ?"
        )
        if db.execute(statement, [*outcome, finished, run_id, was]).rowcount:
            db.executemany("INSERT INTO output VALUES (?, ?)", [[run_id, text]] if text else [])
            steps.cut_off(db, run_id, outcome.status)
            _settle_job(db, run_id, outcome)
        return record(db, row_by_id(db, "runs", run_id), whole=False)


def _settle_job(db: sqlite3.Connection, run_id: str, outcome: Outcome) -> None:
    query = "SELECT jobs.* FROM jobs JOIN runs ON runs.job_id = jobs.id WHERE runs.id = ?"
    if not (row := db.execute(query, [run_id]).fetchone()):
        return
    job = JobRecord.of(row)
    progress = job.progress
    if progress.due <= now() and outcome.status is not RunStatus.INTERRUPTED:
        # The run outlasted its interval. Making up for that would start the next one at once.
        progress = progress._replace(due=job.regular_time(progress.due))
    if outcome.status is RunStatus.SUCCESS:
        progress = progress._replace(failures=0)
    elif outcome.status is RunStatus.INTERRUPTED:
        progress = after_interruption(progress, now())
    elif outcome.status is not RunStatus.CANCELED:
        progress = after_failure(progress, now(), outcome.reason or outcome.status)
    save_progress(db, job.id, progress)


def want_cancel(run_id: str) -> None:
    with transaction() as db:
        db.execute("UPDATE runs SET cancel_wanted = 1 WHERE id = ?", [run_id])


def recover() -> None:
    """End the runs whose process has died. A cloud run lives on without it."""
    with transaction(write=False) as db:
        rows = db.execute(
            "SELECT id, remote FROM runs WHERE status = ?", [RunStatus.RUNNING]
        ).fetchall()
    for run_id, remote in rows:
        if (lock := _lock(run_id)).acquire(patience=0):
            try:
                status = RunStatus.PENDING if remote else RunStatus.INTERRUPTED
                finish(run_id, Outcome(status, "The process that ran it ended."))
            finally:
                lock.release(remove=True)


def find(start: str) -> RunRecord:
    recover()
    with transaction(write=False) as db:
        return record(db, row_by_id(db, "runs", start), whole=True)


def preview(run_id: str) -> RunRecord:
    with transaction(write=False) as db:
        return record(db, row_by_id(db, "runs", run_id), whole=False)


def latest(
    limit: int, before: str | None = None, only_open: bool = False, last_steps: int = 0
) -> list[RunRecord]:
    recover()
    with transaction(write=False) as db:
        conditions, values = ["TRUE"], list[str]()
        if before is not None:
            conditions.append("rowid < (SELECT rowid FROM runs WHERE id = ?)")
            values.append(row_by_id(db, "runs", before)["id"])
        if only_open:
            conditions.append("status IN (?, ?)")
            values += [RunStatus.RUNNING, RunStatus.PENDING]
        query = f"SELECT * FROM runs WHERE {' AND '.join(conditions)} ORDER BY rowid DESC LIMIT ?"
        rows = db.execute(query, [*values, min(limit, 10**9)]).fetchall()
        return [
            record(db, row, whole=False)._replace(steps=steps.last_of(db, row["id"], last_steps))
            for row in rows
        ]


def record(db: sqlite3.Connection, row: sqlite3.Row, whole: bool) -> RunRecord:
    parts: list[str] = []
    for (text,) in db.execute(
        "SELECT text FROM output WHERE run_id = ? ORDER BY rowid", [row["id"]]
    ):
        parts.append(text)
        if not whole and sum(map(len, parts)) >= PREVIEW_CHARACTERS:
            break
    run = RunRecord.of(row, "".join(parts)[: None if whole else PREVIEW_CHARACTERS])
    run = run._replace(
        steps=steps.of_run(db, run.id) if whole else (),
        questions=steps.of_run(db, run.id, unanswered=True),
    )
    return run._replace(rows=Rows(**json.loads(row["rows"]))) if whole and row["rows"] else run
