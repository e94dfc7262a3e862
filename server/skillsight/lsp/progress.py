"""Runs and syncs in standard LSP, so that an editor without our plug-in can follow them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from skillsight.lsp.editor import Editor
from skillsight.operations import history
from skillsight.operations.services import changes
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.runs import CreatedJob, Run, RunIdParams, RunUpdated
from skillsight_protocol.services import SyncResult


class Announcer:
    """All its methods run on the loop."""

    def __init__(self, editor: Editor, in_background: Callable[..., None]) -> None:
        self._editor, self._in_background = editor, in_background
        self._following: dict[str, asyncio.Queue[RunUpdated]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def heard(self, news: object) -> None:
        """Takes any notification or result."""
        if isinstance(news, RunUpdated):
            if news.run.run_id not in self._following:
                self._following[news.run.run_id] = asyncio.Queue()
                self._tasks.add(task := asyncio.create_task(self._follow(news.run)))
                task.add_done_callback(self._tasks.discard)
            self._following[news.run.run_id].put_nowait(news)
        elif self._editor.has_plugin:
            return
        elif isinstance(news, CreatedJob):
            self._editor.tell(f"{news.target.id} will run on the schedule “{news.schedule}”.")
        elif isinstance(news, SyncResult):
            lost = [
                f"{each.item}: {each.message}" for each in news.problems if each.severity == "error"
            ]
            if news.failure or lost:
                self._editor.warn(" ".join(filter(None, (news.failure, news.status, *lost[:3]))))
            elif changed := changes(news):
                self._editor.tell(" ".join([news.status, *changed]))

    async def _follow(self, run: Run) -> None:
        progress, token = self._editor.transport.work_done_progress, f"run-{run.run_id}"
        shown = await self._begin(token, run)
        while (update := await self._following[run.run_id].get()).run.status == "running":
            if shown and (lines := update.appended.strip().splitlines()):
                progress.report(token, lsp.WorkDoneProgressReport(message=lines[-1][-80:]))
        del self._following[run.run_id]
        if shown:
            progress.end(token, lsp.WorkDoneProgressEnd(message=update.run.status))
        if not self._editor.has_plugin:
            self._conclude(update.run)

    async def _begin(self, token: str, run: Run) -> bool:
        transport = self._editor.transport
        window = transport.client_capabilities.window
        if not (window and window.work_done_progress):
            return False
        try:
            await transport.work_done_progress.create_async(token)
        except JsonRpcException:
            return False

        def cancelled(future: Future[Any]) -> None:
            if future.cancelled():
                self._in_background(self._cancel, run)

        transport.work_done_progress.begin(
            token, lsp.WorkDoneProgressBegin(run.target.id, cancellable=True)
        )
        transport.work_done_progress.tokens[token].add_done_callback(cancelled)
        return True

    def _cancel(self, run: Run) -> None:
        with suppress(SkillsightError):  # It has ended meanwhile.
            history.cancel_run(self._editor.session, RunIdParams(run.run_id))

    def _conclude(self, run: Run) -> None:
        if run.status == "success" and run.job_id:
            self._editor.tell(
                f"The job {run.target.id} has a new result: `skillsight runs {run.run_id}`."
            )
        elif run.status == "success":
            self._in_background(history.open_run, self._editor.session, RunIdParams(run.run_id))
        elif run.status != "canceled":
            self._editor.warn(f"{run.target.id}: {run.status}. {run.reason}")
