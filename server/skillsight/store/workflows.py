"""Each workspace's catalog of workflows: revisions, whose text never changes, and services."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from skillsight.store.database import transaction
from skillsight_model.workflows.revisions import Binding, Catalog, Revision, Source


def catalog(workspace: str) -> Catalog:
    with transaction(write=False) as db:
        return _read(db, os.fsencode(workspace))


def _read(db: sqlite3.Connection, key: bytes) -> Catalog:
    history: dict[str, tuple[Revision, ...]] = {}
    for row in db.execute("SELECT * FROM revisions WHERE workspace = ? ORDER BY turn", [key]):
        history[row["id"]] = (*history.get(row["id"], ()), _revision(row))
    rows = db.execute("SELECT * FROM services WHERE workspace = ? ORDER BY name", [key])
    return Catalog(history, {row["name"]: _binding(row) for row in rows})


def _revision(row: sqlite3.Row) -> Revision:
    return Revision(
        row["id"],
        row["revision"],
        row["text"],
        tuple(json.loads(row["calls"])),
        Source(**json.loads(row["source"])),
        datetime.fromisoformat(row["mounted"]),
        row["turn"],
    )


def _binding(row: sqlite3.Row) -> Binding:
    return Binding(
        row["name"],
        row["id"],
        json.loads(row["revisions"]),
        datetime.fromisoformat(row["bound"]),
        row["slug"],
        datetime.fromisoformat(row["exposed"]) if row["exposed"] else None,
    )


class Editing:
    """A catalog that nobody else can change meanwhile."""

    def __init__(self, db: sqlite3.Connection, key: bytes) -> None:
        self._db, self._key = db, key
        self.catalog = _read(db, key)
        """As it was before any change."""

    def add(self, revision: Revision) -> None:
        turns = (mounted[-1].turn for mounted in self.catalog.history.values())
        values = [
            *(self._key, revision.id, max(turns, default=0) + 1, revision.revision, revision.text),
            *(json.dumps(revision.calls), json.dumps(revision.source._asdict())),
            revision.mounted_at.isoformat(),
        ]
        self._db.execute("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)

    def remove(self, workflow_id: str) -> None:
        statement = "DELETE FROM revisions WHERE workspace = ? AND id = ?"
        self._db.execute(statement, [self._key, workflow_id])

    def remove_newest(self, workflow_id: str) -> None:
        values = [self._key, workflow_id, self.catalog.history[workflow_id][-1].turn]
        self._db.execute(
            "DELETE FROM revisions WHERE workspace = ? AND id = ? AND turn = ?", values
        )

    def bind(self, binding: Binding) -> None:
        values = [
            *(self._key, binding.name, binding.id, json.dumps(binding.revisions)),
            *(binding.bound_at.isoformat(), binding.slug),
            binding.exposed_at and binding.exposed_at.isoformat(),
        ]
        self._db.execute("INSERT OR REPLACE INTO services VALUES (?, ?, ?, ?, ?, ?, ?)", values)

    def unbind(self, name: str) -> None:
        self._db.execute("DELETE FROM services WHERE workspace = ? AND name = ?", [self._key, name])


@contextmanager
def editing(workspace: str) -> Iterator[Editing]:
    with transaction() as db:
        yield Editing(db, os.fsencode(workspace))
