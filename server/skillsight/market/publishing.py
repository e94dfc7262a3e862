"""Writing one skill's folders, links and lock entry, as one part of a change."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from skillsight.changes import steps
from skillsight.changes.history import Recording
from skillsight.changes.journal import back_up, new_id
from skillsight.changes.plans import plan_change
from skillsight.changes.staging import LinkError
from skillsight.market.folders import fingerprint_at
from skillsight.market.planning import Step
from skillsight.market.receipts import drop_receipt, keep_receipt
from skillsight.market.scope import Scope
from skillsight_model.market.lock import Entry, Lock
from skillsight_protocol.errors import ErrorCode, SkillsightError


class Outcome(NamedTuple):
    copied: list[Path]
    """Where a link could not be made."""
    backup: Path | None


def publish(change: Recording, scope: Scope, step: Step) -> Outcome:
    lock = scope.read_lock()
    moved = (spot for spot in step.spots if fingerprint_at(spot.path) != spot.found)
    if lock.find(step.name) != step.entry or any(moved):
        message = "It has changed since the preview, and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Try again.")
    backup_id = new_id()
    backups = [back_up(spot.path, spot.path, backup_id) for spot in step.spots if spot.backed_up]
    copied: list[Path] = []
    while True:
        writes = [*_folder_steps(step, copied), *_lock_steps(scope, lock, step, copied)]
        try:
            late_backup = change.apply(plan_change(scope.layout, change.title, writes))
            break
        except LinkError as error:
            copied.append(error.path)
    _renew_receipts(step, copied)
    return Outcome(copied, backups[0] if backups else late_backup)


def _folder_steps(step: Step, copied: list[Path]) -> Iterator[steps.Step]:
    for spot in step.spots:
        if step.package is None:
            yield steps.Remove(spot.path)
        elif spot.is_link and spot.path not in copied:
            yield steps.relative_link(spot.path, step.folder)
        else:
            yield steps.WriteFolder(spot.path, step.package.files)


def _lock_steps(scope: Scope, lock: Lock, step: Step, copied: list[Path]) -> Iterator[steps.Step]:
    """A lock whose entry stays is left as it is, to the byte."""
    if (entry := _new_entry(scope, lock, step, copied)) != step.entry:
        text = lock.text_with(step.entry, entry)
        yield steps.Write(scope.lock_path, text.encode(errors="backslashreplace"))


def _new_entry(scope: Scope, lock: Lock, step: Step, copied: list[Path]) -> Entry | None:
    copies = [scope.label(copy) for copy in (*step.copies, *copied)]
    if step.package is None:
        return None
    if step.keeps_entry and step.entry:
        return step.entry.with_copies(copies) if copied else step.entry
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return lock.entry_for(step.package, copies, now)


def _renew_receipts(step: Step, copied: list[Path]) -> None:
    with suppress(OSError):  # A folder without its receipt errs on the side of an edit.
        for spot in step.spots:
            if not step.package:
                drop_receipt(spot.path)
            elif not spot.is_link or spot.path in copied:
                keep_receipt(spot.path)
