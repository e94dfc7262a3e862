"""The rows of the store."""

import json
import sqlite3
from datetime import UTC, datetime
from typing import NamedTuple

from skillsight.time_zone import zone_named
from skillsight_model.adapters.rows import Rows
from skillsight_model.services.jobs import Progress
from skillsight_model.services.schedule import (
    Schedule,
    is_beyond_next,
    is_too_frequent,
    next_due,
    parse_schedule,
)
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.run_status import RunStatus

WAITING = "waiting"
"""The status of a step that has asked the user."""


class Outcome(NamedTuple):
    status: RunStatus
    reason: str | None = None


class Request(NamedTuple):
    """What was asked for. It is stored as JSON, so a new field needs a default and no migration."""

    workspace: str
    kind: str
    id: str
    slots: dict[str, str]
    text: str = ""
    version: str | None = None
    skill: str | None = None
    revision: str | None = None
    service: str | None = None

    def stored(self) -> str:
        return json.dumps(self._asdict())


class StepRecord(NamedTuple):
    """One attempt at a workflow's step. It is stored as JSON, as a `Request` is."""

    number: int
    path: str
    type: str
    workflow: str
    revision: str
    attempt: int
    started: float
    finished: float | None = None
    status: str = RunStatus.RUNNING
    output: str = ""
    error: str | None = None
    prompt: str = ""
    subject: str = ""
    """The step's input, kept only while it waits for the user."""


class RunRecord(NamedTuple):
    id: str
    kind: str
    request: Request
    job_id: str | None
    status: RunStatus
    reason: str | None
    started: datetime
    finished: datetime | None
    remote: str | None
    """For a cloud run, the address at which it can be asked after."""
    output: str = ""
    rows: Rows | None = None
    steps: tuple[StepRecord, ...] = ()
    questions: tuple[StepRecord, ...] = ()

    @classmethod
    def of(cls, row: sqlite3.Row, output: str) -> "RunRecord":
        finished = _moment(row["finished"]) if row["finished"] else None
        request, status = Request(**json.loads(row["request"])), RunStatus(row["status"])
        return cls(
            row["id"],
            row["kind"],
            request,
            row["job_id"],
            status,
            row["reason"],
            _moment(row["started"]),
            finished,
            row["remote"],
            output,
        )


class JobRecord(NamedTuple):
    id: str
    request: Request
    schedule: str
    zone: str
    progress: Progress

    @classmethod
    def of(cls, row: sqlite3.Row) -> "JobRecord":
        progress = Progress(_moment(row["due"]), row["failures"], row["paused"])
        request, schedule = Request(**json.loads(row["request"])), row["schedule"]
        if is_too_frequent(schedule):  # An earlier Skillsight took it, and fired it each minute.
            slots = {key: "every 1m" for key, value in request.slots.items() if value == schedule}
            request, schedule = request._replace(slots=request.slots | slots), "every 1m"
        return cls(row["id"], request, schedule, row["zone"], progress)

    def regular_time(self, last_due: datetime | None = None) -> datetime:
        """Return the schedule's first time from now. An interval counts from `last_due`."""
        return next_due(self._parsed_schedule, now(), zone_named(self.zone), last_due)

    @property
    def is_too_far_ahead(self) -> bool:
        """Whether its next time was worked out by a clock that has been set back since."""
        return is_beyond_next(
            self._parsed_schedule, now(), zone_named(self.zone), self.progress.due
        )

    @property
    def _parsed_schedule(self) -> Schedule:
        parsed = parse_schedule(self.schedule)
        assert parsed, "Only schedules that parse are stored."
        return parsed


def now() -> datetime:
    return datetime.now(UTC)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def row_by_id(db: sqlite3.Connection, table: str, start: str) -> sqlite3.Row:
    """Return the one row of `runs` or `jobs` whose id starts so."""
    wanted = start.encode(errors="replace").decode()
    rows: list[sqlite3.Row] = db.execute(
        f"SELECT * FROM {table} WHERE id >= ? AND id < ? LIMIT 2", [wanted, f"{wanted}~"]
    ).fetchall()
    if len(rows) != 1 or not start:
        message = (
            f"{'Several' if rows else 'No'} {table} have an id that starts with {code(start)}."
        )
        raise SkillsightError(ErrorCode.NOT_FOUND, message, f"`skillsight {table}` shows them.")
    return rows[0]


def save_progress(db: sqlite3.Connection, job_id: str, progress: Progress) -> None:
    values = [progress.due.timestamp(), progress.failures, progress.paused, job_id]
    db.execute("UPDATE jobs SET due = ?, failures = ?, paused = ? WHERE id = ?", values)
