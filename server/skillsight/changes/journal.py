"""Taking a plan's steps, so that a failure or a kill at any point leaves the old state or the new.

1. The journal names a stage near each path that will change.
2. All that is new is written to the stages. The journal then says `swapping`.
3. At each path in turn, the old goes into the stage and the new is renamed out of it.
4. The old is copied to the history, and the record is written there. Now the change has happened.
5. `settle` reverts 3 unless 4 was finished, and removes the stages and the journal.

After a kill, the next process runs 5. It can itself be cut short, and run again.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from skillsight import progress
from skillsight.changes.data_paths import backups_path, journal_path, writer_lock_path
from skillsight.changes.disk_entries import (
    copy_entry,
    fingerprint_at,
    is_file,
    is_there,
    write_whole,
)
from skillsight.changes.plans import Plan, PlannedStep
from skillsight.changes.staging import choose_stages, fill_stage
from skillsight.changes.steps import Move
from skillsight.path_wording import quoted_path
from skillsight.store.database import Lock
from skillsight_protocol.errors import ErrorCode, SkillsightError

_VERSION = 1


class Swap(NamedTuple):
    """One step as the journal and the history know it."""

    path: Path
    stage: Path
    old: str | None
    new: str | None = None
    """Fingerprints. What differs from them was edited meanwhile, and is not thrown away."""
    moved_from: Path | None = None
    new_folders: tuple[Path, ...] = ()


class _Journal(NamedTuple):
    id: str
    record: Path
    """The file in the history whose presence says that the change has happened."""
    swaps: list[Swap]
    swapping: bool = False


@contextmanager
def sole_writer(wait: bool = True) -> Iterator[bool]:
    """Hold the lock that lets one Skillsight process write at a time.

    It yields whether the lock was taken, which is always so with `wait`.
    """
    lock, waiting = Lock(writer_lock_path()), "Waiting for another Skillsight to finish"
    while not (acquired := lock.acquire(patience=0.2 if wait else 0)) and wait:
        progress.step(waiting)
        waiting = ""
    try:
        yield acquired
    finally:
        lock.release()


def take_steps(plan: Plan, record: Path, describe: Callable[[list[Swap]], str]) -> Path | None:
    """Only inside `sole_writer`. Returns a backup, if something was edited in the very moment.

    What step N replaced is kept as `N` beside `record`, which gets the text from `describe`.
    """
    journal_id = new_id()
    swaps = [
        Swap(
            planned.step.path,
            stage,
            planned.expected,
            moved_from=planned.step.source if isinstance(planned.step, Move) else None,
            new_folders=planned.new_folders,
        )
        for planned, stage in zip(plan.steps, choose_stages(plan, journal_id), strict=True)
    ]
    try:
        _write(_Journal(journal_id, record, swaps))
        for planned, swap in zip(plan.steps, swaps, strict=True):
            fill_stage(swap.stage, planned)
        swaps = [swap._replace(new=fingerprint_at(swap.stage / "new")) for swap in swaps]
        _write(_Journal(journal_id, record, swaps, swapping=True))
        for planned, swap in zip(plan.steps, swaps, strict=True):
            _swap(swap, planned)
        record.parent.mkdir(parents=True, exist_ok=True)
        for number, swap in enumerate(swaps):
            if swap.old:
                copy_entry(swap.stage / "old", record.with_name(str(number)))
        write_whole(record, describe(swaps))
    except BaseException:
        settle()
        raise
    with suppress(OSError):  # The change has happened. The next start clears up after it.
        return settle()
    return None


def _swap(swap: Swap, planned: PlannedStep) -> None:
    if fingerprint_at(swap.path) != swap.old:
        message = f"{quoted_path(swap.path)} has changed meanwhile, and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Try again.")
    if not swap.path.parent.exists():
        swap.path.parent.mkdir(parents=True, exist_ok=True)
    old, new = swap.stage / "old", swap.stage / "new"
    if swap.moved_from:
        (swap.stage / "moved").touch()
        swap.moved_from.rename(swap.path)
    elif is_file(swap.path) and is_file(new):  # One rename, so that the file is never missing.
        copy_entry(swap.path, swap.stage / "copy")
        (swap.stage / "copy").rename(old)
    elif swap.old:
        swap.path.rename(old)
    if swap.new:
        new.replace(swap.path)
    _remove_if_empty(planned.emptied_folders)


def settle() -> Path | None:
    """Only inside `sole_writer`. Returns a backup, if it had to make one."""
    if (journal := _read()) is None:
        return None
    backup, has_happened = None, is_there(journal.record)
    if journal.swapping:
        for swap in () if has_happened else reversed(journal.swaps):
            revert(swap)
        for swap in journal.swaps:
            for staged in _only_copies(swap, has_happened):
                backup = back_up(staged, swap.path, journal.id)
        _write(journal._replace(swapping=False))
    if not has_happened:
        shutil.rmtree(journal.record.parent, ignore_errors=True)
    if remove_stages(journal.swaps):
        journal_path().unlink()
    return backup


def revert(swap: Swap) -> None:
    """Put the old back, however far the swap got, and however often this has begun before."""
    old, new, moved = swap.stage / "old", swap.stage / "new", swap.stage / "moved"
    if swap.moved_from and is_there(moved):
        if is_there(swap.path):
            _put_back(swap.path, swap.moved_from)
        moved.unlink()
    if swap.new and is_there(swap.stage) and is_there(swap.path) and not is_there(new):
        swap.path.rename(new)
    if is_there(old):
        _put_back(old, swap.path)
    if is_file(old) and fingerprint_at(old) == fingerprint_at(swap.path):
        old.unlink()  # It was copied, and not yet replaced.
    _remove_if_empty(swap.new_folders)


def _put_back(entry: Path, place: Path) -> None:
    if not is_there(place):
        place.parent.mkdir(parents=True, exist_ok=True)
        entry.rename(place)


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _only_copies(swap: Swap, has_happened: bool) -> Iterator[Path]:
    """What lies in a stage and nowhere else: an edit, or the old thing if its place was taken."""
    old, new = swap.stage / "old", swap.stage / "new"
    if is_there(old) and not (has_happened and fingerprint_at(old) == swap.old):
        yield old
    if fingerprint_at(new) not in (None, swap.new):
        yield new


def remove_stages(swaps: list[Swap]) -> bool:
    """Returns whether all of them are gone."""
    for swap in swaps:
        shutil.rmtree(swap.stage, ignore_errors=True)
    return not any(is_there(swap.stage) for swap in swaps)


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid4().hex[:6]}"


def back_up(source: Path, origin: Path, backup_id: str) -> Path:
    """Returns the backup, which has a folder for each root, such as `agents/pdf`."""
    backup = backups_path() / backup_id
    copy = backup / origin.parent.parent.name.lstrip(".") / origin.name
    while os.path.lexists(copy):
        copy = copy.with_name(f"{copy.name}+")
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy_entry(source, copy)
    return backup


def swaps_from_json(rows: Iterable[list[Any]]) -> list[Swap]:
    """The reverse of `json.dumps(swaps, default=str)`."""
    return [_swap_from_json(*row) for row in rows]


def _swap_from_json(
    path: str, stage: str, old: str, new: str, moved_from: str | None, new_folders: list[str]
) -> Swap:
    source = Path(moved_from) if moved_from else None
    return Swap(Path(path), Path(stage), old, new, source, tuple(map(Path, new_folders)))


def _write(journal: _Journal) -> None:
    write_whole(journal_path(), json.dumps({"version": _VERSION, **journal._asdict()}, default=str))


def _read() -> _Journal | None:
    if not is_there(path := journal_path()):
        return None
    with suppress(ValueError, LookupError, TypeError):
        data = json.loads(path.read_bytes())
        if data["version"] == _VERSION:
            swaps = swaps_from_json(data["swaps"])
            return _Journal(data["id"], Path(data["record"]), swaps, data["swapping"])
    raise unreadable(path)


def unreadable(path: Path) -> SkillsightError:
    message = f"{quoted_path(path)} is damaged, or from a newer Skillsight."
    return SkillsightError(ErrorCode.INVALID_FILE, message, "Upgrade Skillsight, or remove it.")
