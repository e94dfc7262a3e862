"""Keeping a workspace up to date on a thread of its own, for as long as a server runs."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from skillsight.store.database import store_path
from skillsight.store.trust import trusted_projects
from skillsight.workspace.paths import Changes, outermost
from skillsight.workspace.watched_paths import Interests
from skillsight.workspace.workspace import Workspace
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import SkillsightError

if TYPE_CHECKING:
    from skillsight.workspace.watching.watcher import Watcher

_QUIET_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 2.0
_EVENTS_LOST = (
    "Files changed faster than the system could report, so Skillsight reads all skills again."
)

logger = logging.getLogger(__name__)


class _Burst(NamedTuple):
    changed: set[str]
    newly_watched: set[str]
    """The paths from `watch_too`, which may have changed since they were looked at."""


class LiveWorkspace:
    """Both callbacks run on its thread, which sleeps until something changes."""

    def __init__(
        self,
        workspace: Workspace,
        on_settled: Callable[[Snapshot, set[str]], object],
        on_trouble: Callable[[str], None],
    ) -> None:
        """`on_settled` gets the snapshot after each burst of changes, and the changed paths."""
        self._workspace, self._on_settled, self._on_trouble = workspace, on_settled, on_trouble
        self._condition = threading.Condition()
        self._burst = _Burst(set(), set())
        self._extra = {os.path.realpath(store_path())}  # Other processes change trust and jobs.
        self._trusted = _trusted_now()
        self._interests: Interests | None = None
        self._settled: Snapshot | None = None
        self._warnings: set[str] = set()
        self._due = self._stopping = self._has_lost_events = False
        self._thread = threading.Thread(target=self._run, name="workspace", daemon=True)
        workspace.on_refresh = self._refreshed
        self._thread.start()

    def changed(self, paths: Iterable[str]) -> None:
        """Note changes that an editor reports, at these real paths. Most concern no skill."""
        interests = self._interests
        if relevant := [
            path for path in paths if not interests or interests.counts_if_reported(path)
        ]:
            self._wake(*relevant)

    def _wake(self, *paths: str) -> None:
        with self._condition:
            self._burst.changed.update(paths)
            self._due = True
            self._condition.notify()

    def watch_too(self, paths: set[str]) -> None:
        """Also report changes at these real paths, on which the snapshot itself does not rest."""
        with self._condition:
            if new := paths - self._extra:
                self._extra = self._extra | new
                self._burst.newly_watched.update(new)
                self._wake()

    def stop(self) -> None:
        self._stopping = True
        self._wake()

    def _refreshed(self) -> None:
        if threading.current_thread() is not self._thread:
            self._wake()  # An operation made a new snapshot, which may need other watches.

    def _lost_events(self) -> None:
        self._has_lost_events = True
        self._wake()

    def _run(self) -> None:
        self._survives(lambda: self._on_settled(self._workspace.snapshot, set()))
        self._survives(self._workspace.survey)
        # Importing watchdog takes long, and the first answers need not wait for it.
        from skillsight.workspace.watching.watcher import Watcher

        watcher = Watcher(self._wake, self._lost_events, self._warn_once)
        burst = _Burst(set(), set())
        while not self._stopping:
            if not self._survives(self._take_in, watcher, burst):
                # The workspace starts afresh after a failure, so one that was chance is mended now.
                self._survives(self._take_in, watcher, burst)
            burst = self._next_burst()
        watcher.stop()

    def _take_in(self, watcher: "Watcher", burst: _Burst) -> None:
        if self._has_lost_events:
            self._has_lost_events = False
            self._warn_once(_EVENTS_LOST)
            disks = outermost(self._renewed_interests().paths)
            burst.changed.update(disks, self._extra)
        self._follow_trust()
        if not (burst.changed and all(map(self._workspace.is_indifferent_to, burst.changed))):
            self._workspace.refresh(burst.changed)
        changes = Changes(burst.changed)
        # What changed between a walk and the start of a new watch made no event.
        while unseen := watcher.follow(self._renewed_interests(), changes):
            self._follow_trust()
            self._workspace.refresh(unseen, reread=False)
            burst.newly_watched.update(filter(Changes(unseen).covers, self._extra))
            changes = Changes(())
        snapshot, paths = self._workspace.snapshot, burst.changed | burst.newly_watched
        # A running agent rewrites its record of use all the time, mostly for other reasons.
        if snapshot is not self._settled or not paths or paths - self._workspace.usage_paths:
            self._on_settled(snapshot, paths)
            self._settled = snapshot

    def _renewed_interests(self) -> Interests:
        self._interests = self._workspace.interests(self._extra)
        return self._interests

    def _follow_trust(self) -> None:
        if (trusted := _trusted_now()) != self._trusted:
            self._workspace.reload()  # Which links may be followed depends on it.
            self._trusted = trusted

    def _next_burst(self) -> _Burst:
        with self._condition:
            self._condition.wait_for(lambda: self._due)
            deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
            while self._condition.wait(_QUIET_SECONDS) and time.monotonic() < deadline:
                pass
            burst, self._burst, self._due = self._burst, _Burst(set(), set()), False
            return burst

    def _survives(self, work: Callable[..., object], *arguments: object) -> bool:
        """A bug costs one update, not all later ones."""
        try:
            work(*arguments)
        except Exception as error:
            logger.exception("Updating the workspace failed")
            self._warn_once(f"Skillsight failed to take in a change ({error}). Its log has more.")
            return False
        return True

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self._on_trouble(message)


def _trusted_now() -> frozenset[str]:
    try:
        return trusted_projects()
    except (SkillsightError, OSError):  # A store that cannot be read grants no trust.
        return frozenset()
