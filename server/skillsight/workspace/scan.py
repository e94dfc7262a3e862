"""What lies under one root, kept up to date branch by branch."""

import os
from collections.abc import Collection, Iterator

from skillsight.workspace import ignore
from skillsight.workspace.walk import Branch, Found, broken_root, list_folder, walk_branch
from skillsight_model import limits
from skillsight_model.machine import is_within
from skillsight_model.skills.roots import Root, RootKind

_ROOT_ITSELF = ""


class RootScan:
    def __init__(self, root: Root, only: frozenset[str] = frozenset()) -> None:
        """`only` confines the scan to these entries of the root."""
        self.root, self._only = root, only
        self.real: str | None = None
        self.branches: dict[str, Branch] = {}
        self.cut_short = False
        self._entries = 0
        self._linking: set[str] = set()

    def update(self, changed: Collection[str] | None) -> Iterator[tuple[list[Found], list[Found]]]:
        """Walk what the changed real paths touch, or all; yield each branch's old and new finds."""
        real = os.path.realpath(self.root.path)
        moved, self.real = real != self.real, real
        names = None if changed is None or moved or self.cut_short else self._touched(real, changed)
        if names is not None and not names:
            return
        try:
            entries, broken = list_folder(self.root.path), None
        except OSError:
            entries, broken = {}, broken_root(self.root)
        if self._only:
            entries = {name: entry for name, entry in entries.items() if name in self._only}
        named = frozenset(os.path.join(self.root.path, name) for name in self._only)
        ignores = (
            ignore.inherited(self.root.path, named) if self.root.kind is RootKind.LOOSE else None
        )
        due = sorted({*entries, *self.branches, _ROOT_ITSELF} if names is None else names)
        old = {name: self._remove(name) for name in due}
        for name in due:
            budget = limits.ROOT_ENTRIES - self._entries
            branch = broken if name == _ROOT_ITSELF else None
            if name in entries and budget >= 0:
                branch = walk_branch(self.root, real, entries[name], budget, ignores)
            before = old[name]
            branch = before if branch == before else branch  # Its skills share the old one's parts.
            self._add(name, branch)
            yield before.found if before else [], branch.found if branch else []
        self.cut_short = self._entries > limits.ROOT_ENTRIES

    def targets(self) -> Iterator[str]:
        for name in self._linking:
            yield from self.branches[name].targets

    def _touched(self, real: str, changed: Collection[str]) -> set[str] | None:
        """The branches to walk again; None for all."""
        names = set()
        for path in changed:
            if is_within(real, path) or path == os.path.join(real, ".gitignore"):
                return None
            if is_within(path, real):
                names.add(path[len(real) :].lstrip(os.sep).partition(os.sep)[0])
        if self._linking:
            above_changes = {folder for path in changed for folder in lineage(path)}
            for name in self._linking - names:
                targets = self.branches[name].targets
                if any(
                    each in above_changes or not set(lineage(each)).isdisjoint(changed)
                    for each in targets
                ):
                    names.add(name)
        return names

    def _remove(self, name: str) -> Branch | None:
        branch = self.branches.pop(name, None)
        self._linking.discard(name)
        self._entries -= branch.entries if branch else 0
        return branch

    def _add(self, name: str, branch: Branch | None) -> None:
        if branch:
            self.branches[name] = branch
            self._entries += branch.entries
            if branch.targets:
                self._linking.add(name)


def lineage(path: str) -> Iterator[str]:
    """A path, then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)
