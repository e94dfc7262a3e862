"""Runs, syncs and other long work in standard LSP, for editors without our plug-in too."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from skillsight.lsp.editor import Editor
from skillsight.operations import run_history
from skillsight.operations.services import changes
from skillsight.progress import followed
from skillsight_model.wording import as_plain_text
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.runs import CreatedJob, Run, RunIdParams, RunUpdated
from skillsight_protocol.services import SyncResult

T = TypeVar("T")


async def with_progress(editor: Editor, work: Callable[[], T]) -> T:
    """Do work on a thread. If it reports steps, they show as progress that can be cancelled."""
    stop, steps = threading.Event(), asyncio.Queue[str]()

    async def show() -> None:
        progress, token = editor.transport.work_done_progress, str(uuid4())
        message = await steps.get()
        if message and await _begin(editor, token, "Skillsight", stop.set):
            while message:
                progress.report(token, lsp.WorkDoneProgressReport(message=as_plain_text(message)))
                message = await steps.get()
            progress.end(token, lsp.WorkDoneProgressEnd())

    editor.keep(show())
    try:
        with followed(lambda message: editor.soon(steps.put_nowait, message), stop):
            return await asyncio.to_thread(work)
    finally:
        stop.set()  # If the request was cancelled, or the client has gone, the thread ends too.
        steps.put_nowait("")


async def _begin(editor: Editor, token: str, title: str, cancel: Callable[[], object]) -> bool:
    """Returns whether the client shows progress."""
    progress = editor.transport.work_done_progress
    window = editor.transport.client_capabilities.window
    if not (window and window.work_done_progress):
        return False
    try:
        await progress.create_async(token)
    except JsonRpcException:
        return False
    progress.begin(token, lsp.WorkDoneProgressBegin(title, cancellable=True))
    progress.tokens[token].add_done_callback(lambda future: future.cancelled() and cancel())
    return True


class Announcer:
    """Shows runs as progress, and tells a plain editor of results. It runs on the loop alone."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._following: dict[str, asyncio.Queue[RunUpdated]] = {}

    def heard(self, news: object) -> None:
        """Show a notification or a result, if it is one that the user should hear of."""
        if isinstance(news, RunUpdated):
            if news.run.run_id not in self._following:
                self._following[news.run.run_id] = asyncio.Queue()
                self._editor.keep(self._follow(news.run))
            self._following[news.run.run_id].put_nowait(news)
        elif self._editor.has_plugin:
            return
        elif isinstance(news, CreatedJob):
            self._editor.tell(f"{news.target.id} will run on the schedule “{news.schedule}”.")
        elif isinstance(news, SyncResult):
            lost = [
                f"{problem.item}: {problem.message}"
                for problem in news.problems
                if problem.severity == "error"
            ]
            if news.failure or lost:
                self._editor.warn(" ".join(filter(None, (news.failure, news.status, *lost[:3]))))
            elif changed := changes(news):
                self._editor.tell(" ".join([news.status, *changed]))

    async def _follow(self, run: Run) -> None:
        progress, token = self._editor.transport.work_done_progress, f"run-{run.run_id}"
        cancel = partial(self._editor.in_background, self._cancel, run)
        shown = await _begin(self._editor, token, run.target.id, cancel)
        while (update := await self._following[run.run_id].get()).run.status == "running":
            lines = update.appended.strip().splitlines() or [step.id for step in update.run.steps]
            if shown and lines:
                progress.report(token, lsp.WorkDoneProgressReport(message=lines[-1][-80:]))
            for question in (
                () if self._editor.has_plugin else run_history.new_questions(update.run)
            ):
                from skillsight.lsp.questions import put_question  # It imports workflows.

                self._editor.keep(put_question(self._editor, update.run, question))
        del self._following[run.run_id]
        if shown:
            progress.end(token, lsp.WorkDoneProgressEnd(message=update.run.status))
        if not self._editor.has_plugin:
            self._conclude(update.run)

    def _cancel(self, run: Run) -> None:
        with suppress(SkillsightError):  # It has ended meanwhile.
            run_history.cancel_run(self._editor.session, RunIdParams(run.run_id))

    def _conclude(self, run: Run) -> None:
        if run.status == "success" and run.job_id:
            self._editor.tell(
                f"The job {run.target.id} has a new result: `skillsight runs {run.run_id}`."
            )
        elif run.status == "success":
            self._editor.in_background(
                run_history.open_run, self._editor.session, RunIdParams(run.run_id)
            )
        elif run.status != "canceled":
            self._editor.warn(f"{run.target.id}: {run.status}. {run.reason}")
