"""Making many runs, a few at a time, until all are done or the agent keeps failing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from attrs import define

from skillsight import progress
from skillsight.store.records import now
from skillsight_model.hosts.trial import Failed, Picked
from skillsight_model.triggers.lineups import Lineup
from skillsight_model.triggers.scores import Answers

MOST_FAILURES = 3
"""After so many requests in a row have failed, the rest are not tried."""
_BEAT_SECONDS = 0.1


@define(eq=False)
class Request:
    """One request under one set of conditions, however many cases share it."""

    lineup: Lineup
    query: str
    answers: Answers
    is_result: bool
    """False if it is only being tried, and is no skill's last result."""

    @property
    def missing(self) -> int:
        return 0 if self.answers.error else max(0, self.answers.wanted - len(self.answers.picked))


Ask = Callable[[Lineup, str], Awaitable[Picked | Failed]]


class Batch:
    def __init__(
        self, requests: Sequence[Request], ask: Ask, on_answer: Callable[[Request], None]
    ) -> None:
        self._ask, self._on_answer = ask, on_answer
        runs = [request for request in requests for _ in range(request.missing)]
        self._waiting, self._planned, self._failures = iter(runs), len(runs), 0
        self.made = 0
        self.stopped = ""
        """Why it gave up."""

    async def run(self, jobs: int) -> None:
        """A cancel ends the runs that are under way. Those that are done have been passed on."""
        progress.step(f"0 of {self._planned:,} runs")
        workers = [asyncio.create_task(self._work()) for _ in range(jobs)]
        try:
            while not self.stopped:
                done, busy = await asyncio.wait(workers, timeout=_BEAT_SECONDS)
                for worker in done:
                    worker.result()
                if not busy:
                    break
                progress.step()
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self) -> None:
        for request in self._waiting:
            if self.stopped:
                return
            if not request.answers.error:
                self._take(request, await self._ask(request.lineup, request.query))

    def _take(self, request: Request, ending: Picked | Failed) -> None:
        answers = request.answers._replace(asked=now().timestamp())
        if isinstance(ending, Picked):
            picked = ending.skill and request.lineup.name_for(ending.skill)
            request.answers, self._failures = answers._replace(picked=(*answers.picked, picked)), 0
        elif not answers.error:
            request.answers = answers._replace(error=ending.reason)
            self._failures += 1
            if self._failures == MOST_FAILURES:
                self.stopped = f"It stopped after {MOST_FAILURES} requests in a row had failed."
        self.made += 1
        self._on_answer(request)
        progress.step(f"{self.made:,} of {self._planned:,} runs")
