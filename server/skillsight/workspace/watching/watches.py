"""What each way of watching offers."""

from collections.abc import Callable
from typing import NamedTuple, Protocol


class Listener(NamedTuple):
    """Both are called on other threads."""

    changed: Callable[[str, bool], None]
    """Gets a path, and whether it is or was a folder."""
    lost_events: Callable[[], None]


class Watches(Protocol):
    def add(self, folder: str) -> None:
        """Raises `OSError` if the folder is gone or closed to us, or no watch is left."""

    def remove(self, folder: str) -> None: ...

    def stop(self) -> None: ...
