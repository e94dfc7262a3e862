"""Linux: one watch for each folder that is asked for, and for no other.

watchdog's observer would take a thread for each folder, or else whole trees with their
`node_modules`. It also keeps to itself that it has run out of watches. So this uses its reader.
"""

import os
from contextlib import suppress

from watchdog.observers.inotify_c import (
    CallbackId,
    InotifyConstants,
    InotifyEvent,
    InotifyFD,
    Mask,
    WatchDescriptor,
)

from skillsight.workspace.watching.watches import Listener

# Reading a file makes events too, which would keep the server busy with itself.
_CHANGES = Mask(
    InotifyConstants.IN_CREATE
    | InotifyConstants.IN_DELETE
    | InotifyConstants.IN_MOVE
    | InotifyConstants.IN_MODIFY
    | InotifyConstants.IN_ATTRIB
    | InotifyConstants.IN_DELETE_SELF
    | InotifyConstants.IN_MOVE_SELF
    | InotifyConstants.IN_ONLYDIR
    | InotifyConstants.IN_DONT_FOLLOW
)


class _FolderWatch:
    """A watch follows its folder through a move, so two of these may share a descriptor."""

    __slots__ = ("descriptor", "folder", "listener")
    descriptor: WatchDescriptor

    def __init__(self, folder: str, listener: Listener) -> None:
        self.folder, self.listener = folder, listener

    def on_event(self, event: InotifyEvent) -> None:
        path = os.path.join(self.folder, os.fsdecode(event.name)) if event.name else self.folder
        self.listener.changed(path, event.is_directory)

    def on_events_lost(self) -> None:
        self.listener.lost_events()

    def on_queue_overflow(self) -> None:
        """`on_events_lost` follows."""

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        """An event has said already that the folder is gone."""


class InotifyWatches:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._reader: InotifyFD | None = None
        self._watches: dict[str, _FolderWatch] = {}

    def add(self, folder: str) -> None:
        if self._reader is None:  # Here, since the system may have no instance left either.
            self._reader = InotifyFD()
            self._reader.start()
        watch = _FolderWatch(folder, self._listener)
        path, key = os.fsencode(folder), CallbackId(id(watch))
        watch.descriptor = self._reader.add_callback(path, _CHANGES, watch, key)
        self._watches[folder] = watch

    def remove(self, folder: str) -> None:
        watch = self._watches.pop(folder)
        assert self._reader, "Only what was added is removed."
        with suppress(OSError):  # The system has dropped it with its folder.
            self._reader.remove_callbacks([(watch.descriptor, CallbackId(id(watch)))])

    def stop(self) -> None:
        if self._reader:
            self._reader.stop()
            self._reader.join()
