"""Stages: the hidden folders in which what is new waits to be renamed into place."""

import os
import shutil
from pathlib import Path

from skillsight.changes.disk_entries import copy_entry, give_owner, is_file, write_folder
from skillsight.changes.linking import make_link
from skillsight.changes.plans import Plan, PlannedStep
from skillsight.changes.steps import Copy, Link, Write, WriteFolder
from skillsight.path_wording import quoted_path
from skillsight_model.skills.roots import Root, RootKind
from skillsight_protocol.errors import ErrorCode, SkillsightError


def choose_stages(plan: Plan, journal_id: str) -> list[Path]:
    """For each step, a stage on its file system, in a folder that outlasts all the steps."""
    emptied = (folder for planned in plan.steps for folder in planned.emptied_folders)
    touched = {*plan.paths, *emptied}
    return [
        _stage_folder(planned, touched, plan.roots) / f".skillsight-{journal_id}-{number}"
        for number, planned in enumerate(plan.steps)
    ]


def _stage_folder(planned: PlannedStep, touched: set[Path], roots: tuple[Root, ...]) -> Path:
    path = planned.step.path
    folder = next(
        above
        for above in path.parents
        if above.is_dir() and touched.isdisjoint((above, *above.parents))
    )
    # An agent would take a folder or a link that waits inside its root for a skill.
    is_one_file = isinstance(planned.step, Write) or (
        planned.replaced and is_file(planned.replaced)
    )
    is_in_root = folder == path.parent and not is_one_file and _is_root(folder, roots)
    can_leave = os.access(folder.parent, os.W_OK) and not os.path.ismount(folder)
    return folder.parent if is_in_root and can_leave else folder


def _is_root(folder: Path, roots: tuple[Root, ...]) -> bool:
    """The usual name also counts, since a package's own root may not have been discovered yet."""
    known = (os.path.realpath(root.path) for root in roots if root.kind is not RootKind.LOOSE)
    is_repository = (folder / ".git").exists()
    return folder.name == "skills" or (not is_repository and str(folder) in known)


def fill_stage(stage: Path, planned: PlannedStep) -> None:
    """Make the stage, and in it, as `new`, what the step puts at its path."""
    stage.mkdir()
    (stage / ".gitignore").write_bytes(b"*\n")
    new = stage / "new"
    match planned.step:
        case Write(data=data, keeps_time=keeps_time, sets_run_bit=sets_run_bit):
            if planned.replaced:
                _copy_with_owner(planned.replaced, new)
            new.write_bytes(data)
            if keeps_time and planned.replaced:
                shutil.copystat(planned.replaced, new)
            if sets_run_bit:
                mode = new.stat().st_mode
                new.chmod(mode | (mode & 0o444) >> 2)
        case WriteFolder(files=files):
            write_folder(new, files)
        case Copy(source=source):
            copy_entry(source, new)
        case Link(path=path, target=target):
            make_link(new, target, path)


def _copy_with_owner(original: Path, new: Path) -> None:
    """Make a file with the original's mode, owner and access lists."""
    shutil.copy2(original, new)
    if not give_owner(original, new):
        message = f"{quoted_path(original)} would lose its owner, and was left as it is."
        raise SkillsightError(ErrorCode.IO_FAILED, message, "Run this as its owner.")
