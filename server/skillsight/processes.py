"""Child processes that never outlive the work that started them."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

APART: dict[str, Any] = {"start_new_session": True}
"""The options with which to start a process that will be `guarded`."""

if sys.platform == "win32":
    from skillsight import windows_jobs

    APART = {"creationflags": windows_jobs.SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP}

GRACE_SECONDS = 2
# Waits for its stdin to close, which happens even if we are killed, and then ends the group.
_GUARD = "import os, signal, sys\nsys.stdin.read(); os.killpg(int(sys.argv[1]), signal.SIGKILL)"


def end_group(pid: int, gently: bool = False) -> None:
    """Only while the process is `guarded`. Windows has no gentle way."""
    if sys.platform == "win32":
        windows_jobs.end_job(pid)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGTERM if gently else signal.SIGKILL)


@asynccontextmanager
async def child(*command: str, **options: Any) -> AsyncIterator[asyncio.subprocess.Process]:
    """However the block ends, the process and all that it started end with it."""
    options |= APART
    process = await asyncio.create_subprocess_exec(*command, **options)
    with guarded(process.pid):
        try:
            yield process
        finally:
            end_group(process.pid)
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(), GRACE_SECONDS)


@contextmanager
def guarded(pid: int) -> Iterator[None]:
    """The process was started `APART`. It ends with all that it started, even if we are killed."""
    if sys.platform == "win32":
        with windows_jobs.in_job(pid):
            yield
        return
    command = [sys.executable, "-I", "-S", "-c", _GUARD, str(pid)]
    guard = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        guard.kill()
        guard.communicate()
