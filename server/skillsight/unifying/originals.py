"""Of a skill's folders: which are equal, which are mere copies, and which is best kept."""

import os
import stat
from pathlib import Path

from skillsight.changes.disk_entries import is_file, walk
from skillsight.unifying.copy_records import CopyRecords, content_hash, entries_of
from skillsight.unifying.scope import Scope, folder_of
from skillsight.workspace.links import is_link
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.versions import versions


class Originals:
    def __init__(self, scope: Scope, records: CopyRecords) -> None:
        self._scope, self._records = scope, records

    def versions(self, copies: list[Skill]) -> list[list[Skill]]:
        """Groups of equal folders. A recorded copy that nobody has edited is no version."""
        originals = [copy for copy in copies if not self._is_mere_copy(copy)]
        return versions(originals or copies, self.are_in_step)

    def are_in_step(self, one: Skill, other: Skill) -> bool:
        """A recorded copy may have other line ends, and its links may lead elsewhere."""
        if are_equal(one, other):
            return True
        ours, theirs = folder_of(one), folder_of(other)
        return bool(
            (self.recorded_at(one) or self.recorded_at(other))
            and content_hash(ours) == content_hash(theirs)
            and _executables(ours) == _executables(theirs)
        )

    def keeping_order(self, skill: Skill) -> tuple[object, ...]:
        """Smaller is better: what teammates have, then what cannot be replaced, then the shared."""
        folder, real = folder_of(skill), self._scope.real_locations(skill)
        return (
            not self._scope.holds(folder) or self._scope.is_ignored(folder),
            bool(real) and not holds_repository(folder),
            self.recorded_at(skill) is not None,
            not any(at.root.owner is None for at in real),
            skill.location.root.rank,
        )

    def recorded_at(self, skill: Skill) -> tuple[Path, str] | None:
        """The root and the folder under which it is recorded as a copy."""
        for location in self._scope.real_locations(skill):
            root = self._scope.real_roots[location.root.path]
            if location.folder in self._records.of(root):
                return root, location.folder
        return None

    def _is_mere_copy(self, skill: Skill) -> bool:
        if not (recorded := self.recorded_at(skill)):
            return False
        root, folder = recorded
        return self._records.of(root)[folder] == content_hash(folder_of(skill))


def are_equal(one: Skill, other: Skill) -> bool:
    """As `Skill.same_folder`, but read from the disk and without a limit: one of them is to go."""
    return one.document.same_text(other.document) and _bundle(one) == _bundle(other)


def holds_repository(folder: Path) -> bool:
    return any(path.name == ".git" for path in walk(folder))


def links_into(folder: Path, other: Path) -> bool:
    """Whether a link in the folder leads into the other one."""
    targets = (Path(os.path.realpath(path)) for path in walk(folder) if is_link(path))
    return any(target.is_relative_to(other) for target in targets)


def _bundle(skill: Skill) -> tuple[dict[str, object], set[str]]:
    folder = folder_of(skill)
    held: dict[str, object] = {
        name: path.read_bytes()
        if is_file(path)
        else os.path.realpath(path).removeprefix(f"{folder}{os.sep}")
        for name, path in entries_of(folder)
        if name != SKILL_FILE
    }
    return held, _executables(folder) - {SKILL_FILE}


def _executables(folder: Path) -> set[str]:
    files = ((name, path) for name, path in entries_of(folder) if is_file(path))
    return {name for name, path in files if path.stat().st_mode & stat.S_IXUSR}
