"""What agents picked for the requests of trigger tests."""

import json
import os
from typing import NamedTuple

from skillsight.store.database import transaction
from skillsight.store.records import now
from skillsight_model.triggers.scores import Answers

_KEPT_CONDITIONS = 20


class Stored(NamedTuple):
    answers: Answers
    reported: float | None
    """When they were last part of a result. None if only for a wording that was tried."""


def stored_answers(workspace: str, host: str) -> dict[str, list[Stored]]:
    """By request, the latest result first."""
    statement = (
        "SELECT * FROM trigger_answers WHERE workspace = ? AND host = ? ORDER BY reported DESC"
    )
    found: dict[str, list[Stored]] = {}
    with transaction(write=False) as db:
        for row in db.execute(statement, [os.fsencode(workspace), host]):
            picked = tuple(json.loads(row["picked"]))
            answers = Answers(picked, row["wanted"], row["error"], row["conditions"], row["asked"])
            found.setdefault(row["query"], []).append(Stored(answers, row["reported"]))
    return found


def last_tested_host(workspace: str) -> str | None:
    statement = """SELECT host FROM trigger_answers WHERE workspace = ? AND reported
        ORDER BY reported DESC LIMIT 1"""
    with transaction(write=False) as db:
        return next((row["host"] for row in db.execute(statement, [os.fsencode(workspace)])), None)


def keep_answers(workspace: str, host: str, answered: list[tuple[str, Answers, bool]]) -> None:
    """Each request comes with whether its answers count as a result."""
    with transaction() as db:
        for query, answers, is_result in answered:
            request = os.fsencode(workspace), host, query
            db.execute(
                """INSERT INTO trigger_answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET picked = excluded.picked, wanted = excluded.wanted,
                    error = excluded.error, asked = excluded.asked,
                    reported = coalesce(excluded.reported, reported)""",
                [
                    *(*request, answers.conditions, json.dumps(answers.picked), answers.wanted),
                    *(answers.error, answers.asked, now().timestamp() if is_result else None),
                ],
            )
            db.execute(
                """DELETE FROM trigger_answers WHERE rowid IN (
                    SELECT rowid FROM trigger_answers WHERE workspace = ? AND host = ? AND query = ?
                    ORDER BY coalesce(reported, asked) DESC LIMIT -1 OFFSET ?)""",
                [*request, _KEPT_CONDITIONS],
            )
