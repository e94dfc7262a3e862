"""Background work gives way to the user. Python runs one thread at a time, so it has to stop."""

import time

_QUIET_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 0.5
_TURN_SECONDS = 0.05


class Pace:
    def __init__(self) -> None:
        self._heard = self._paused_since = self._turn_until = 0.0

    def heard(self, answer_seconds: float = 0) -> None:
        """The client has sent something, and more is likely to follow once it has its answer."""
        now = time.monotonic()
        if now >= self._heard + _QUIET_SECONDS:
            self._paused_since = now
        self._heard = max(self._heard, now + answer_seconds)

    def pause(self) -> float:
        """How long to wait before asking again; 0 to go on. Work gets a turn now and then."""
        now = time.monotonic()
        if now >= self._heard + _QUIET_SECONDS or now < self._turn_until:
            self._paused_since = now
            return 0
        if now - self._paused_since > _LONGEST_PAUSE_SECONDS:
            self._turn_until = now + _TURN_SECONDS
        return _QUIET_SECONDS

    def give_way(self) -> None:
        """For a thread, between two small steps."""
        while seconds := self.pause():
            time.sleep(seconds)
