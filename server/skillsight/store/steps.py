"""The steps of a workflow's run, and the answers that some of them wait for."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from skillsight.store.database import transaction
from skillsight.store.records import WAITING, StepRecord
from skillsight_protocol.run_status import RunStatus


class Answer(NamedTuple):
    approved: bool
    text: str


def save(run_id: str, steps: Iterable[StepRecord]) -> None:
    rows = [[run_id, step.number, step.status, json.dumps(step._asdict())] for step in steps]
    with transaction() as db:
        db.executemany(
            "INSERT INTO steps (run_id, number, status, facts) VALUES (?, ?, ?, ?) ON CONFLICT "
            "(run_id, number) DO UPDATE SET status = excluded.status, facts = excluded.facts",
            rows,
        )


def of_run(db: sqlite3.Connection, run_id: str, unanswered: bool = False) -> tuple[StepRecord, ...]:
    only = f"AND status = '{WAITING}' AND answer IS NULL" if unanswered else ""
    rows = db.execute(f"SELECT * FROM steps WHERE run_id = ? {only} ORDER BY number", [run_id])
    return tuple(map(_step, rows))


def last_of(db: sqlite3.Connection, run_id: str, count: int) -> tuple[StepRecord, ...]:
    query = "SELECT * FROM steps WHERE run_id = ? ORDER BY number DESC LIMIT ?"
    return tuple(map(_step, reversed(db.execute(query, [run_id, min(count, 10**9)]).fetchall())))


def _step(row: sqlite3.Row) -> StepRecord:
    return StepRecord(**json.loads(row["facts"]))._replace(status=row["status"])


def cut_off(db: sqlite3.Connection, run_id: str, status: RunStatus) -> None:
    """The steps that were under way when a run's process died end as the run does."""
    statement = "UPDATE steps SET status = ? WHERE run_id = ? AND status IN (?, ?)"
    db.execute(statement, [status, run_id, RunStatus.RUNNING, WAITING])


def give_answer(run_id: str, number: int, answer: Answer) -> bool:
    """Store an answer, and return whether it counts: only the first, while the step waits."""
    with transaction() as db:
        statement = (
            "UPDATE steps SET answer = ? "
            "WHERE run_id = ? AND number = ? AND status = ? AND answer IS NULL"
        )
        return bool(db.execute(statement, [json.dumps(answer), run_id, number, WAITING]).rowcount)


def answers(run_id: str) -> dict[int, Answer]:
    """Return the answers that waiting steps have not taken yet, by the step's number."""
    with transaction(write=False) as db:
        query = "SELECT * FROM steps WHERE run_id = ? AND status = ? AND answer NOT NULL"
        rows = db.execute(query, [run_id, WAITING])
        return {row["number"]: Answer(*json.loads(row["answer"])) for row in rows}
