"""The projects that the user trusts, by real path."""

import os
from collections.abc import Iterable

from skillsight.store.database import transaction


def is_trusted(project: str) -> bool:
    with transaction(write=False) as db:
        return bool(
            db.execute("SELECT 1 FROM trust WHERE project = ?", [os.fsencode(project)]).fetchone()
        )


def trusted_projects() -> frozenset[str]:
    with transaction(write=False) as db:
        return frozenset(os.fsdecode(project) for (project,) in db.execute("SELECT * FROM trust"))


def set_trust(projects: Iterable[str], trusted: bool) -> None:
    statement = (
        "INSERT OR IGNORE INTO trust VALUES (?)"
        if trusted
        else "DELETE FROM trust WHERE project = ?"
    )
    with transaction() as db:
        db.executemany(statement, [[os.fsencode(project)] for project in projects])
