"""Walking one entry of a root. That entry, a branch, is the unit that a change walks again."""

import os
from typing import NamedTuple

from skillsight.workspace.disk import read_document, real_entry
from skillsight.workspace.ignore import Ignores
from skillsight_model.faults import files as faults
from skillsight_model.hosts import PROJECT_ROOTS
from skillsight_model.machine import is_within
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Location, Root, RootKind

_LINK_TEXT_BYTES = 1024


class Found(NamedTuple):
    location: Location
    bundled: frozenset[str] = frozenset()
    fault: Fault | None = None
    """Set if something stands where a skill should be, and is none."""


class Branch(NamedTuple):
    found: list[Found]
    targets: tuple[str, ...]
    """Where its links lead. A change there is a change to the branch."""
    starts: tuple[str, ...]
    """Folders in it that have roots of their own."""
    entries: int


class _Folder(NamedTuple):
    path: str
    real: str
    parts: tuple[str, ...]
    ignores: Ignores | None = None
    """Set in a loose root only."""
    bundles: tuple[tuple[int, set[str]], ...] = ()
    """For each skill around it: the depth of that skill's folder, and its files so far."""
    is_link: bool = False

    def real_path(self, entry: os.DirEntry[str]) -> str:
        return entry.path if self.path == self.real else os.path.join(self.real, entry.name)


def list_folder(path: str) -> dict[str, os.DirEntry[str]]:
    with os.scandir(path) as entries:
        return {entry.name: entry for entry in entries}


def walk_branch(
    root: Root, real_root: str, entry: os.DirEntry[str], budget: int, ignores: Ignores | None = None
) -> Branch:
    """Stops once it has visited more than `budget` entries."""
    walk = _Walk(root)
    walk.visit(_Folder(root.path, real_root, (), ignores=ignores), entry)
    while walk.pending and walk.entries <= budget:
        walk.enter(walk.pending.pop())
    found = [Found(at, frozenset(files or ()), fault) for at, files, fault in walk.found]
    return Branch(found, tuple(walk.targets), tuple(walk.starts), walk.entries)


def broken_root(root: Root) -> Branch | None:
    """What stands in place of a root's folder: a lone command, or a link gone wrong."""
    real, name = real_entry(root.path), os.path.basename(root.path)
    if root.kind is RootKind.COMMANDS and (
        root.command or (name.endswith(".md") and os.path.isfile(root.path))
    ):
        called = root.command.name if root.command else name.removesuffix(".md")
        location = Location(root, root.path, os.path.realpath(real), ".", called, name)
        return Branch([Found(location)], (), (), 1)
    fault = _stand_in(root.path)
    location = Location(root, root.path, real, ".", name)
    return Branch([Found(location, fault=fault)], (), (), 1) if fault else None


def _stand_in(path: str) -> Fault | None:
    if os.path.islink(path) and not os.path.exists(path):
        return faults.dangling_link(os.readlink(path))
    if os.path.isfile(path) and os.path.getsize(path) < _LINK_TEXT_BYTES:
        document = read_document(path)
        text = document.text if isinstance(document, Document) else ""
        if text.isprintable() and text.startswith(("../", "./")):
            return faults.link_as_text(text)
    return None


