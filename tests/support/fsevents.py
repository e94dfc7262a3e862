"""What stands in for watchdog's C module on macOS, so that its real FSEvents emitter can run."""

import os
import stat
import threading
from types import ModuleType

from skillsight_model.machine import is_within


class NativeEvent:
    """Its flags are a set of the names that are true."""

    def __init__(self, path, inode, flags, event_id):
        self.path, self.inode, self._flags = path, inode, flags

    def __getattr__(self, flag):
        return flag in self._flags


class FakeFSEvents(ModuleType):
    """Like the real one, a stream hears of all that happens below its path, at any depth."""

    NativeEvent = NativeEvent

    def __init__(self, top):
        super().__init__("_watchdog_fsevents")
        self._top, self.streams, self.ever_watched = top, [], set()
        self._entries = self._look()

    def Stream(self, paths, latency):  # noqa: N802
        self.ever_watched.update(paths)
        return _Stream(self.streams, *paths)

    def report(self):
        """Tell each stream what has changed on the disk since the last call."""
        before, self._entries = self._entries, self._look()
        events = []
        for key in sorted(before.keys() | self._entries.keys()):
            old, new = before.get(key), self._entries.get(key)
            if old != new:
                flag = "is_modified" if old and new else "is_created" if new else "is_removed"
                events.append((*key, {flag, (new or old)[0]}))
        for stream in list(self.streams):
            heard = [event for event in events if is_within(event[0], stream.path)]
            if any(is_within(stream.path, path) and "is_removed" in how for path, _, how in events):
                heard = [(stream.path, 0, {"is_root_changed"})]
            stream.send(heard)

    def drop_events(self):
        self._entries = self._look()
        for stream in list(self.streams):
            stream.send([(stream.path, 0, {"must_scan_subdirs"})])

    def _look(self):
        entries = {}
        for folder, folders, files in os.walk(self._top):
            for path in (os.path.join(folder, name) for name in (*folders, *files)):
                status = os.lstat(path)
                is_folder = stat.S_ISDIR(status.st_mode)
                state = ("is_directory",) if is_folder else ("is_file", status.st_ctime_ns)
                # Linux gives an inode out again, where macOS and so watchdog do not.
                entries[path, hash((path, status.st_ino, is_folder))] = state
        return entries


class _Stream:
    def __init__(self, running, path):
        self._running, self.path, self._stopped = running, path, threading.Event()

    def run(self, callback, started):
        self._callback = callback
        self._running.append(self)
        started()
        self._stopped.wait()
        self._running.remove(self)

    def stop(self):
        self._stopped.set()

    def send(self, events):
        if events and not self._stopped.is_set():
            self._callback(*map(list, zip(*events, strict=True)), [0] * len(events))
