"""Which skills a lock file owns. An update replaces them, so nothing else should edit them."""

import os
from pathlib import Path

from skillsight.workspace.disk import read_guarded
from skillsight_model.hosts import specification
from skillsight_model.market.lock import Entry, Lock, read_lock
from skillsight_model.market.refusal import RefusedError
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level, RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError

_PROJECT_LOCK, _GLOBAL_LOCK = LOCK_NAMES = "skills-lock.json", ".skill-lock.json"
_SHARED = specification.ECOSYSTEM.folder


def lock_path(layout: Layout, base: Path, is_global: bool) -> Path:
    if not is_global:
        return base / _PROJECT_LOCK
    state = layout.machine.variable_path("XDG_STATE_HOME")
    return (Path(state, "skills") if state else base / _SHARED) / _GLOBAL_LOCK


class Locks:
    """Reads each lock once. One that cannot be read is an error, since it may own any skill."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._locks: dict[Path, Lock | None] = {}

    def owner(self, skill: Skill) -> Path | None:
        """The lock that lists this copy of a skill, if one does."""
        for location in skill.locations:
            root = location.root
            if root.kind is not RootKind.SKILLS or root.level is Level.BUILTIN:
                continue
            is_global = root.level is not Level.PROJECT
            base = Path(self._layout.machine.home) if is_global else Path(root.path).parent.parent
            path = lock_path(self._layout, base, is_global)
            lock = self._read(path, base, is_global)
            entry = lock.find(location.folder_name) if lock else None
            if entry and self._is_installed_copy(entry, base, Path(location.path).parent):
                return path
        return None

    def _is_installed_copy(self, entry: Entry, base: Path, folder: Path) -> bool:
        """A namesake in an agent's root may be the user's own, or the source of the install."""
        shared = base / _SHARED / "skills" / folder.name
        source = self._layout.machine.resolve(entry.text("source") or "", base)
        if folder == shared or any(folder == base / copy for copy in entry.copies):
            return True
        # `skills` records no copies, so any namesake that is not the source may be one.
        is_source = entry.text("sourceType") == "local" and folder.is_relative_to(source)
        return not (entry.own or is_source)

    def _read(self, path: Path, base: Path, is_global: bool) -> Lock | None:
        if path not in self._locks:
            self._locks[path] = self._parse(path, base, is_global) if os.path.exists(path) else None
        return self._locks[path]

    def _parse(self, path: Path, base: Path, is_global: bool) -> Lock:
        document = read_guarded(str(path), self._layout.guarded)
        try:
            if not isinstance(document, Document):
                raise RefusedError("It cannot be read.")
            return read_lock(document.text.encode(), self._layout.machine, base, is_global)
        except RefusedError as error:
            shown = code(self._layout.show(str(path)), 200)
            message = f"{shown} does not tell which skills are installed. {error}"
            raise SkillsightError(ErrorCode.INVALID_FILE, message, "Mend it first.") from error
