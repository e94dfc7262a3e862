"""Walking one entry of a root. That entry, a branch, is the unit that a change walks again."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from skillsight.path_wording import slashed
from skillsight.workspace.disk import (
    Entries,
    escapes,
    list_folder,
    read_document,
    read_guarded,
    real_entry,
)
from skillsight.workspace.ignore import DEPENDENCY_FOLDERS, IGNORE_FILE, Ignores
from skillsight.workspace.links import is_link_entry, link_text
from skillsight.workspace.paths import Changes, links_on_the_way
from skillsight_model.faults import files as faults
from skillsight_model.hosts import COMPANION_NAMES, PROJECT_ROOTS
from skillsight_model.machine import is_within
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE, Location, Root, RootKind
from skillsight_model.skills.samples import is_template_name

ROOT_ENDINGS = tuple(os.path.normpath(f"/{root}") for root in PROJECT_ROOTS)
"""How the path of an agent's root in a project ends."""
_LINK_TEXT_BYTES = 1024
_LARGE_LINK_ENTRIES = 2000


class Sighting(NamedTuple):
    """One place at which a walk came upon a skill. Links may give a skill several."""

    location: Location
    bundled: frozenset[str] = frozenset()
    fault: Fault | None = None
    """Set if something stands where a skill should be, and is none."""
    large_links: tuple[tuple[str, int], ...] = ()


class Branch(NamedTuple):
    sightings: list[Sighting]
    folders: tuple[str, ...] = ()
    """The real folders that were listed, but for those inside a skill's dependencies."""
    targets: tuple[str, ...] = ()
    """Real paths outside those on which it rests: its links' targets, and the links between."""
    roots: tuple[str, ...] = ()
    """The agents' roots that lie in it, if it is itself in none."""
    entries: int = 1
    links: tuple[str, ...] = ()
    """The real places of the symbolic links in it."""

    def leads_to(self, changes: Changes) -> bool:
        return any(changes.covers(target) or target in changes.below for target in self.targets)


class Turnover(NamedTuple):
    """The branches that an update has dropped, and those that it has walked."""

    old: list[Branch]
    new: list[Branch]


class _Folder(NamedTuple):
    path: str
    real: str
    parts: tuple[str, ...]
    ignores: Ignores | None = None
    """Set in a loose root only."""
    bundles: tuple[tuple[int, set[str]], ...] = ()
    """For each skill around it: the depth of that skill's folder, and its files so far."""
    is_link: bool = False
    in_dependency: bool = False
    behind: str = ""
    """The link in a skill's folder through which it is reached."""

    def bundle(self, name: str) -> None:
        """Count a file in it among those of each skill around it."""
        for depth, files in self.bundles:
            files.add("/".join((*self.parts[depth:], name)))

    def real_path(self, entry: os.DirEntry[str]) -> str:
        return entry.path if self.path == self.real else os.path.join(self.real, entry.name)


class Walker(NamedTuple):
    """A walk stops once it has visited more than `budget` entries. No vanished file fails it."""

    projects: Sequence[str]
    """The folders whose links need trust."""
    give_way: Callable[[], None]

    def branch(self, root: Root, real_root: str, entry: os.DirEntry[str], budget: int) -> Branch:
        walk = _Walk(root, self)
        walk.visit(_Folder(root.path, real_root, ()), entry)
        return walk.finish(budget)

    def loose_skill(
        self,
        root: Root,
        path: str,
        real: str,
        parts: tuple[str, ...],
        entries: Entries,
        ignores: Ignores,
        budget: int,
    ) -> Branch | None:
        """The skill that a listed folder outside all roots is, if it is one."""
        if not any(self.is_loose_skill_file(entry.path, ignores) for entry in entries.values()):
            return None
        walk = _Walk(root, self)
        folder = _Folder(path, real, parts, ignores)
        if path == real:
            walk.take_in(folder, entries)
        else:  # The entries' paths have to be spelt as the user named the folder.
            walk.pending.append(folder)
        return walk.finish(budget)

    def is_loose_skill_file(self, path: str, ignores: Ignores) -> bool:
        """A `skill.md` outside all roots may be any page, so it needs a description."""
        name = path[-len(SKILL_FILE) - 1 :]
        if name.lower() != os.sep + SKILL_FILE.lower() or ignores.skips_file(path):
            return False
        return os.path.lexists(path) if name.endswith(SKILL_FILE) else self.has_fields(path)

    def lone_file(self, root: Root, real_root: str) -> Branch:
        """The `SKILL.md` that lies directly in a root."""
        walk, path = _Walk(root, self), os.path.join(root.path, SKILL_FILE)
        walk.add_lone_file(_Folder(root.path, real_root, ()), path)
        return walk.finish(0)

    def broken_root(self, root: Root) -> Branch:
        """What stands in place of a root's folder: a lone command, or a link gone wrong."""
        real, name = real_entry(root.path), os.path.basename(root.path)
        if root.kind is RootKind.COMMANDS and (
            root.command or (name.endswith(".md") and os.path.isfile(root.path))
        ):
            called = root.command.name if root.command else name.removesuffix(".md")
            location = Location(root, root.path, os.path.realpath(real), ".", called, name)
            return Branch([Sighting(location)])
        if fault := self.stand_in(root.path):
            return Branch([Sighting(Location(root, root.path, real, ".", name), fault=fault)])
        return Branch([], entries=0)

    def stand_in(self, path: str) -> Fault | None:
        """A link that leads nowhere, or the text file that git writes where it makes no links."""
        try:
            if os.stat(path).st_size >= _LINK_TEXT_BYTES:
                return None
        except OSError:
            return _dangling(path)
        # Its text would be shown, and it may have any name, so even one of the same name is closed.
        if escapes(path, os.path.realpath(path), self.projects):
            return None
        document = read_document(path)
        text = document.text if isinstance(document, Document) else ""
        is_link_text = text.isprintable() and text.startswith(("../", "./"))
        return faults.link_as_text(text) if is_link_text else None

    def has_fields(self, path: str) -> bool:
        document = read_guarded(path, self.projects)
        return isinstance(document, Document) and "description" in document.front.fields


