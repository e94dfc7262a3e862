"""The skills of a repository that lie in no root, and the roots of its packages.

A survey remembers each folder that it searched, so a change costs one look at the changed entry.
"""

import heapq
import os
from collections import deque
from collections.abc import Iterator

from skillsight.workspace import links
from skillsight.workspace.disk import list_folder
from skillsight.workspace.ignore import IGNORE_FILE, Ignores, inherited_by
from skillsight.workspace.paths import Changes, lineage, outermost
from skillsight.workspace.walk import ROOT_ENDINGS, Branch, Turnover, Walker
from skillsight_model import limits
from skillsight_model.machine import is_within
from skillsight_model.skills.roots import SKILL_FILE, Root

_SKILL_FILE = SKILL_FILE.lower()
_ROOT_NAMES = frozenset(map(os.path.basename, ROOT_ENDINGS))
_AGENT_FOLDERS = tuple(map(os.path.dirname, ROOT_ENDINGS))
_NAMES_THAT_MATTER = frozenset({_SKILL_FILE, IGNORE_FILE, ".git", *_ROOT_NAMES})
_RECENT_FOLDERS, _RANKED_FOLDERS = 12, 100


def matters(name: str, is_folder: bool) -> bool:
    """Whether an entry of a searched folder can change what a survey finds."""
    return is_folder or name.lower() in _NAMES_THAT_MATTER


