"""Each workspace's changes, with all that they replaced or removed. Nothing here is ever deleted.

A change is a numbered folder. In it, each part that was done whole is a numbered folder with a
record, and with what its steps replaced.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from skillsight.changes.data_paths import data_path
from skillsight.changes.disk_entries import (
    copy_entry,
    fingerprint_at,
    is_file,
    is_there,
    write_whole,
)
from skillsight.changes.journal import (
    Swap,
    settle,
    sole_writer,
    swaps_from_json,
    take_steps,
    unreadable,
)
from skillsight.changes.plans import Plan, token_of
from skillsight.changes.steps import Move, Write
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError

_VERSION = 1
_RECORD = "record.json"


class StoreEdit(NamedTuple):
    """What a change did in Skillsight's own store, which has transactions and needs no journal."""

    kind: str
    details: Any
    """Whatever taking it back needs, as JSON."""


class StoreUndo(NamedTuple):
    """How a `StoreEdit` would be taken back now."""

    text: str
    """Lines for the preview. Without any, the store is as it was before."""
    carry_out: Callable[[], object]


class Part(NamedTuple):
    folder: Path
    """What swap N replaced is kept here as `N`."""
    swaps: list[Swap]


class Change(NamedTuple):
    number: int
    title: str
    made_at: datetime
    parts: list[Part]
    undoes: int | None
    """For an undo, the number of the change that it took back."""
    store_edit: StoreEdit | None


class Recording:
    """A change that is being made. One undo takes back all its parts."""

    def __init__(self, folder: Path, title: str, undoes: int | None) -> None:
        self._folder, self.title, self._undoes = folder, title, undoes
        self.number, self._parts = int(folder.name), 0
        self.paths: list[Path] = []
        """All that its parts have set out to fill or clear."""
        self.backups: list[Path] = []
        """Where the edits are kept that were made while a part was being swapped in."""

    def apply(self, plan: Plan) -> Path | None:
        """Take all the steps or none. Returns a backup, if something was edited in the moment."""
        if not plan.steps:
            return None
        settle()  # What the last writer may have left.
        self.paths += plan.paths
        if backup := take_steps(plan, self._next_record(), self._record_text):
            self.backups.append(backup)
        return backup

    def adopt(self, move: Move, writes: Iterable[tuple[Write, bytes]]) -> None:
        """Record a move, then writes, that another program has made. Each has its old content."""
        (record := self._next_record()).parent.mkdir(parents=True)
        swaps = [Swap(move.path, record.parent, None, moved_from=move.source)]
        for write, old in writes:
            kept = record.with_name(str(len(swaps)))
            if is_file(write.path):
                copy_entry(write.path, kept)
            kept.write_bytes(write.data)
            written = fingerprint_at(kept)
            kept.write_bytes(old)
            swaps.append(Swap(write.path, record.parent, fingerprint_at(kept), written))
        write_whole(record, self._record_text(swaps))

    def note(self, store_edit: StoreEdit) -> None:
        """Record a part that changes the store, and no file."""
        self._record_without_swaps(store_edit)

    def record_empty_part(self) -> None:
        """Enter the change in the history even if it touches no file, as an undo has to be."""
        self._record_without_swaps(None)

    def _record_without_swaps(self, store_edit: StoreEdit | None) -> None:
        (record := self._next_record()).parent.mkdir(parents=True)
        write_whole(record, self._record_text([], store_edit))

    def _next_record(self) -> Path:
        self._parts += 1
        return self._folder / str(self._parts) / _RECORD

    def _record_text(self, swaps: list[Swap], store_edit: StoreEdit | None = None) -> str:
        record = {
            "version": _VERSION,
            "title": self.title,
            "madeAt": datetime.now(UTC).isoformat(),
            "undoes": self._undoes,
            "swaps": swaps,
            "storeEdit": store_edit,
        }
        return json.dumps(record, default=str)


@contextmanager
def recording(layout: Layout, title: str, undoes: int | None = None) -> Iterator[Recording]:
    """No other Skillsight changes anything meanwhile."""
    history = _history_folder(layout)
    try:
        history.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # It may hold secrets.
    except OSError as error:
        message = f"Nothing is changed, because there is no place to keep it for undo: {error}."
        hint = "Make that folder writable, or name another in `XDG_DATA_HOME`."
        raise SkillsightError(ErrorCode.IO_FAILED, message, hint) from error
    with sole_writer():
        settle()
        yield Recording(history / str(max(_numbers(history), default=0) + 1), title, undoes)


def standing_changes(layout: Layout) -> Iterator[Change]:
    """The workspace's changes that have not been undone, the last first."""
    history, undone = _history_folder(layout), set()
    for number in reversed(_numbers(history)):
        if number not in undone and (change := _read_change(history / str(number))):
            if change.undoes is None:
                yield change
            undone.add(change.undoes)


def _history_folder(layout: Layout) -> Path:
    """All folders of one repository share a history."""
    return data_path("changes", token_of(layout.projects[0]))


def _numbers(folder: Path) -> list[int]:
    names = os.listdir(folder) if is_there(folder) else []
    return sorted(int(name) for name in names if name.isdecimal())


def _read_change(folder: Path) -> Change | None:
    """None if no part of it was finished."""
    paths = (folder / str(number) / _RECORD for number in _numbers(folder))
    parts = [_read_part(path) for path in paths if is_there(path)]
    if not parts:
        return None
    return parts[-1]._replace(parts=[part for change in parts for part in change.parts])


def _read_part(path: Path) -> Change:
    """A change as if this part were all of it."""
    with suppress(ValueError, LookupError, TypeError):
        record = json.loads(path.read_bytes())
        if record["version"] == _VERSION:
            return Change(
                int(path.parent.parent.name),
                record["title"],
                datetime.fromisoformat(record["madeAt"]),
                [Part(path.parent, swaps_from_json(record["swaps"]))],
                record["undoes"],
                record["storeEdit"] and StoreEdit(*record["storeEdit"]),
            )
    raise unreadable(path)
