"""Reading the agents' session logs for the use of skills. Only names, counts and times are kept."""

import glob
import os
import stat
from collections import defaultdict
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from skillsight.workspace.disk import Signature, signature, signature_of
from skillsight_model import limits
from skillsight_model.hosts.usage import Usage, Use
from skillsight_model.hosts.use_logs import UseLog, use_log
from skillsight_model.status.uses import Records, total
from skillsight_model.workspace.snapshot import Snapshot

_REMEMBERED_FILES = 50_000
_LOCK_WAIT_SECONDS = 0.5


class _Counted(NamedTuple):
    uses: frozenset[tuple[str, Use]] = frozenset()
    size: int = 0
    """How many bytes were read for it."""
    is_whole: bool = True
    is_readable: bool = True


def all_usage(snapshot: Snapshot) -> Records:
    return {host_id: usage for host_id, usage in read_records(snapshot).items() if usage.uses}


def read_records(snapshot: Snapshot, asked_host: str | None = None) -> dict[str, Usage]:
    """For each agent in use or asked for, also for one whose record is empty or unreadable."""
    records = dict(snapshot.usage)
    for view in snapshot.all_views():
        if (view.in_use or view.host.id == asked_host) and (log := use_log(view.host.id)):
            records[view.host.id] = _read_log(log, str(log.folder(snapshot.layout.machine)))
    return records


def _read_log(log: UseLog, folder: str) -> Usage:
    logged: set[tuple[str, Use]] = set()
    room, is_whole, unreadable = limits.USE_LOG_BYTES, True, ""
    for path, status in _newest_first(folder, log.files):
        if room <= 0:
            is_whole = False
            break
        counted = _count(log, path, signature(status), signature_of(f"{path}-wal"))
        logged |= counted.uses
        room -= counted.size
        is_whole &= counted.is_whole
        unreadable = unreadable if counted.is_readable else path
    by_skill = defaultdict(list)
    for skill, use in logged:
        by_skill[skill].append(use)
    uses = {skill: total(uses) for skill, uses in by_skill.items()}
    return Usage(uses, unreadable=unreadable, partial=bool(unreadable) or not is_whole)


def _newest_first(folder: str, pattern: str) -> list[tuple[str, os.stat_result]]:
    files = []
    for name in glob.iglob(pattern, root_dir=folder, recursive=True):
        path = os.path.join(folder, name)
        with suppress(OSError):  # A link may lead nowhere, and agents delete old sessions.
            if stat.S_ISREG((status := os.stat(path)).st_mode):
                files.append((path, status))
    return sorted(files, key=lambda file: -file[1].st_mtime_ns)


@lru_cache(maxsize=_REMEMBERED_FILES)
def _count(log: UseLog, path: str, version: Signature, journal: Signature | None) -> _Counted:
    """The signatures make a server read a file again only when it has changed."""
    try:
        return _count_rows(log, path, bool(journal)) if log.query else _count_lines(log, path)
    except OSError:
        return _Counted(is_readable=False)


def _count_lines(log: UseLog, path: str) -> _Counted:
    with open(path, "rb") as file:
        skipped = max(0, os.fstat(file.fileno()).st_size - limits.USE_LOG_BYTES)
        file.seek(skipped)
        content = file.read()
    return _Counted(frozenset(log.uses_in(content)), len(content), is_whole=not skipped)


def _count_rows(log: UseLog, path: str, has_journal: bool) -> _Counted:
    import sqlite3  # Few agents have a database.

    # Even a reader creates the journal's files, unless it is told that nobody is writing.
    uri = f"{Path(path).as_uri()}?{'mode=ro' if has_journal else 'immutable=1'}"
    uses: set[tuple[str, Use]] = set()
    size = 0
    try:
        with closing(sqlite3.connect(uri, _LOCK_WAIT_SECONDS, uri=True)) as database:
            database.text_factory = bytes
            rows = database.execute(log.query)
            while size < limits.USE_LOG_BYTES and (batch := rows.fetchmany(100)):
                content = b"\n".join(line for (line,) in batch if line)
                uses |= log.uses_in(content)
                size += len(content)
            return _Counted(frozenset(uses), size, is_whole=rows.fetchone() is None)
    except sqlite3.Error:  # The error is dropped, as it may quote the file.
        return _Counted(is_readable=False)