class Survey:
    def __init__(self, root: Root, named: str | None = None) -> None:
        """With `named`, only that folder of the root is searched, even if git ignores it."""
        self.root = root
        self.path = os.path.join(root.path, named) if named else root.path
        self._top_parts = (named,) if named else ()
        self.top = ""
        """The real path of `path`, once it has been searched."""
        self.folders: dict[str, Ignores] = {}
        """The real folders that are neither a skill nor a root, with the rules in each."""
        self.branches: dict[str, Branch] = {}
        """The skills, by the real path of their folder. One at the top goes by its file."""
        self.cut_short = False
        self._inherited = Ignores()
        self._roots: set[str] = set()
        self._recent: deque[str] = deque(maxlen=_RECENT_FOLDERS)
        self._ranked: list[str] | None = None

    def starts(self) -> set[str]:
        """The folders that have roots of their own."""
        roots = [*map(self._as_named, self._roots)]
        roots += (root for branch in self.branches.values() for root in branch.roots)
        return {os.path.dirname(os.path.dirname(root)) for root in roots}

    def git_files(self) -> list[str]:
        """The files outside the searched folders that decide what is ignored."""
        if not (repository := self._inherited.repository):
            return [os.path.join(folder, ".git") for folder in lineage(self.top)]
        above = (step for step in lineage(self.top) if is_within(step, repository.top))
        files = [os.path.join(folder, name) for folder in above for name in (".git", IGNORE_FILE)]
        return [*files, repository.index, repository.exclude_file]

    def likeliest_folders(self) -> list[str]:
        """The searched folders in which a new skill may well appear, the likeliest first."""
        if self._ranked is None:
            self._ranked = heapq.nsmallest(_RANKED_FOLDERS, self.folders, key=_remoteness)
        return [*(folder for folder in self._recent if folder in self.folders), *self._ranked]

    def update(self, changes: Changes | None, walker: Walker) -> Turnover:
        """Search what the changes touch, or with None all."""
        top = os.path.realpath(self.path)
        if changes is None or top != self.top or self._is_all_affected(changes):
            old = list(self.branches.values())
            self.folders, self.branches, self._roots, self._ranked = {}, {}, set(), None
            self.top, self._inherited, self.cut_short = top, inherited_by(top), False
            return Turnover(old, list(self._search(top, self._inherited, walker)))
        due = outermost(set(self._due(changes, walker)))
        known_before = set(self.folders) if due else set()
        old = self._forget(due)
        new = [branch for path in due for branch in self._visit(path, walker)]
        if due and known_before != self.folders.keys():
            self._ranked = None
            arrivals = sorted(self.folders.keys() - known_before, key=_remoteness, reverse=True)
            self._recent.extendleft(arrivals)
        return Turnover(old, new)

    def _is_all_affected(self, changes: Changes) -> bool:
        if changes.is_certain and changes.covers(self.top):
            return True
        if not any(map(changes.covers, self.git_files())):
            return False
        return _sources(inherited_by(self.top)) != _sources(self._inherited)

    def _due(self, changes: Changes, walker: Walker) -> Iterator[str]:
        """The entries to visit again."""
        paths = set(changes.paths)
        if not changes.is_certain:
            unwatched = paths & self.folders.keys()
            paths = paths.difference(unwatched).union(*map(self._news_in, unwatched))
        repository = self._inherited.repository
        if repository and changes.covers(repository.index):
            paths.update(repository.catch_up())
        for path in paths:
            if is_within(path, self.top) and (entry := self._entry_for(path, walker)):
                yield entry
        yield from (path for path, branch in self.branches.items() if branch.leads_to(changes))

    def _news_in(self, folder: str) -> list[str]:
        """The entries of a searched folder that may have changed while nobody watched it."""
        try:
            entries = list_folder(folder).values()
        except OSError:
            return [folder]
        return [
            *(os.path.join(folder, name) for name in (IGNORE_FILE, SKILL_FILE)),
            *(
                entry.path
                for entry in entries
                if matters(entry.name, links.is_folder_entry(entry))
                and entry.path not in self.folders
            ),
        ]

    def _entry_for(self, path: str, walker: Walker) -> str | None:
        """The entry of a searched folder that holds a change, or the folder if it affects all."""
        entries = (step for step in lineage(path) if os.path.dirname(step) in self.folders)
        if (entry := next(entries, None)) is None:
            return self.top
        folder, name = os.path.split(entry)
        if name == IGNORE_FILE:
            inherited = self._inherited_by(folder)
            if not inherited or inherited.with_file_in(folder) != self.folders[folder]:
                return folder
        elif name == ".git":
            return folder if folder != self.top and os.path.lexists(entry) else None
        elif self._may_be_skill(folder) and walker.is_loose_skill_file(entry, self.folders[folder]):
            return folder
        is_known = entry in self.folders or entry in self.branches
        return entry if is_known or matters(name, os.path.isdir(entry)) else None

    def _forget(self, entries: list[str]) -> list[Branch]:
        gone = set(entries)
        if searched := [entry for entry in entries if entry in self.folders]:
            inside = tuple(os.path.join(folder, "") for folder in searched)
            known = (*self.folders, *self.branches, *self._roots)
            gone.update(path for path in known if path.startswith(inside))
        self._roots -= gone
        for path in gone:
            self.folders.pop(path, None)
        return [self.branches.pop(path) for path in gone if path in self.branches]

    def _visit(self, entry: str, walker: Walker) -> Iterator[Branch]:
        folder, name = os.path.split(entry)
        is_link = links.is_link(entry)
        if entry == self.top:
            yield from self._search(entry, self._inherited, walker)
        elif name == SKILL_FILE and not self._may_be_skill(folder):
            yield from self._skill_at_the_top(walker)
        elif (is_link or os.path.isdir(entry)) and (
            inherited := self._meet(entry, name, is_link, self.folders[folder])
        ):
            yield from self._search(entry, inherited, walker)

    def _search(self, start: str, inherited: Ignores, walker: Walker) -> Iterator[Branch]:
        """This loop sees every entry of the repository, so it does little for a plain file."""
        pending, budget = [(start, inherited)], limits.ROOT_ENTRIES
        while pending and budget >= 0:
            folder, ignores = pending.pop()
            walker.give_way()
            try:
                entries = list_folder(folder)
            except OSError:
                continue
            budget -= len(entries)
            if ".git" in entries and folder != self.top:
                continue  # Another repository, or a worktree of this one.
            if IGNORE_FILE in entries:
                ignores = ignores.with_file_in(folder)
            if _SKILL_FILE in map(str.lower, entries) and self._may_be_skill(folder):
                place = self._as_named(folder), folder, self._parts(folder)
                if branch := walker.loose_skill(self.root, *place, entries, ignores, budget):
                    self.branches[folder] = branch
                    budget -= branch.entries
                    yield branch
                    continue
            self.folders[folder] = ignores
            if not self._may_be_skill(folder):
                yield from self._skill_at_the_top(walker)
            for name, entry in entries.items():
                is_folder = links.is_folder_entry(entry)
                if (is_folder or (name in _ROOT_NAMES and links.is_link_entry(entry))) and (
                    passed_on := self._meet(entry.path, name, not is_folder, ignores)
                ):
                    pending.append((entry.path, passed_on))
        self.cut_short = self.cut_short or budget < 0

    def _meet(self, path: str, name: str, is_link: bool, ignores: Ignores) -> Ignores | None:
        """Note a folder or link if it is a root. Returns the rules to search it with, if any."""
        if name in _ROOT_NAMES and path.endswith(ROOT_ENDINGS):
            if not ignores.skips_file(path) if is_link else ignores.entering(path, name):
                self._roots.add(path)
            return None
        return None if is_link else ignores.entering(path, name)

    def _skill_at_the_top(self, walker: Walker) -> Iterator[Branch]:
        """A repository that is one skill does not bundle all its files, and may hold others."""
        path = os.path.join(self.top, SKILL_FILE)
        if os.path.lexists(path) and not self.folders[self.top].skips_file(path):
            self.branches[path] = walker.lone_file(self.root, self.top)
            yield self.branches[path]

    def _may_be_skill(self, folder: str) -> bool:
        return bool(self._top_parts) or folder != self.top

    def _inherited_by(self, folder: str) -> Ignores | None:
        parent, name = os.path.split(folder)
        return (
            self._inherited if folder == self.top else self.folders[parent].entering(folder, name)
        )

    def _parts(self, folder: str) -> tuple[str, ...]:
        return (*self._top_parts, *filter(None, folder[len(self.top) :].split(os.sep)))

    def _as_named(self, real: str) -> str:
        return real if self.path == self.top else self.path + real[len(self.top) :]


def _sources(ignores: Ignores) -> object:
    return ignores.files, ignores.repository and ignores.repository.index


def _remoteness(folder: str) -> tuple[bool, int, str]:
    """Agents' folders, `skills` and what is in it come first, and then the shallowest."""
    above, _, name = folder.rpartition(os.sep)
    is_for_skills = name in _ROOT_NAMES or above.rpartition(os.sep)[2] in _ROOT_NAMES
    return not (is_for_skills or folder.endswith(_AGENT_FOLDERS)), folder.count(os.sep), folder
