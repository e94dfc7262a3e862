"""What lies under one root, kept up to date branch by branch."""

import os

from skillsight.workspace.disk import list_folder
from skillsight.workspace.paths import Changes, links_on_the_way
from skillsight.workspace.walk import Branch, Turnover, Walker
from skillsight_model import limits
from skillsight_model.skills.roots import Root

_ROOT_ITSELF = ""


class RootScan:
    def __init__(self, root: Root) -> None:
        self.root = root
        self.real = ""
        """The real path of the root, once it has been walked."""
        self.is_folder = False
        self.branches: dict[str, Branch] = {}
        self.cut_short = False

    def update(self, changes: Changes | None, walker: Walker) -> Turnover:
        """Walk what the changes touch, or with None all. Nothing is dropped until that is done."""
        real = os.path.realpath(self.root.path)
        touched = self._touched(changes) if changes and real == self.real else None
        if touched is not None and not touched:
            return Turnover([], [])
        try:
            entries, walked = list_folder(self.root.path), {}
            is_folder = True
        except OSError:
            entries, walked = {}, {_ROOT_ITSELF: walker.broken_root(self.root)}
            is_folder = False
        is_whole = touched is None or self.cut_short or not (is_folder and self.is_folder)
        due = {*entries, *self.branches} if is_whole or not touched else touched
        kept = {name: branch for name, branch in self.branches.items() if name not in due}
        budget = limits.ROOT_ENTRIES - sum(branch.entries for branch in kept.values())
        for name in sorted(due & entries.keys()):
            if budget < 0:
                break
            walker.give_way()
            branch = walker.branch(self.root, real, entries[name], budget)
            budget -= branch.entries
            # Of two equal branches the old one is kept, since its skills share its parts.
            walked[name] = self.branches[name] if branch == self.branches.get(name) else branch
        old = [branch for name, branch in self.branches.items() if name in due]
        self.real, self.is_folder, self.cut_short = real, is_folder, budget < 0
        self.branches = kept | walked
        return Turnover(old, list(walked.values()))

    def _touched(self, changes: Changes) -> set[str] | None:
        """The names of the branches to walk again; None for all."""
        links = () if self.real == self.root.path else links_on_the_way(self.root.path)
        if any(map(changes.covers, (self.real, *links))):
            return None
        if not changes.paths:
            return set()
        linking = {name for name, branch in self.branches.items() if branch.leads_to(changes)}
        return linking.union(changes.below.get(self.real, ()))
