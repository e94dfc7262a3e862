"""What a run's outcome means for its job."""

from datetime import datetime, timedelta
from typing import NamedTuple

_BACK_OFF = (timedelta(minutes=1), timedelta(minutes=5))


class Progress(NamedTuple):
    due: datetime
    failures: int = 0
    """Failed runs in a row."""
    paused: str | None = None
    """Why it does not run."""


def after_failure(progress: Progress, now: datetime, reason: str) -> Progress:
    """Try again soon, or at the next regular time if that comes first. Then give up."""
    failures = progress.failures + 1
    if failures > len(_BACK_OFF):
        return Progress(
            progress.due, failures, f"{failures} runs in a row failed. The last: {reason}"
        )
    return Progress(min(progress.due, now + _BACK_OFF[failures - 1]), failures, progress.paused)


def after_interruption(progress: Progress, now: datetime) -> Progress:
    """An editor that closes or reloads is no fault of the job, so it is only tried again soon."""
    return progress._replace(due=min(progress.due, now + _BACK_OFF[0]))
