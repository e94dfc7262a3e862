"""What a snapshot rests on, and so which folders to watch and which events count."""

import os
from collections.abc import Iterable, Sequence, Set
from itertools import chain, zip_longest
from typing import NamedTuple

from skillsight.workspace.paths import add_lineages, links_on_the_way
from skillsight.workspace.repository_search import Survey, matters
from skillsight.workspace.scan import RootScan

# Watches are scarce, and a repository can have any number of folders. What the skills and settings
# leave of the first number goes to folders in which a skill may appear, but at least the second.
_WATCHES, _SPARE_WATCHES = 90, 16


class Interests(NamedTuple):
    """All paths are real up to their last part, as those of events are."""

    paths: set[str]
    """Entries whose text or presence counts, with every link and folder on the way to them."""
    folders: set[str]
    """Folders in which every entry counts."""
    searched: Set[str] = frozenset()
    """Folders in which only subfolders and a few names count."""
    repositories: Sequence[str] = ()
    """The tops of the searched folders."""
    likeliest: Sequence[str] = ()
    """Those of the searched folders that are most worth a watch, in that order."""

    def counts(self, path: str, is_folder: bool) -> bool:
        """Whether a change at a path can change the snapshot."""
        folder, name = os.path.split(path)
        if path in self.paths or folder in self.folders or path in self.folders:
            return True
        return path in self.searched or (folder in self.searched and matters(name, is_folder))

    def counts_if_reported(self, path: str) -> bool:
        """An editor may tell of a skill in a folder that is too new to have been searched."""
        return matters(os.path.basename(path), os.path.isdir(path)) or self.counts(path, False)

    def folders_to_watch(self) -> set[str]:
        """Each with the folders above it, whose events tell when it is moved."""
        parents = set(filter(os.path.isdir, {os.path.dirname(path) for path in self.paths}))
        watched = parents | self.folders
        most = max(_WATCHES, len(watched) + _SPARE_WATCHES)
        for folder in self.likeliest:
            missing = []
            while folder not in watched and folder not in missing:
                missing.append(folder)
                folder = os.path.dirname(folder)
            if len(watched) + len(missing) <= most:
                watched.update(missing)
        return watched


def gather(
    asked: Iterable[str], listed: Iterable[str], scans: list[RootScan], surveys: list[Survey]
) -> Interests:
    """`asked` and `listed` are the paths and folders that were looked at besides skills."""
    listed = list(listed)
    named = {*asked, *listed, *(scan.root.path for scan in scans)}
    named.update(path for survey in surveys for path in (survey.path, *survey.git_files()))
    links = links_on_the_way(*named)
    ends = [*map(os.path.realpath, named)] if links else list(named)
    folders = {scan.real for scan in scans if scan.is_folder}
    folders.update(os.path.realpath(folder) for folder in listed if os.path.isdir(folder))
    ends += (path for survey in surveys for path in survey.branches)
    sources: list[RootScan | Survey] = [*scans, *surveys]
    for source in sources:
        for branch in source.branches.values():
            folders.update(branch.folders)
            ends += branch.targets
    in_turns = zip_longest(*(survey.likeliest_folders() for survey in surveys))
    return Interests(
        add_lineages(set(), (*links, *ends)),
        folders,
        {folder for survey in surveys for folder in survey.folders},
        [survey.top for survey in surveys if survey.folders],
        list(filter(None, chain.from_iterable(in_turns))),
    )
