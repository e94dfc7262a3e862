"""Carrying out a step, so that a failure or a kill at any point leaves the old state or the new.

1. The journal names a stage beside each path that will change, and one beside the lock.
2. All that is new is written to the stages. The journal then says `swapping`.
3. At each path, the old is renamed into the stage and the new out of it.
4. The new lock is renamed out of its stage. This is the moment at which the step has happened.
5. `_settle` undoes 3 unless 4 was reached, and removes the stages and the journal.

After a kill, the next process runs 5. The journal lies in the user's data folder, because one in
the project could come with a clone, and tell us to move any file.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from skillsight import progress
from skillsight.market import journal_path, state_path
from skillsight.market.folders import fingerprint_at, is_there, write_folder
from skillsight.market.planning import Spot, Step
from skillsight.market.receipts import drop_receipt, keep_receipt
from skillsight.market.scope import Scope
from skillsight.store.database import Lock as WriterLock
from skillsight_model.market.lock import Entry, Lock
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError

_JOURNAL_VERSION = 1


class Outcome(NamedTuple):
    copied: list[Path]
    """Where a link could not be made."""
    backup: Path | None


class _Move(NamedTuple):
    path: Path
    stage: Path
    old: str | None
    new: str | None = None
    """Fingerprints. What differs from them was edited meanwhile, and is not thrown away."""


class _Journal(NamedTuple):
    id: str
    moves: list[_Move]
    """The last is the lock's."""
    swapping: bool = False


@contextmanager
def sole_writer() -> Iterator[None]:
    lock = WriterLock(state_path("writer.lock"))
    waiting = "Waiting for another Skillsight to finish"
    while not lock.acquire(patience=0.2):
        progress.step(waiting)
        waiting = ""
    try:
        yield
    finally:
        lock.release()


def settle_if_abandoned(tell: Callable[[str], None]) -> None:
    lock = WriterLock(state_path("writer.lock"))
    try:
        if lock.acquire(patience=0) and (backup := _settle()):
            tell(f"An install was cut short. What was edited since is kept in {backup}.")
    except (OSError, SkillsightError) as error:
        tell(f"An install was cut short, and cannot be settled yet: {error}")
    finally:
        lock.release()


def publish(scope: Scope, step: Step) -> Outcome:
    """Only inside `sole_writer`."""
    _settle()  # What the last writer may have left.
    lock, lock_path = scope.read_lock(), Path(os.path.realpath(scope.lock_path))
    moved = (each for each in step.spots if fingerprint_at(each.path) != each.found)
    if lock.find(step.name) != step.entry or any(moved):
        message = "It has changed since the preview, and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Try again.")
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid4().hex[:6]}"
    moves = [
        _Move(
            spot.path, _beside_root(spot.path.parent) / f".skillsight-{name}-{number}", spot.found
        )
        for number, spot in enumerate(step.spots)
    ]
    moves.append(_Move(lock_path, lock_path.with_name(f".skillsight-{name}"), None))
    try:
        _record(_Journal(name, moves))
        copied = _fill_stages(step, moves)
        entry = _entry(scope, lock, step, copied)
        _stage_lock(moves[-1], None if entry == step.entry else lock.text_with(step.entry, entry))
        backups = [_back_up(each.path, each.path, name) for each in step.spots if each.backed_up]
        _renew_receipts(step, moves, copied)
        moves = [each._replace(new=fingerprint_at(each.stage / "new")) for each in moves]
        _record(_Journal(name, moves, swapping=True))
        _swap(moves)
    except BaseException:
        _settle()
        raise
    with suppress(OSError):  # The step has happened. The next start clears up after it.
        backups += filter(None, [_settle()])
    return Outcome(copied, next(iter(backups), None))


def _beside_root(root: Path) -> Path:
    """Where agents do not scan, unless a rename from there would cross file systems."""
    return root if os.path.ismount(root) else root.parent


def _fill_stages(step: Step, moves: list[_Move]) -> list[Path]:
    for move in moves:
        move.path.parent.mkdir(parents=True, exist_ok=True)
        move.stage.mkdir()
        (move.stage / ".gitignore").write_bytes(b"*\n")
    copied = []
    for spot, move in zip(step.spots, moves, strict=False):
        if step.package and not (spot.is_link and _linked(spot, move, step.folder)):
            write_folder(move.stage / "new", step.package.files)
            copied += [spot.path] if spot.is_link else []
    return copied


