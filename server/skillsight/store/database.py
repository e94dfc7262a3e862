"""The store's file, its schema, and locks that end with the process that holds them."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from skillsight.path_wording import slashed
from skillsight.store.records import now
from skillsight_protocol.errors import ErrorCode, SkillsightError

# Step n takes the schema from version n to n + 1. A step is never changed once it is released.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE trust (project BLOB PRIMARY KEY)",
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY, kind TEXT NOT NULL, request TEXT NOT NULL, job_id TEXT,
            status TEXT NOT NULL, reason TEXT, started REAL NOT NULL, finished REAL,
            remote TEXT, cancel_wanted INTEGER NOT NULL DEFAULT 0, rows TEXT)""",
        "CREATE INDEX runs_by_job ON runs (job_id)",
        "CREATE INDEX runs_by_status ON runs (status)",
        "CREATE TABLE output (run_id TEXT NOT NULL REFERENCES runs, text TEXT NOT NULL)",
        "CREATE INDEX output_by_run ON output (run_id)",
        """CREATE TABLE jobs (
            id TEXT PRIMARY KEY, request TEXT NOT NULL, schedule TEXT NOT NULL, zone TEXT NOT NULL,
            due REAL NOT NULL, failures INTEGER NOT NULL DEFAULT 0, paused TEXT)""",
        "CREATE TABLE adapter_sets (id INTEGER PRIMARY KEY, adapters TEXT NOT NULL)",
        """CREATE TABLE revisions (
            workspace BLOB NOT NULL, id TEXT NOT NULL, turn INTEGER NOT NULL,
            revision TEXT NOT NULL, text TEXT NOT NULL, calls TEXT NOT NULL, source TEXT NOT NULL,
            mounted TEXT NOT NULL, PRIMARY KEY (workspace, id, turn))""",
        """CREATE TABLE services (
            workspace BLOB NOT NULL, name TEXT NOT NULL, id TEXT NOT NULL, revisions TEXT NOT NULL,
            bound TEXT NOT NULL, slug TEXT, exposed TEXT, PRIMARY KEY (workspace, name))""",
        """CREATE TABLE steps (
            run_id TEXT NOT NULL REFERENCES runs, number INTEGER NOT NULL, status TEXT NOT NULL,
            facts TEXT NOT NULL, answer TEXT, PRIMARY KEY (run_id, number))""",
        "CREATE INDEX steps_by_status ON steps (run_id, status)",
    ),
    (
        """CREATE TABLE trigger_answers (
            workspace BLOB NOT NULL, host TEXT NOT NULL, query TEXT NOT NULL,
            conditions TEXT NOT NULL, picked TEXT NOT NULL, wanted INTEGER NOT NULL,
            error TEXT NOT NULL, asked REAL NOT NULL, reported REAL,
            PRIMARY KEY (workspace, host, query, conditions))""",
    ),
)
_PATIENCE_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

notices = logging.getLogger("skillsight.notices")
"""What the user has to hear, whoever asked. It goes to stderr, or to the editor."""


def store_path() -> Path:
    return user_data_path("skillsight", appauthor=False) / "store.sqlite"


@contextmanager
def transaction(write: bool = True) -> Iterator[sqlite3.Connection]:
    """Open the store for one transaction. Reading one that is not there does not create it."""
    path = store_path()
    if write:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        try:
            db = _begin(path, write)
        except sqlite3.DatabaseError as error:
            if not _set_aside(path, error):
                raise
            db = _begin(path, write)
        with closing(db):
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        hint = (
            "Try again." if _set_aside(path, error) else "Check the free space and the permissions."
        )
        raise SkillsightError(
            ErrorCode.IO_FAILED, f"The store `{slashed(path)}` failed: {error}.", hint
        ) from error


def _begin(path: Path, write: bool) -> sqlite3.Connection:
    name = path if write or path.exists() else ":memory:"
    with ExitStack() as stack:
        db = stack.enter_context(
            closing(sqlite3.connect(name, _PATIENCE_SECONDS, isolation_level=None))
        )
        db.row_factory = sqlite3.Row
        _migrate(db, path)
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        db.execute(
            "SELECT 1 FROM sqlite_master"
        )  # Or damage would show only in the caller's hands.
        stack.pop_all()
    return db


def _set_aside(path: Path, error: sqlite3.Error) -> bool:
    """Keep a damaged store under another name. Returns whether the error was one of damage."""
    if _code(error) not in _DAMAGE:
        return False
    (lock := Lock(path.with_suffix(".lock"))).acquire()
    try:
        if path.exists() and not _is_sound(path):  # Another process may have been quicker.
            kept = path.with_stem(f"store-damaged-{now():%Y%m%d-%H%M%S-%f}")
            with suppress(FileNotFoundError):
                Path(f"{path}-journal").rename(f"{kept}-journal")
            path.rename(kept)
            notices.warning(
                "Skillsight's store was damaged, and is kept as `%s`. The new one has no runs, "
                "jobs, trust, imported adapters or mounted workflows yet.",
                slashed(kept),
            )
    finally:
        lock.release()
    return True


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, _PATIENCE_SECONDS)) as db:
            return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        return _code(error) not in _DAMAGE


def _code(error: sqlite3.Error) -> int:
    """Return SQLite's primary error code, or 0 for an error of Python's own."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    def version() -> int:
        stored: int = db.execute("PRAGMA user_version").fetchone()[0]
        if stored > len(MIGRATIONS):
            store = f"The store `{slashed(path)}`"
            message = f"{store} is from a newer Skillsight, and was left as it is."
            raise SkillsightError(ErrorCode.UNAVAILABLE, message, "Upgrade Skillsight.")
        return stored

    if version() < len(MIGRATIONS):
        db.execute("BEGIN IMMEDIATE")
        for step in MIGRATIONS[version() :]:  # Another process may have been quicker.
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        db.execute("COMMIT")


class Lock:
    """SQLite's own file lock, which works on every system and is freed even by `kill -9`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._db: sqlite3.Connection | None = None

    def acquire(self, patience: float = _PATIENCE_SECONDS) -> bool:
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            self._db = sqlite3.connect(
                self._path, patience, isolation_level=None, check_same_thread=False
            )
            self._db.execute("PRAGMA journal_mode = OFF")
            self._db.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            self.release()
            if _code(error) != sqlite3.SQLITE_BUSY:
                message = f"The lock `{slashed(self._path)}` cannot be taken: {error}"
                raise OSError(message) from error
        return self._db is not None

    def release(self, remove: bool = False) -> None:
        if self._db:
            self._db.close()
            self._db = None
        if remove:
            with suppress(OSError):  # Windows refuses while another process looks at the lock.
                self._path.unlink()
