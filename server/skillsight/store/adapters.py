"""Imported adapters. Each change stores the whole set anew, so that undoing it is one deletion."""

import json
import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple

from skillsight.store.database import transaction
from skillsight_model.adapters.adapter import Adapter, Argument

KEPT_CHANGES = 20


class Imported(NamedTuple):
    adapter: Adapter
    source: str
    file: str
    hash: str
    commit: str | None = None
    project: str | None = None
    """The project that it came from, if it came from one."""
    allow_list: tuple[str, ...] = ()
    """The patterns of all that the user wants from its source. Release 0.1 stored none."""
    ref: str | None = None
    """The branch, tag or commit that the user named."""


AdapterSet = dict[str, Imported]


def to_stored(imported: Imported) -> dict[str, Any]:
    arguments = [argument._asdict() for argument in imported.adapter.arguments]
    return imported._asdict() | {"adapter": imported.adapter._asdict() | {"arguments": arguments}}


def from_stored(data: dict[str, Any]) -> Imported:
    def fields(stored: dict[str, Any]) -> dict[str, Any]:
        return {
            key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()
        }

    arguments = tuple(Argument(**fields(argument)) for argument in data["adapter"]["arguments"])
    adapter = Adapter(**fields(data["adapter"]))._replace(arguments=arguments)
    return Imported(**fields(data))._replace(adapter=adapter)


def _current(db: sqlite3.Connection) -> AdapterSet:
    row = db.execute("SELECT adapters FROM adapter_sets ORDER BY id DESC LIMIT 1").fetchone()
    return {
        imported.adapter.id: imported
        for imported in map(from_stored, json.loads(row[0] if row else "[]"))
    }


def current() -> AdapterSet:
    with transaction(write=False) as db:
        return _current(db)


def change(make: Callable[[AdapterSet], AdapterSet]) -> tuple[AdapterSet, AdapterSet]:
    """Store the set that `make` gives for the present one. Returns both."""
    with transaction() as db:
        before = _current(db)
        if (after := make(before)) != before:
            stored = json.dumps([to_stored(imported) for imported in after.values()])
            added = db.execute("INSERT INTO adapter_sets (adapters) VALUES (?)", [stored]).lastrowid
            db.execute("DELETE FROM adapter_sets WHERE id < ? - ?", [added, KEPT_CHANGES])
        return before, after


def roll_back() -> tuple[AdapterSet, AdapterSet] | None:
    """Go back to the earlier set, if there is one. Returns the set before and after."""
    with transaction() as db:
        oldest, newest = db.execute("SELECT min(id), max(id) FROM adapter_sets").fetchone()
        if newest is None or 1 < oldest == newest:
            return None
        before = _current(db)
        db.execute("DELETE FROM adapter_sets WHERE id = ?", [newest])
        return before, _current(db)
