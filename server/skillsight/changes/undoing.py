"""The plan that takes a change back."""

import os
from pathlib import Path

from skillsight.changes.disk_entries import fingerprint_at, is_there
from skillsight.changes.history import Change
from skillsight.changes.journal import Swap
from skillsight.changes.plans import Plan, PlannedStep, locate_now
from skillsight.changes.steps import Copy, Move, Remove, Step
from skillsight.path_wording import quoted_path
from skillsight_model.wording import code, first_few
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError

_NAMED_PATHS = 5


def plan_undo(layout: Layout, change: Change) -> Plan:
    """It refuses if anything that it would overwrite is no longer as the change left it."""
    planned: list[PlannedStep] = []
    moves_and_removals: list[Step] = []
    restored: dict[Path, str | None] = {}
    edited: list[Path] = []
    for part in reversed(change.parts):
        for number, swap in reversed(list(enumerate(part.swaps))):
            step = _reverse_of(swap, part.folder / str(number))
            replaced = locate_now(step.path, moves_and_removals)
            present = restored.get(step.path, fingerprint_at(replaced) if replaced else None)
            if not _is_as_left(swap, step, present, moves_and_removals):
                edited.append(replaced or swap.path)
            elif swap.moved_from or present != swap.old:  # Or the user has taken it back already.
                planned.append(PlannedStep(step, replaced, present, (), swap.new_folders))
                restored |= {} if swap.moved_from else {step.path: swap.old}
                moves_and_removals += [step] if isinstance(step, Move | Remove) else []
    if edited:
        raise changed_since(change, [layout.show(str(path)) for path in edited])
    return Plan(f"Undo: {change.title}", tuple(planned), layout.roots)


def _reverse_of(swap: Swap, kept: Path) -> Step:
    if swap.moved_from:
        return Move(swap.moved_from, source=swap.path)
    if swap.old and not is_there(kept):
        message = f"{quoted_path(kept)} is gone, so what the change replaced cannot come back."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, "Take it back by hand.")
    return Copy(swap.path, source=kept) if swap.old else Remove(swap.path)


def _is_as_left(swap: Swap, reverse: Step, present: str | None, earlier: list[Step]) -> bool:
    """A moved folder may have been edited: moving it back loses nothing."""
    above = locate_now(reverse.path.parent, earlier)
    if above and os.path.realpath(above) != str(above):  # A folder has since become a link.
        return False
    if swap.moved_from:
        return present is None and locate_now(swap.path, earlier) is not None
    return present in (swap.new, swap.old)


def changed_since(change: Change, edited: list[str]) -> SkillsightError:
    """The refusal to undo a change, naming what is no longer as it left it."""
    names = list(dict.fromkeys(code(name, 200) for name in edited))
    return SkillsightError(
        ErrorCode.CONFLICT,
        f"The last change ({change.title}) is not undone, because "
        f"{first_few(names, _NAMED_PATHS)} {'has' if len(names) == 1 else 'have'} "
        "changed since.",
        "Take back those edits first, or make the change by hand.",
    )
