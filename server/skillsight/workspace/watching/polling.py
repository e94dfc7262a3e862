"""For folders that the system cannot watch at a fair price: looking at them again and again."""

import threading
import time

from skillsight.workspace.disk import Signature, list_folder, signature_of
from skillsight.workspace.links import is_folder_entry
from skillsight.workspace.watching.watches import Listener

_SHORTEST_PAUSE_SECONDS = 1.0
_PAUSE_PER_SECOND_OF_WORK = 50

_Listing = dict[str, tuple[bool, Signature | None]]
"""By path: whether it is a folder, and what tells it from another version."""


class PolledWatches:
    """Its thread exists only once a folder is added."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._listings: dict[str, _Listing] = {}
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._poll, name="polling", daemon=True)

    def add(self, folder: str) -> None:
        with self._lock:
            self._listings[folder] = _listing(folder)
        if not self._thread.is_alive():
            self._thread.start()

    def remove(self, folder: str) -> None:
        with self._lock:
            del self._listings[folder]

    def stop(self) -> None:
        self._stopped.set()

    def _poll(self) -> None:
        pause = _SHORTEST_PAUSE_SECONDS
        while not self._stopped.wait(pause):
            started = time.thread_time()
            for folder in list(self._listings):
                self._compare(folder)
            work = time.thread_time() - started
            pause = max(_SHORTEST_PAUSE_SECONDS, work * _PAUSE_PER_SECOND_OF_WORK)

    def _compare(self, folder: str) -> None:
        with self._lock:
            if (before := self._listings.get(folder)) is None:
                return
            try:
                now = _listing(folder)
            except OSError:
                now = {}
            self._listings[folder] = now
        for path, (is_folder, _) in before.items() ^ now.items():
            self._listener.changed(path, is_folder)


def _listing(folder: str) -> _Listing:
    """A folder's times change with its entries, so only its inode tells that it was replaced."""
    return {
        entry.path: (True, entry.inode())
        if is_folder_entry(entry)
        else (False, signature_of(entry.path))
        for entry in list_folder(folder).values()
    }
