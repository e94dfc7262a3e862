"""Watching what a snapshot rests on, including what is not there yet.

watchdog cannot watch a missing folder, goes silent on one that was deleted and made again, and does
not see through links. So only real folders are watched, each from its parent too, and the set of
watches is put right after every change.
"""

import errno
import os
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from skillsight.workspace.disk import real_entry
from skillsight.workspace.scan import lineage
from skillsight.workspace.workspace import Interests

# Reading a file makes events too, which would keep the server busy with itself.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]
# Each watch costs a thread, so this many linked skills in one folder are watched as one.
_SIBLINGS = 8


class Watcher(events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[str], None], on_trouble: Callable[[str], None]) -> None:
        """`on_change` gets real paths, on another thread."""
        self._on_change, self._on_trouble = on_change, on_trouble
        self._observer = Observer()
        self._observer.start()
        self._watches: dict[tuple[str, bool], ObservedWatch] = {}
        self._interests = Interests(set(), set())
        self._warned = False

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths, trees = self._interests
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            if path in paths or not trees.isdisjoint(lineage(path)):
                self._on_change(path)

    def follow(self, interests: Interests, changed: Collection[str] = ()) -> set[str]:
        """Watch these from now on. Returns the paths that may have changed unwatched."""
        steps = {step for path in (*interests.paths, *interests.trees) for step in lineage(path)}
        # A link on the way counts where it stands, and where it leads.
        paths = {real_entry(step) for step in steps}
        paths.update(
            step
            for path in filter(os.path.islink, steps)
            for step in lineage(os.path.realpath(path))
        )
        self._interests = Interests(paths, interests.trees)

        trees = _outermost(interests.trees)
        wanted = {(tree, True) for tree in trees}
        parents = {os.path.dirname(path) for path in paths}
        wanted |= {
            (each, False)
            for each in parents
            if os.path.isdir(each) and trees.isdisjoint(lineage(each))
        }
        stale = {key for key in self._watches if not set(lineage(key[0])).isdisjoint(changed)}
        for key in stale | (self._watches.keys() - wanted):
            with suppress(KeyError):
                self._observer.unschedule(self._watches.pop(key))
        added = {key for key in wanted - self._watches.keys() if self._schedule(*key)}
        unwatched = {
            path
            for path in paths
            if (os.path.dirname(path), False) in added and path not in parents
        }
        return unwatched | {folder for folder, recursive in added if recursive}

    def _schedule(self, folder: str, recursive: bool) -> bool:
        try:
            watch = self._observer.schedule(
                self, folder, recursive=recursive, event_filter=_CHANGES
            )
        except OSError as error:  # It may be gone again, or be closed to us.
            if error.errno in (errno.ENOSPC, errno.EMFILE) and not self._warned:
                self._warned = True
                self._on_trouble(
                    "The system has no file watches left, so some changes will go unnoticed. Raise "
                    "`fs.inotify.max_user_watches`, or run `skillsight.reload` after a change."
                )
            return False
        self._watches[folder, recursive] = watch
        return True


def _outermost(trees: set[str]) -> set[str]:
    folders = set(filter(os.path.isdir, trees))
    siblings = Counter(map(os.path.dirname, folders))
    folders.update(parent for parent, count in siblings.items() if count >= _SIBLINGS)
    return {each for each in folders if folders.isdisjoint(list(lineage(each))[1:])}
