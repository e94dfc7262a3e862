"""What the server does unasked: jobs, the catalog's sync, and news of runs and of the listing.

It is imported after the first answers, which it would delay by a twentieth.
"""

import threading

from skillsight.lsp import rename
from skillsight.lsp.diagnostics import Publisher
from skillsight.lsp.editor import Editor
from skillsight.lsp.progress import Announcer
from skillsight.operations.assistant import announce
from skillsight.operations.jobs import scheduler_of
from skillsight.operations.live_runs import stop_runs
from skillsight.operations.services import catalog_sync
from skillsight_model.user_only_settings import CatalogSource
from skillsight_model.workspace.listings import work_out_listings
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import prepare
from skillsight_protocol.run_status import RunStatus
from skillsight_protocol.services import ServicesParams, SyncResult
from skillsight_protocol.skills import WORKSPACE_CHANGED, WorkspaceChanged


class Upkeep:
    def __init__(self, editor: Editor, publisher: Publisher) -> None:
        self._editor, self._publisher = editor, publisher
        self._catalog: CatalogSource | None = None
        self.announcer = Announcer(editor)
        editor.on_news = self._heard
        self._scheduler = scheduler_of(editor.session, editor.warn)
        threading.Thread(target=self._scheduler.work, name="jobs", daemon=True).start()

    def stop(self) -> None:
        self._scheduler.stop()
        reason = "The editor that ran it closed or lost its connection."
        stop_runs(self._editor.session, RunStatus.INTERRUPTED, reason)

    def settled(self, snapshot: Snapshot, paths: set[str]) -> None:
        """Called on the workspace's thread, after each burst of changes."""
        editor, source = self._editor, snapshot.layout.settings.catalog
        # A rename that came before the first listing waits a turn, so that it is announced.
        if editor.renames and editor.session.announced:
            rename.follow_renames(editor)
            snapshot = editor.snapshot
        if source != self._catalog:
            self._catalog = source
            if source:
                editor.soon(editor.in_background, catalog_sync, editor.session, ServicesParams())
        self._scheduler.wake()
        for skill in snapshot.skills.values():  # What follows needs all of this, and cannot pause.
            if not skill.memo:
                editor.transport.pace.give_way()
                prepare(snapshot, skill)
        editor.session.workspace.give_way = editor.transport.pace.give_way
        announce(editor.session)
        self._publisher.settled(snapshot, paths)
        work_out_listings(snapshot)
        if editor.shows_scores or any(path.endswith(".json") for path in paths):
            editor.refresh_lenses()
        if editor.has_plugin:
            editor.notify(WORKSPACE_CHANGED, WorkspaceChanged())

    def _heard(self, news: object) -> None:
        self.announcer.heard(news)
        if isinstance(news, SyncResult):
            self._publisher.catalog_changed()
