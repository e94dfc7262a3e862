"""Seeing runs through: each on a thread of its own, with its output stored and passed on."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

from skillsight import web
from skillsight.path_wording import system_message
from skillsight.store import runs
from skillsight.store.records import Outcome, RunRecord, StepRecord
from skillsight_model import limits
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.run_status import RunStatus

_BEAT_SECONDS = 0.1

logger = logging.getLogger(__name__)


class Work(NamedTuple):
    do: Callable[[Callable[[str], None]], Coroutine[Any, Any, Outcome]]
    """Does the work. Its argument is the function that takes its output."""
    seconds: float | None = None
    secrets: tuple[str, ...] = ()
    """The variables whose values must appear in nothing that is stored or sent."""
    may_be_silent: bool = False
    """Whether it can succeed without output, as an agent cannot."""
    sync_steps: Callable[[], tuple[StepRecord, ...]] = tuple
    """Stores the steps that have changed, and returns them."""


class _Output:
    """Text on its way to the store: capped, and with no credential in it, even a split one."""

    def __init__(self, secrets: tuple[str, ...]) -> None:
        self.secrets, self._parts, self._room = secrets, [""], limits.OUTPUT_BYTES
        self.empty = True

    def write(self, text: str) -> None:
        if self._room >= 0:
            data = text.encode(errors="replace")
            self._parts.append(data[: self._room].decode(errors="ignore"))
            self._room -= len(data)
            self.empty &= not text.strip()
            if self._room < 0:
                self._parts.append(
                    f"\n\n[Only the first {limits.OUTPUT_BYTES // limits.MIB} MiB are kept.]\n"
                )

    def take(self, last: bool = False) -> str:
        text = web.redacted("".join(self._parts), self.secrets)
        held = 0 if last else web.begun_secret(text, self.secrets)
        self._parts = [text[len(text) - held :]]
        return text[: len(text) - held]


class Runner:
    def __init__(self, on_update: Callable[[RunRecord, str], None]) -> None:
        """`on_update` gets a run and its new output, on the run's thread."""
        self._on_update = on_update
        # Not `Thread.join`, which Ctrl+C can leave believing that its thread has ended.
        self._ended: dict[str, threading.Event] = {}
        self._stopping: Outcome | None = None

    def start(self, claim: runs.Claim, plan: Callable[[], Work]) -> None:
        """Start a run on its own thread. If `plan` refuses, that is the run's failure."""
        self._ended[claim.run.id] = threading.Event()
        threading.Thread(target=self._see_through, args=(claim, plan), name="run").start()

    def wait(self, run_id: str | None = None, seconds: float | None = None) -> None:
        """Wait until this run has ended, or without an id all runs, but at most `seconds` each."""
        for own_id, ended in list(self._ended.items()):
            if run_id in (None, own_id):
                ended.wait(seconds)

    def stop(self, outcome: Outcome) -> None:
        """End every run with this outcome."""
        self._stopping = outcome
        self.wait()

    def _see_through(self, claim: runs.Claim, plan: Callable[[], Work]) -> None:
        run, work, output = claim.run, None, _Output(())
        try:
            try:
                self._on_update(run, "")
                work = plan()
                output = _Output(work.secrets)
                outcome = asyncio.run(self._watch(run, work, output))
                if outcome.status is RunStatus.SUCCESS and output.empty and not work.may_be_silent:
                    outcome = Outcome(RunStatus.FAILED, "It ended without an answer.")
            except SkillsightError as error:
                outcome = Outcome(RunStatus.FAILED, error.with_hint)
            except web.WebError as error:
                outcome = Outcome(RunStatus.FAILED, str(error))
            except OSError as error:
                outcome = Outcome(RunStatus.FAILED, system_message(error))
            except Exception as error:
                logger.exception("A run failed")
                outcome = Outcome(RunStatus.FAILED, f"Skillsight itself failed: {error!r}")
            reason = (
                outcome.reason
                and web.redacted(outcome.reason, output.secrets).encode(errors="replace").decode()
            )
            rest, steps = output.take(last=True), work.sync_steps() if work else ()
            ended = runs.finish(run.id, outcome._replace(reason=reason), rest)
            self._on_update(ended._replace(steps=steps), rest)
        finally:
            claim.lock.release(remove=True)
            self._ended.pop(run.id).set()

    async def _watch(self, run: RunRecord, work: Work, output: _Output) -> Outcome:
        loop = asyncio.get_running_loop()
        task, started = asyncio.create_task(work.do(output.write)), loop.time()
        ending = None
        try:
            while not ending and not (await asyncio.wait([task], timeout=_BEAT_SECONDS))[0]:
                text = output.take()
                ending = (
                    Outcome(RunStatus.CANCELED, "It was cancelled.")
                    if runs.append(run.id, text)
                    else self._stopping
                )
                if (steps := work.sync_steps()) or text:
                    self._on_update(runs.preview(run.id)._replace(steps=steps), text)
                if work.seconds and loop.time() - started > work.seconds:
                    ending = Outcome(
                        RunStatus.TIMEOUT,
                        f"It took longer than `agent.timeout`, {work.seconds:g} seconds.",
                    )
        finally:
            task.cancel()
            await asyncio.wait([task])
        if not (ending and task.cancelled()):
            return task.result()
        # Nothing stops a run in the cloud. It can be picked up later, or be given up by a cancel.
        return ending._replace(status=RunStatus.PENDING) if runs.find(run.id).remote else ending
