"""Writing one skill's folders, links and lock entry, as one part of a change."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from skillsight.changes.history import Recording
from skillsight.changes.journal import back_up, new_id
from skillsight.changes.linking import LinkError
from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Remove, Step, Write, WriteFolder, relative_link
from skillsight.market.folders import fingerprint_at
from skillsight.market.planning import SkillPlan
from skillsight.market.receipts import drop_receipt, keep_receipt
from skillsight.market.scope import Scope
from skillsight_model.market.lock import Entry, Lock
from skillsight_protocol.errors import ErrorCode, SkillsightError


class Outcome(NamedTuple):
    copied: list[Path]
    """The places that got a copy, because a link could not be made or would be dropped."""
    backup: Path | None


def write_skill(change: Recording, scope: Scope, plan: SkillPlan) -> Outcome:
    lock = scope.read_lock()
    moved = (spot for spot in plan.spots if fingerprint_at(spot.path) != spot.fingerprint)
    if lock.find(plan.name) != plan.entry or any(moved):
        message = "It has changed since the preview, and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Try again.")
    backup_id = new_id()
    backups = [back_up(spot.path, spot.path, backup_id) for spot in plan.spots if spot.backed_up]
    new = (spot.path for spot in plan.spots if not (spot.is_link or spot.fingerprint))
    copied = [path for path in new if path not in (plan.folder, *plan.copies)]
    while True:
        writes = [*_folder_steps(plan, copied), *_lock_steps(scope, lock, plan, copied)]
        try:
            late_backup = change.apply(plan_change(scope.layout, change.title, writes))
            break
        except LinkError as error:
            copied.append(error.path)
    _renew_receipts(plan, copied)
    return Outcome(copied, backups[0] if backups else late_backup)


def _folder_steps(plan: SkillPlan, copied: list[Path]) -> Iterator[Step]:
    for spot in plan.spots:
        if plan.package is None:
            yield Remove(spot.path)
        elif spot.is_link and spot.path not in copied:
            yield relative_link(spot.path, plan.folder)
        else:
            yield WriteFolder(spot.path, plan.package.files)


def _lock_steps(scope: Scope, lock: Lock, plan: SkillPlan, copied: list[Path]) -> Iterator[Step]:
    """A lock whose entry stays is left as it is, to the byte."""
    if (entry := _new_entry(scope, lock, plan, copied)) != plan.entry:
        text = lock.text_with(plan.entry, entry)
        yield Write(scope.lock_path, text.encode(errors="backslashreplace"))


def _new_entry(scope: Scope, lock: Lock, plan: SkillPlan, copied: list[Path]) -> Entry | None:
    copies = [scope.label(copy) for copy in (*plan.copies, *copied)]
    if plan.package is None:
        return None
    if plan.keeps_entry and plan.entry:
        return plan.entry.with_copies(copies) if copied else plan.entry
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return lock.entry_for(plan.package, copies, now)


def _renew_receipts(plan: SkillPlan, copied: list[Path]) -> None:
    with suppress(OSError):  # A folder without its receipt errs on the side of an edit.
        for spot in plan.spots:
            if not plan.package:
                drop_receipt(spot.path)
            elif not spot.is_link or spot.path in copied:
                keep_receipt(spot.path)
