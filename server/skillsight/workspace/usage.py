"""Reading the agents' counts of use. Their files hold secrets, of which nothing is kept."""

import os
import stat
import time
from collections.abc import Mapping

from skillsight_model.hosts.usage import Usage, UsageRecord
from skillsight_model.workspace.layout import Layout

_MOST_BYTES = 256 << 20
_CLOCK_STEP_SECONDS = 3600


class UsageReader:
    """Reads a record again only when it has changed."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        """Where records are looked for, which is what has to be watched."""
        self._known: dict[str, tuple[tuple[int, int, int], Usage]] = {}

    def read(self, layout: Layout) -> Mapping[str, Usage]:
        """By agent. Most changes to a record leave this equal, and so cost no new snapshot."""
        usage, sought = {}, set()
        for view in layout.views[str(layout.folders[0])]:
            if record := view.host.usage:
                paths = list(map(str, record.paths(layout.machine)))
                sought.update(paths)
                if path := next(filter(os.path.exists, paths), None):
                    usage[view.host.id] = _dated(self._read(path, record))
        self.paths = sought
        return usage

    def _read(self, path: str, record: UsageRecord) -> Usage:
        try:
            status = os.stat(path)
        except OSError:
            return Usage(unreadable=path)
        version = status.st_ino, status.st_mtime_ns, status.st_size
        if path not in self._known or self._known[path][0] != version:
            self._known[path] = version, _parse(path, status, record)
        return self._known[path][1]


def _parse(path: str, status: os.stat_result, record: UsageRecord) -> Usage:
    if not stat.S_ISREG(status.st_mode) or status.st_size > _MOST_BYTES:
        return Usage(unreadable=path)
    try:
        with open(path, "rb") as file:
            return Usage(record.uses(file.read()))
    except (OSError, ValueError, RecursionError):  # The error is dropped, as it quotes the file.
        return Usage(unreadable=path)


def _dated(usage: Usage) -> Usage:
    now = time.time()
    return usage._replace(now=now - now % _CLOCK_STEP_SECONDS) if usage.uses else usage
