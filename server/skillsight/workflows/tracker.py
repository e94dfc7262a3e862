"""A run's steps on their way to the store, and the user's answers on their way back."""

import asyncio
from typing import Any

from skillsight import web
from skillsight.store import runs, steps
from skillsight.store.records import WAITING, StepRecord, now
from skillsight_protocol.run_status import RunStatus


class Tracker:
    """A run can take thousands of steps a second, so they are stored in batches."""

    def __init__(self, run_id: str, secrets: tuple[str, ...]) -> None:
        self._run_id, self._secrets = run_id, secrets
        self._steps: list[StepRecord] = []
        self._changed: set[int] = set()
        self._waiting: dict[int, asyncio.Future[steps.Answer]] = {}

    def __len__(self) -> int:
        return len(self._steps)

    def begin(self, path: str, kind: str, workflow: str, revision: str, attempt: int) -> int:
        number = len(self._steps) + 1
        started = now().timestamp()
        self._steps.append(StepRecord(number, path, kind, workflow, revision, attempt, started))
        self._changed.add(number)
        return number

    def end(
        self, number: int, status: RunStatus, output: str = "", error: str | None = None
    ) -> None:
        self._update(
            number,
            status=status.value,
            output=self._clean(output)[: runs.PREVIEW_CHARACTERS],
            error=error and self._clean(error),
            finished=now().timestamp(),
            subject="",
        )

    async def ask(self, number: int, prompt: str, subject: str) -> steps.Answer:
        self._update(
            number, status=WAITING, prompt=self._clean(prompt), subject=self._clean(subject)
        )
        self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            return await self._waiting[number]
        finally:
            del self._waiting[number]

    def sync(self) -> tuple[StepRecord, ...]:
        """Store the steps that have changed and return them. Also take in the user's answers."""
        changed = tuple(self._steps[number - 1] for number in sorted(self._changed))
        if changed:
            steps.save(self._run_id, changed)
            self._changed.clear()
        for number, answer in steps.answers(self._run_id).items() if self._waiting else ():
            if (waiting := self._waiting.get(number)) and not waiting.done():
                waiting.set_result(answer)
        return changed

    def _update(self, number: int, **facts: Any) -> None:
        self._steps[number - 1] = self._steps[number - 1]._replace(**facts)
        self._changed.add(number)

    def _clean(self, text: str) -> str:
        return web.redacted(text, self._secrets).encode(errors="replace").decode()