def _linked(spot: Spot, move: _Move, folder: Path) -> bool:
    """The link is relative, so that it holds in every clone of a project."""
    try:
        (move.stage / "new").symlink_to(os.path.relpath(folder, spot.path.parent), True)
    except (OSError, ValueError):
        return False
    return True


def _renew_receipts(step: Step, moves: list[_Move], copied: list[Path]) -> None:
    """If the step is then undone, the old folder has none, which errs on the side of an edit."""
    for spot, move in zip(step.spots, moves, strict=False):
        if not step.package:
            drop_receipt(spot.path)
        elif not spot.is_link or spot.path in copied:
            keep_receipt(spot.path, move.stage / "new")


def _entry(scope: Scope, lock: Lock, step: Step, copied: list[Path]) -> Entry | None:
    copies = [scope.label(each) for each in (*step.copies, *copied)]
    if step.package is None:
        return None
    if step.keeps_entry and step.entry:
        return step.entry.with_copies(copies) if copied else step.entry
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return lock.entry_for(step.package, copies, now)


def _stage_lock(move: _Move, text: str | None) -> None:
    """Without a text, the lock stays as it is, to the byte."""
    data = move.path.read_bytes() if text is None else text.encode(errors="backslashreplace")
    (move.stage / "new").write_bytes(data)
    if move.path.exists():
        shutil.copymode(move.path, move.stage / "new")


def _swap(moves: list[_Move]) -> None:
    for move in moves:
        if move.old:
            move.path.rename(move.stage / "old")
        if move.new:
            (move.stage / "new").replace(move.path)


def _settle() -> Path | None:
    """It can itself be cut short and run again. Returns a backup, if it had to make one."""
    if (journal := _read_journal()) is None:
        return None
    backup = None
    if journal.swapping:
        *moves, lock = journal.moves
        if is_there(lock.stage / "new"):
            for move in moves:
                _undo(move)
        for move in moves:
            for side, expected in (("old", move.old), ("new", move.new)):
                if fingerprint_at(move.stage / side) not in (None, expected):
                    backup = _back_up(move.stage / side, move.path, journal.id)
        _record(journal._replace(swapping=False))
    for move in journal.moves:
        shutil.rmtree(move.stage, ignore_errors=True)
    if not any(is_there(each.stage) for each in journal.moves):
        journal_path().unlink()
    return backup


def _undo(move: _Move) -> None:
    old, new = move.stage / "old", move.stage / "new"
    if move.new and is_there(move.stage) and is_there(move.path) and not is_there(new):
        move.path.rename(new)
    if is_there(old) and not is_there(move.path):
        old.rename(move.path)


def _back_up(source: Path, origin: Path, name: str) -> Path:
    """One backup has a folder for each root, such as `agents/pdf`."""
    backup = state_path("backups") / name
    copy = backup / origin.parent.parent.name.lstrip(".") / origin.name
    while os.path.lexists(copy):
        copy = copy.with_name(f"{copy.name}+")
    copy.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, copy, symlinks=True)
    else:
        shutil.copy2(source, copy, follow_symlinks=False)
    return backup


def _record(journal: _Journal) -> None:
    moves = [each._asdict() for each in journal.moves]
    data = journal._asdict() | {"version": _JOURNAL_VERSION, "moves": moves}
    staged = journal_path().with_suffix(".new")
    staged.write_text(json.dumps(data, default=str), encoding="utf-8")
    staged.replace(journal_path())


def _read_journal() -> _Journal | None:
    if not is_there(path := journal_path()):
        return None
    with suppress(ValueError, LookupError, TypeError):
        data = json.loads(path.read_bytes())
        if data["version"] == _JOURNAL_VERSION:
            moves = [
                _Move(Path(x["path"]), Path(x["stage"]), x["old"], x["new"]) for x in data["moves"]
            ]
            return _Journal(data["id"], moves, data["swapping"])
    message = f"{code(str(path), 400)} is damaged, or from a newer Skillsight."
    raise SkillsightError(ErrorCode.INVALID_FILE, message, "Upgrade Skillsight, or remove it.")