@lru_cache(maxsize=64)
def _shared(names: frozenset[str]) -> frozenset[str]:
    """Most skills bundle nothing, or the same few files as others. One set serves them all."""
    return names


def _dangling(path: str) -> Fault | None:
    try:
        return faults.dangling_link(slashed(link_text(path)))
    except OSError:  # It is no link, or it is gone.
        return None


def _next_hop(path: str) -> str:
    """Where a link points, without following any further one. Any other path stays as it is."""
    try:
        return os.path.normpath(os.path.join(os.path.dirname(path), link_text(path)))
    except OSError:
        return path


class _Walk:
    def __init__(self, root: Root, walker: Walker) -> None:
        self._root, self._walker = root, walker
        self.pending: list[_Folder] = []
        self._sightings: list[tuple[Location, set[str] | None, Fault | None]] = []
        self._listed: list[str] = []
        self._targets: set[str] = set()
        self._followed: set[str] = set()
        self._links: list[str] = []
        self._roots: list[str] = []
        self._entries = 1
        self._behind_links: dict[str, int] = {}

    def finish(self, budget: int) -> Branch:
        while self.pending and self._entries <= budget:
            self._enter(self.pending.pop())
        sightings = [
            Sighting(
                at,
                _shared(frozenset(files or ())),
                fault,
                self._large_links(at) if self._behind_links else (),
            )
            for at, files, fault in self._sightings
        ]
        targets = tuple(sorted(self._targets))
        return Branch(
            sightings,
            tuple(self._listed),
            targets,
            tuple(self._roots),
            self._entries,
            tuple(self._links),
        )

    def _large_links(self, location: Location) -> tuple[tuple[str, int], ...]:
        folder = os.path.dirname(location.path)
        return tuple(
            (os.path.relpath(link, folder).replace(os.sep, "/"), entries)
            for link, entries in sorted(self._behind_links.items())
            if entries >= _LARGE_LINK_ENTRIES and is_within(os.path.dirname(link), folder)
        )

    def _enter(self, folder: _Folder) -> None:
        try:
            entries = list_folder(folder.path)
        except OSError as error:
            is_gone = isinstance(error, FileNotFoundError | NotADirectoryError)
            if not (folder.bundles or folder.ignores or is_gone):
                fault = faults.unreadable_file((error.strerror or str(error)).lower())
                self._add(folder, folder.path, folder.real, fault=fault)
            return
        if folder.ignores and folder.bundles:
            if ".git" in entries:
                return  # Another repository, or a worktree of this one.
            if IGNORE_FILE in entries:
                folder = folder._replace(ignores=folder.ignores.with_file_in(folder.real))
        self.take_in(folder, entries)

    def take_in(self, folder: _Folder, entries: Entries) -> None:
        self._entries += len(entries)
        if link := folder.behind:
            self._behind_links[link] = self._behind_links.get(link, 0) + len(entries)
        if not folder.in_dependency:
            self._listed.append(folder.real)
        if skill_file := self._skill_file(folder, entries):
            files: set[str] = set()
            entry = entries.pop(skill_file)
            folder.bundle(skill_file)
            self._add_file(folder, entry.path, entry.name, entry.is_symlink(), files)
            folder = folder._replace(bundles=(*folder.bundles, (len(folder.parts), files)))
        for name in sorted(entries, reverse=True):
            self.visit(folder, entries[name])

    def _skill_file(self, folder: _Folder, entries: Entries) -> str | None:
        if SKILL_FILE in entries:
            ignores = folder.ignores
            if not (ignores and ignores.skips_file(folder.real_path(entries[SKILL_FILE]))):
                return SKILL_FILE
        if folder.bundles:
            return None
        for name in sorted(entries):
            if folder.ignores:
                if self._walker.is_loose_skill_file(
                    folder.real_path(entries[name]), folder.ignores
                ):
                    return name
            elif name.lower() == SKILL_FILE.lower() or (
                self._is_slip(folder, name) and self._walker.has_fields(entries[name].path)
            ):
                return name
        return None

    def _is_slip(self, folder: _Folder, name: str) -> bool:
        """Whether someone may have meant this name for a skill's file."""
        likely = name.upper().startswith("SKILL") or name == f"{folder.parts[-1]}.md"
        return likely and self._root.kind is RootKind.SKILLS and not is_template_name(name)

    def visit(self, folder: _Folder, entry: os.DirEntry[str]) -> None:
        if entry.name == ".git":
            return
        is_link = is_link_entry(entry)
        # `DirEntry.is_dir` raises for a link to itself.
        if os.path.isdir(entry.path) if is_link else entry.is_dir(follow_symlinks=False):
            self._descend(folder, entry, is_link)
        elif folder.ignores and folder.ignores.skips_file(folder.real_path(entry)):
            return
        else:
            if is_link and not folder.in_dependency:
                self._rest_on(folder.real_path(entry), os.path.realpath(entry.path))
            folder.bundle(entry.name)
            # A SKILL.md hides the commands beside it, but not those in folders below.
            if not folder.bundles or (
                self._root.kind is RootKind.COMMANDS and folder.bundles[-1][0] < len(folder.parts)
            ):
                self._add_stray(folder, entry)

    def _descend(self, folder: _Folder, entry: os.DirEntry[str], is_link: bool) -> None:
        real, ignores = folder.real_path(entry), folder.ignores
        if ignores and not (ignores := ignores.entering(real, entry.name)):
            return
        if ignores and entry.path.endswith(ROOT_ENDINGS):
            self._roots.append(entry.path)
            return
        # Installing into `node_modules` ends with a change at its top, so only that is watched.
        in_dependency = folder.in_dependency or bool(
            folder.bundles
            and len(folder.parts) > folder.bundles[-1][0]
            and folder.parts[-1] in DEPENDENCY_FOLDERS
        )
        if is_link:
            link, real = real, os.path.realpath(real)
            loops = is_within(folder.real, real) or is_within(folder.path, real)
            if not in_dependency:
                self._rest_on(link, link if loops else real)
            if ignores or loops or real in self._followed:
                return
            self._followed.add(real)
        parts = (*folder.parts, entry.name)
        behind = folder.behind or (entry.path if is_link and folder.bundles else "")
        self.pending.append(
            _Folder(
                entry.path, real, parts, ignores, folder.bundles, is_link, in_dependency, behind
            )
        )

    def _rest_on(self, path: str, real: str) -> None:
        self._targets.add(real)
        if path != real:
            self._links.append(path)
        if _next_hop(path) != real:  # Most links lead straight there.
            self._targets |= links_on_the_way(path)

    def _add_stray(self, folder: _Folder, entry: os.DirEntry[str]) -> None:
        """A file outside any skill: a command, a skill in the wrong shape, or a link gone wrong."""
        stem, suffix = os.path.splitext(entry.name)
        own = folder._replace(parts=(*folder.parts, stem))
        if entry.name == SKILL_FILE:
            self.add_lone_file(folder, entry.path)
        elif self._root.kind is RootKind.COMMANDS:
            if suffix == ".md":
                self._add_file(own, entry.path, entry.name, entry.is_symlink())
        elif suffix == ".md":
            at_top = not folder.parts and stem.upper() != "README"
            if (at_top or self._root.loose_markdown) and self._walker.has_fields(entry.path):
                self._add_file(own, entry.path, entry.name, entry.is_symlink())
        elif fault := self._walker.stand_in(entry.path):
            own = folder._replace(parts=(*folder.parts, entry.name))
            self._add(own, entry.path, folder.real_path(entry), fault=fault)

    def add_lone_file(self, folder: _Folder, path: str) -> None:
        """Its folder is not walked as its own, so the files that say more about it are named."""
        for name in COMPANION_NAMES:
            companion = os.path.join(folder.real, *name.split("/"))
            self._rest_on(companion, os.path.realpath(companion))
        self._add_file(folder, path, SKILL_FILE, os.path.islink(path))

    def _add_file(
        self, folder: _Folder, path: str, name: str, is_link: bool, files: set[str] | None = None
    ) -> None:
        real = path if folder.path == folder.real else os.path.join(folder.real, name)
        fault = None
        if is_link:
            self._rest_on(real, target := os.path.realpath(real))
            if os.path.exists(target):
                real = target
            else:
                fault = _dangling(path)
        self._add(folder, path, real, name, is_link and not fault, files, fault)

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
        self._sightings.append((location, files, fault))
