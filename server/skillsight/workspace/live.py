"""Keeping a workspace up to date on a thread of its own, for as long as a server runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from skillsight.workspace.workspace import Interests, Workspace
from skillsight_model.workspace.snapshot import Snapshot

_QUIET_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 2.0

logger = logging.getLogger(__name__)


class LiveWorkspace:
    """Both callbacks run on its thread. Nothing polls: it sleeps until something changes."""

    def __init__(
        self,
        workspace: Workspace,
        on_settled: Callable[[Snapshot, set[str]], object],
        on_trouble: Callable[[str], None],
    ) -> None:
        """`on_settled` gets the snapshot after each burst of changes, and the changed paths."""
        self._workspace, self._on_settled, self._on_trouble = workspace, on_settled, on_trouble
        self._condition = threading.Condition()
        self._changed: set[str] = set()
        self._extra: set[str] = set()
        self._due = self._stopping = False
        self._thread = threading.Thread(target=self._run, name="workspace", daemon=True)
        workspace.on_refresh = self._refreshed
        self._thread.start()

    def changed(self, paths: Iterable[str] = ()) -> None:
        """Note changes at these real paths."""
        with self._condition:
            self._changed.update(paths)
            self._due = True
            self._condition.notify()

    def watch_too(self, paths: set[str]) -> None:
        """Also report changes at these real paths, on which the snapshot itself does not rest."""
        with self._condition:
            if new := paths - self._extra:
                self._extra = self._extra | new
                self.changed(new)  # It may have changed since it was looked at.

    def stop(self) -> None:
        self._stopping = True
        self.changed()

    def _refreshed(self) -> None:
        if threading.current_thread() is not self._thread:
            self.changed()  # An operation made a new snapshot, which may need other watches.

    def _run(self) -> None:
        with self._fence():
            self._on_settled(self._workspace.snapshot, set())
            self._workspace.survey()
        from skillsight.workspace.watcher import Watcher  # The first answers need not wait for it.

        watcher = Watcher(lambda path: self.changed([path]), self._on_trouble)
        changed: set[str] = set()
        while not self._stopping:
            with self._fence():
                self._workspace.refresh(changed)
                # What changed between the walk and the start of a new watch made no event.
                unwatched = watcher.follow(self._interests(), changed)
                while unwatched:
                    self._workspace.refresh(unwatched, reread=False)
                    unwatched = watcher.follow(self._interests())
                self._on_settled(self._workspace.snapshot, changed)
            changed = self._next_burst()
        watcher.stop()

    def _interests(self) -> Interests:
        paths, trees = self._workspace.interests()
        return Interests(paths | self._extra, trees)

    def _next_burst(self) -> set[str]:
        with self._condition:
            self._condition.wait_for(lambda: self._due)
            deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
            while self._condition.wait(_QUIET_SECONDS) and time.monotonic() < deadline:
                pass
            changed, self._changed, self._due = self._changed, set(), False
            return changed

    @contextmanager
    def _fence(self) -> Iterator[None]:
        """A bug costs one update, not all later ones."""
        try:
            yield
        except Exception as error:
            logger.exception("Updating the workspace failed")
            self._on_trouble(f"Skillsight failed to take in a change ({error}). Its log has more.")
