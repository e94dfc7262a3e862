"""How paths relate: the folders above one, the links that it passes, and where changes lie."""

import os
from collections.abc import Collection, Iterable, Iterator

from skillsight.workspace.links import is_link, link_text


def lineage(path: str) -> Iterator[str]:
    """A path, then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def add_lineages(known: set[str], paths: Iterable[str]) -> set[str]:
    """Add these paths and the folders above them to a set that has only whole lineages."""
    for path in paths:
        while path not in known:
            known.add(path)
            path = os.path.dirname(path)
    return known


def outermost(paths: Collection[str]) -> list[str]:
    """Those of the paths that lie below none of the others."""
    unique = set(paths)
    return sorted(path for path in unique if len(unique.intersection(lineage(path))) == 1)


def links_on_the_way(*paths: str) -> set[str]:
    """The real place of each link that the system follows to reach these paths."""
    links: set[str] = set()
    pending = [step for step in add_lineages(set(), paths) if is_link(step)]
    while pending:
        folder, name = os.path.split(pending.pop())
        if (link := os.path.join(os.path.realpath(folder), name)) in links:
            continue
        links.add(link)
        try:
            target = os.path.join(os.path.dirname(link), link_text(link))
        except OSError:  # It is gone again, and an event will say so.
            continue
        pending += filter(is_link, lineage(target))
    return links


class Changes:
    """Real paths at which something has changed. A folder stands for all that is in it."""

    def __init__(self, paths: Iterable[str], is_certain: bool = True) -> None:
        """Without `is_certain` nothing was seen to change, but the paths were not being watched."""
        self.paths, self.is_certain = set(paths), is_certain
        self.below: dict[str, set[str]] = {}
        """For each folder above a change, the names of its entries that lead to one."""
        for step in add_lineages(set(), self.paths):
            folder, name = os.path.split(step)
            if name:
                self.below.setdefault(folder, set()).add(name)
        self._covered = dict.fromkeys(self.paths, True)

    def covers(self, path: str) -> bool:
        """Whether a change lies at this path, or at a folder above it."""
        if path in self._covered:
            return self._covered[path]
        if (parent := os.path.dirname(path)) not in self._covered:
            self._covered[parent] = not self.paths.isdisjoint(lineage(parent))
        return self._covered[parent]
