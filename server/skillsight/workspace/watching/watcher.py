"""Watching what a snapshot rests on, including what is not there yet.

No system watches a missing folder or sees through a link, and a watch follows its folder when that
is moved. So only real folders are watched, each from its parent too, and the set of watches is put
right after every change.
"""

import errno
import os
from collections.abc import Callable
from itertools import filterfalse
from pathlib import Path

import watchdog.observers

from skillsight.workspace.paths import Changes, outermost
from skillsight.workspace.watched_paths import Interests
from skillsight.workspace.watching.polling import PolledWatches
from skillsight.workspace.watching.trees import TreeWatches, fsevents_observer
from skillsight.workspace.watching.watches import Listener, Watches
from skillsight_model.machine import is_within

_MOST_TREES = 64
"""Each costs a thread."""
_NO_WATCHES_LEFT = (
    "The system has no file watches left, so Skillsight polls some folders and sees changes there "
    "late. On Linux, raise `fs.inotify.max_user_watches` and `fs.inotify.max_user_instances`."
)


class Watcher:
    def __init__(
        self,
        on_change: Callable[[str], None],
        on_lost_events: Callable[[], None],
        warn: Callable[[str], None],
    ) -> None:
        """The first two are called on other threads, `on_change` with a real path."""
        self._on_change, self._warn = on_change, warn
        self._interests = Interests(set(), set())
        listener = Listener(self._heard, on_lost_events)
        self._native, self._polled = _native_watches(listener), PolledWatches(listener)
        self._watched: dict[str, Watches | None] = {}
        """How each folder is watched. None if it is gone or closed to us."""
        self._folders: set[str] = set()
        self._trees: set[str] = set()

    def stop(self) -> None:
        self._native.stop()
        self._polled.stop()

    def follow(self, interests: Interests, changes: Changes) -> set[str]:
        """Watch these from now on. Returns the paths that may have changed unheard."""
        before, self._interests = self._interests, interests
        folders = interests.folders_to_watch()
        fresh = (folders - self._folders) | (interests.folders - before.folders)
        self._folders = folders
        fresh |= self._rewatch(changes)
        paths = interests.paths - before.paths
        if fresh:
            paths.update(path for path in interests.paths if os.path.dirname(path) in fresh)
        walked = fresh & interests.folders
        # A folder that is only on the way would stand for too much. Its own entries stand for it.
        return (
            (paths - folders)
            | {folder for folder in walked if os.path.dirname(folder) not in walked}
            | (fresh & interests.searched)
        )

    def _rewatch(self, changes: Changes) -> set[str]:
        """Put the watches right. Returns the folders that have a new one."""
        wanted, trees = self._folders, set[str]()
        if isinstance(self._native, TreeWatches):
            trees = _trees_of(self._interests)
            wanted = trees.union(filterfalse(Changes(trees).covers, self._folders))
        outdated = (self._watched.keys() - wanted) | (trees ^ self._trees)
        if not changes.paths.isdisjoint(self._watched):
            outdated.update(filter(changes.covers, self._watched))
        for folder in outdated:
            if watches := self._watched.pop(folder, None):
                watches.remove(folder)
        self._trees, added = trees, wanted - self._watched.keys()
        for folder in sorted(added):  # Parents first, so that no folder arrives between two.
            self._watched[folder] = self._watch(folder)
        if new_trees := added & trees:
            added.update(filter(Changes(new_trees).covers, self._folders))
        return added

    def _watch(self, folder: str) -> Watches | None:
        is_native = folder in self._trees or not isinstance(self._native, TreeWatches)
        for watches in (self._native, self._polled) if is_native else (self._polled,):
            try:
                watches.add(folder)
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EMFILE):
                    break
                self._warn(_NO_WATCHES_LEFT)
            else:
                return watches
        return None

    def _heard(self, path: str, is_folder: bool) -> None:
        if self._interests.counts(path, is_folder):
            self._on_change(path)


def _native_watches(listener: Listener) -> Watches:
    observer = watchdog.observers.Observer
    kind = getattr(observer, "__name__", "")
    if kind == "InotifyObserver":
        from skillsight.workspace.watching.inotify import InotifyWatches  # Only Linux imports it.

        return InotifyWatches(listener)
    return TreeWatches(listener, fsevents_observer() if kind == "FSEventsObserver" else observer())


def _trees_of(interests: Interests) -> set[str]:
    """Never the home or a folder above it, whose events would be those of the whole disk."""
    home, folders = str(Path.home().resolve()), interests.folders
    tops = [folder for folder in folders if os.path.dirname(folder) not in folders]
    trees = outermost([top for top in (*interests.repositories, *tops) if not is_within(home, top)])
    trees.sort(key=lambda tree: (tree not in interests.repositories, tree.count(os.sep)))
    return set(trees[:_MOST_TREES])
