"""Firing the jobs that are due, for as long as a process asks for that."""

import threading
from collections.abc import Callable, Iterator
from functools import partial

from skillsight.store import jobs, runs
from skillsight.store.records import now
from skillsight_protocol.errors import SkillsightError

# The wall clock jumps when a laptop wakes, and a job may be held by a process that has died.
_LONGEST_SLEEP_SECONDS, _SHORTEST_SLEEP_SECONDS = 30, 1

Start = Callable[[runs.Claim], None]


def due_claims() -> Iterator[runs.Claim]:
    """Claim each due job once, and one at a time, so that other processes take their share."""
    jobs.follow_clock()
    moment, first = now(), jobs.soonest()
    if first and first <= moment:
        runs.recover()
        yield from iter(partial(jobs.claim_due, moment), None)


class Scheduler:
    def __init__(self, start: Start, on_trouble: Callable[[str], None]) -> None:
        """`start` gets each run that this process has claimed."""
        self._start, self._on_trouble = start, on_trouble
        self._woken, self._stopping = threading.Event(), False

    def wake(self) -> None:
        """Look at the jobs again, since they may have changed."""
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()

    def work(self, idle_seconds: float | None = None) -> None:
        """Fire jobs until stopped. Without any, sleep until woken, or for `idle_seconds`."""
        trouble = None
        while not self._stopping:
            self._woken.clear()
            try:
                wait = self._fire()
            except SkillsightError as error:
                if trouble != (trouble := error.message):
                    self._on_trouble(f"Jobs cannot run. {error.with_hint}")
                wait = _LONGEST_SLEEP_SECONDS
            self._woken.wait(min(filter(None, (wait, idle_seconds)), default=None))

    def _fire(self) -> float | None:
        """Start what is due, and return how many seconds to sleep."""
        for claim in due_claims():
            self._start(claim)
            if self._stopping:
                break
        if (due := jobs.soonest()) is None:
            return None
        return min(
            max((due - now()).total_seconds(), _SHORTEST_SLEEP_SECONDS), _LONGEST_SLEEP_SECONDS
        )
