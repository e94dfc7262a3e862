"""Long work says how far it is, and can be stopped, whichever front door asked for it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from skillsight_protocol.errors import ErrorCode, SkillsightError

_ASKER: ContextVar[tuple[Callable[[str], None], threading.Event]] = ContextVar("asker")


@contextmanager
def followed(tell: Callable[[str], None], stop: threading.Event | None = None) -> Iterator[None]:
    """`tell` hears of each step of the work inside, and setting `stop` ends it at the next."""
    token = _ASKER.set((tell, stop or threading.Event()))
    try:
        yield
    finally:
        _ASKER.reset(token)


def step(message: str = "") -> None:
    """A point at which the work may be given up. Without a message, only that."""
    if asker := _ASKER.get(None):
        tell, stop = asker
        if stop.is_set():
            raise SkillsightError(ErrorCode.CANCELED, "It was cancelled.", "Run it again to go on.")
        if message:
            tell(message)