class _Walk:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._loose = root.kind is RootKind.LOOSE
        self.pending: list[_Folder] = []
        self.found: list[tuple[Location, set[str] | None, Fault | None]] = []
        self.targets: set[str] = set()
        self.starts: set[str] = set()
        self.entries = 1

    def enter(self, folder: _Folder) -> None:
        try:
            entries = list_folder(folder.path)
        except OSError as error:
            if not (folder.bundles or self._loose or isinstance(error, FileNotFoundError)):
                fault = faults.unreadable_file((error.strerror or str(error)).lower())
                self._add(folder, folder.path, folder.real, fault=fault)
            return
        self.entries += len(entries)
        if folder.ignores:
            if ".git" in entries and len(folder.parts) > folder.ignores.named_depth:
                return  # Another repository, or a worktree of this one.
            folder = folder._replace(ignores=folder.ignores.entering(folder.path, entries))
        if skill_file := self._skill_file(folder, entries):
            files: set[str] = set()
            self._add_file(folder, entries.pop(skill_file), files)
            folder = folder._replace(bundles=(*folder.bundles, (len(folder.parts), files)))
        for name in sorted(entries, reverse=True):
            self.visit(folder, entries[name])

    def _skill_file(self, folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> str | None:
        if SKILL_FILE in entries:
            skipped = folder.ignores and folder.ignores.skips(entries[SKILL_FILE].path, False)
            return None if skipped else SKILL_FILE
        if folder.bundles:
            return None
        for name in sorted(entries):
            lower_case = name.lower() == SKILL_FILE.lower()
            if self._loose:
                if lower_case and _has_fields(entries[name].path):
                    return name
            elif lower_case or (self._is_slip(folder, name) and _has_fields(entries[name].path)):
                return name
        return None

    def _is_slip(self, folder: _Folder, name: str) -> bool:
        """Whether someone may have meant this name for a skill's file."""
        likely = name.upper().startswith("SKILL") or name == f"{folder.parts[-1]}.md"
        return likely and self._root.kind is RootKind.SKILLS

    def visit(self, folder: _Folder, entry: os.DirEntry[str]) -> None:
        linked = entry.is_symlink()
        # `DirEntry.is_dir` raises for a link to itself.
        is_folder = os.path.isdir(entry.path) if linked else entry.is_dir()
        if entry.name == ".git" or (folder.ignores and folder.ignores.skips(entry.path, is_folder)):
            return
        if is_folder:
            self._descend(folder, entry, linked)
        elif folder.bundles:
            for depth, files in folder.bundles:
                files.add("/".join((*folder.parts[depth:], entry.name)))
            # A SKILL.md hides the commands beside it, but not those in folders below.
            if self._root.kind is RootKind.COMMANDS and folder.bundles[-1][0] < len(folder.parts):
                self._stray(folder, entry)
        else:
            self._stray(folder, entry)

    def _descend(self, folder: _Folder, entry: os.DirEntry[str], linked: bool) -> None:
        real = folder.real_path(entry)
        if self._loose and f"{os.path.basename(folder.path)}/{entry.name}" in PROJECT_ROOTS:
            self.starts.add(os.path.dirname(folder.path))
            return
        if linked:
            real = os.path.realpath(real)
            loops = is_within(folder.real, real) or is_within(folder.path, real)
            if self._loose or loops or real in self.targets:
                return
            self.targets.add(real)
        parts = (*folder.parts, entry.name)
        self.pending.append(
            _Folder(entry.path, real, parts, folder.ignores, folder.bundles, linked)
        )

    def _stray(self, folder: _Folder, entry: os.DirEntry[str]) -> None:
        """A file outside any skill: a command, a skill in the wrong shape, or a link gone wrong."""
        stem, suffix = os.path.splitext(entry.name)
        own = folder._replace(parts=(*folder.parts, stem))
        if entry.name == SKILL_FILE:
            self._add_file(folder, entry)
        elif self._loose:
            return
        elif self._root.kind is RootKind.COMMANDS:
            if suffix == ".md":
                self._add_file(own, entry)
        elif suffix == ".md":
            if not folder.parts and stem.upper() != "README" and _has_fields(entry.path):
                self._add_file(own, entry)
        elif fault := _stand_in(entry.path):
            if entry.is_symlink():
                self.targets.add(os.path.realpath(entry.path))
            own = folder._replace(parts=(*folder.parts, entry.name))
            self._add(own, entry.path, folder.real_path(entry), fault=fault)

    def _add_file(
        self, folder: _Folder, entry: os.DirEntry[str], files: set[str] | None = None
    ) -> None:
        real, fault = folder.real_path(entry), None
        if linked := entry.is_symlink():
            target = os.path.realpath(real)
            self.targets.add(target)
            if os.path.exists(target):
                real = target
            else:
                fault = faults.dangling_link(os.readlink(entry.path))
        self._add(folder, entry.path, real, entry.name, linked and not fault, files, fault)

    def _add(
        self,
        folder: _Folder,
        path: str,
        real: str,
        file_name: str = SKILL_FILE,
        linked: bool = False,
        files: set[str] | None = None,
        fault: Fault | None = None,
    ) -> None:
        location = Location(
            self._root,
            path,
            real,
            folder="/".join(folder.parts) or ".",
            folder_name=folder.parts[-1] if folder.parts else os.path.basename(folder.path),
            file_name=file_name,
            linked_file=linked,
            linked_folder=folder.is_link,
            via_link=path != real,
            nested=bool(folder.bundles),
        )
        self.found.append((location, files, fault))


def _has_fields(path: str) -> bool:
    document = read_document(path)
    return isinstance(document, Document) and "description" in document.front.fields
