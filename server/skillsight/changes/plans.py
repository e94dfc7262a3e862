"""Steps, held against what is on the disk now. Nothing here writes."""

import hashlib
import os
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import evolve, frozen

from skillsight.changes.disk_entries import fingerprint_at, is_file, is_there
from skillsight.changes.steps import Copy, Move, Remove, Step, Write
from skillsight.store.trust import is_trusted
from skillsight.workspace.disk import real_entry
from skillsight_model.machine import is_within
from skillsight_model.skills.roots import Root
from skillsight_model.wording import code
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError


@frozen
class PlannedStep:
    step: Step
    """Its paths have no link above their last part."""
    replaced: Path | None
    """Where the thing that it replaces lies now, before any step has moved it."""
    expected: str | None
    """That thing's fingerprint. The step is not taken if it finds another."""
    new_folders: tuple[Path, ...] = ()
    """The folders above its path that have to be made, the innermost first."""
    emptied_folders: tuple[Path, ...] = ()
    """The folders that go if the step leaves them empty, the innermost first."""


@frozen
class Plan:
    """Steps that are taken in order, all of them or none."""

    title: str
    """What the change does, as an order: "Rename `a` to `b`"."""
    steps: tuple[PlannedStep, ...]
    roots: tuple[Root, ...]
    """The workspace's roots, which its stages have to stay out of."""

    @property
    def token(self) -> str:
        """It differs if any step does, or anything that a step would replace."""
        steps = [planned.step for planned in self.steps]
        copied = [fingerprint_at(step.source) for step in steps if isinstance(step, Copy)]
        return token_of(self.steps, copied)

    @property
    def paths(self) -> list[Path]:
        """Every path that is filled or cleared."""
        steps = [planned.step for planned in self.steps]
        sources = [step.source for step in steps if isinstance(step, Move)]
        return [*(step.path for step in steps), *sources]


def token_of(*content: object) -> str:
    """A short name for exactly this content, whose `repr` has to show all of it."""
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]


def plan_change(layout: Layout, title: str, steps: Iterable[Step]) -> Plan:
    """A step's path is as the earlier steps leave it: a file may be written, and its folder moved.

    Apart from moves, no step may reach into what another one writes, links or removes. Steps that
    would change nothing are left out. It refuses a read-only file, a move onto something, and a
    path that a link leads out of an untrusted project.
    """
    planned: list[PlannedStep] = []
    moves_and_removals: list[Step] = []
    for step in (_with_real_paths(layout, step) for step in steps):
        replaced = locate_now(step.path, moves_and_removals)
        if _changes_nothing(step, replaced):
            continue
        _require_possible(layout, step, replaced, moves_and_removals)
        expected = fingerprint_at(replaced) if replaced else None
        _require_unedited(layout, step, replaced)  # A later edit fails the fingerprint.
        missing = [
            above for above in step.path.parents if not locate_now(above, moves_and_removals)
        ]
        planned.append(PlannedStep(step, replaced, expected, tuple(missing)))
        if isinstance(step, Move | Remove):
            moves_and_removals.append(step)
    return Plan(title, tuple(planned), layout.roots)


def locate_now(path: Path, earlier: Sequence[Step]) -> Path | None:
    """Find the current location of what will be at `path` after the `earlier` steps.

    Returns None if nothing will be there.
    """
    lineage = {path, *path.parents}
    for step in reversed(earlier):
        if isinstance(step, Move) and step.path in lineage:
            path = step.source / path.relative_to(step.path)
            lineage = {path, *path.parents}
        elif (isinstance(step, Move) and step.source in lineage) or (
            isinstance(step, Remove) and step.path in lineage
        ):
            return None
    return path if is_there(path) else None


def may_write(layout: Layout, path: str, real: str) -> bool:
    """A clone could bring a link to any folder, so only trust lets a write follow one out."""
    home = str(layout.machine.home)
    return all(
        is_within(real, top)
        or layout.in_project(real)
        or (is_within(path, home) and is_within(home, top))  # Nobody clones their own home.
        or is_trusted(top)
        for top in layout.guarded
        if is_within(path, top)
    )


def require_writable(layout: Layout, path: str, real: str) -> None:
    if not may_write(layout, path, real):
        message = f"{_shown(layout, path)} leads out of the project through a link."
        raise SkillsightError(ErrorCode.NEEDS_TRUST, message, "Run `skillsight trust`.")


def _with_real_paths(layout: Layout, step: Step) -> Step:
    def resolved(path: Path) -> Path:
        real = os.path.realpath(path) if isinstance(step, Write) else real_entry(str(path))
        require_writable(layout, str(path), real)
        return Path(real)

    if isinstance(step, Move):
        return Move(resolved(step.path), resolved(step.source))
    return evolve(step, path=resolved(step.path))


def _changes_nothing(step: Step, replaced: Path | None) -> bool:
    if replaced is None:
        return isinstance(step, Remove)
    if not isinstance(step, Write) or not is_file(replaced):
        return False
    gains_run_bit = step.sets_run_bit and not replaced.stat().st_mode & stat.S_IXUSR
    return not gains_run_bit and replaced.read_bytes() == step.data


def _require_possible(
    layout: Layout, step: Step, replaced: Path | None, earlier: Sequence[Step]
) -> None:
    if isinstance(step, Move) and not locate_now(step.source, earlier):
        message = f"{_shown(layout, step.source)} is no longer there."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Try again.")
    if replaced is None:
        return
    if isinstance(step, Move) or (isinstance(step, Write) and not is_file(replaced)):
        message = f"{_shown(layout, replaced)} is in the way."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Rename or remove it first.")
    if isinstance(step, Write) and _is_protected(replaced):
        message = f"{_shown(layout, replaced)} is read-only, and was left as it is."
        raise SkillsightError(ErrorCode.IO_FAILED, message, "Make it writable first.")


def _is_protected(file: Path) -> bool:
    """A rename would replace a read-only file without complaint, and root may write any.

    Where its folder cannot be written either, the write fails with the system's own reason.
    """
    is_denied = not os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)
    return is_denied or not file.stat().st_mode & stat.S_IWUSR


def _require_unedited(layout: Layout, step: Step, replaced: Path | None) -> None:
    if not isinstance(step, Write) or step.based_on is None:
        return
    if replaced is None or replaced.read_bytes() != step.based_on:
        message = f"{_shown(layout, step.path)} has changed meanwhile, and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Try again.")


def _shown(layout: Layout, path: Path | str) -> str:
    return code(layout.show(str(path)), 200)
