"""Linux: one watch for each folder that is asked for, and for no other.

watchdog's observer would take a thread for each folder, or else whole trees with their
`node_modules`. It also keeps quiet when watches run out. So only its bindings are used.
"""

import ctypes
import os
import selectors
import struct
import threading
from collections.abc import Iterator

from watchdog.observers import inotify_c
from watchdog.observers.inotify_c import InotifyConstants as Flags
from watchdog.observers.inotify_c import WatchDescriptor

from skillsight.workspace.watching.watches import Listener

# Reading a file makes events too, which would keep the server busy with itself.
_ENTRY_CHANGES = (
    Flags.IN_CREATE | Flags.IN_DELETE | Flags.IN_MOVE | Flags.IN_MODIFY | Flags.IN_ATTRIB
)
_MASK = _ENTRY_CHANGES | Flags.IN_MOVE_SELF | Flags.IN_ONLYDIR | Flags.IN_DONT_FOLLOW
_EVENT_HEADER = struct.Struct("iIII")
_BUFFER_BYTES = 512 * 1024


class InotifyWatches:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._instance: int | None = None
        self._descriptors: dict[str, WatchDescriptor] = {}
        self._folders: dict[int, tuple[str, ...]] = {}
        """By descriptor. A folder that was just moved, or is mounted twice, has two paths."""
        self._stop_signal, self._stop_button = os.pipe()

    def add(self, folder: str) -> None:
        if self._instance is None:  # Not sooner, since the system may have none of these left.
            self._instance = _checked(inotify_c.inotify_init())
            os.set_inheritable(self._instance, False)
            threading.Thread(target=self._read, args=[self._instance], daemon=True).start()
        descriptor = inotify_c.inotify_add_watch(self._instance, os.fsencode(folder), _MASK)
        _checked(descriptor)
        self._folders[descriptor] = (*self._folders.get(descriptor, ()), folder)
        self._descriptors[folder] = descriptor

    def remove(self, folder: str) -> None:
        descriptor = self._descriptors.pop(folder)
        if others := tuple(path for path in self._folders[descriptor] if path != folder):
            self._folders[descriptor] = others
        elif self._instance is not None:
            del self._folders[descriptor]
            inotify_c.inotify_rm_watch(self._instance, descriptor)

    def stop(self) -> None:
        os.close(self._stop_button)
        if self._instance is None:
            os.close(self._stop_signal)

    def _read(self, instance: int) -> None:
        with selectors.PollSelector() as selector:
            selector.register(instance, selectors.EVENT_READ)
            selector.register(self._stop_signal, selectors.EVENT_READ)
            while all(ready.fd == instance for ready, _ in selector.select()):
                for event in _events(os.read(instance, _BUFFER_BYTES)):
                    self._pass_on(*event)
        os.close(instance)
        os.close(self._stop_signal)

    def _pass_on(self, descriptor: int, mask: int, name: str) -> None:
        if mask & Flags.IN_Q_OVERFLOW:
            self._listener.lost_events()
        for folder in self._folders.get(descriptor, ()):
            if name:
                self._listener.changed(os.path.join(folder, name), bool(mask & Flags.IN_ISDIR))
            else:  # The folder itself was moved, deleted or unmounted, or has new permissions.
                self._listener.changed(folder, True)


def _events(data: bytes) -> Iterator[tuple[int, int, str]]:
    """Yield the descriptor, the mask and the entry's name of each event. See inotify(7)."""
    end = 0
    while end < len(data):
        descriptor, mask, _, length = _EVENT_HEADER.unpack_from(data, end)
        start = end + _EVENT_HEADER.size
        end = start + length
        yield descriptor, mask, os.fsdecode(data[start:end].rstrip(b"\0"))


def _checked(result: int) -> int:
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
