"""Child processes that never outlive the work that started them."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

GRACE_SECONDS = 2
# Waits for its stdin to close, which happens even if we are killed, and then ends the group.
_GUARD = "import os, signal, sys\nsys.stdin.read(); os.killpg(int(sys.argv[1]), signal.SIGKILL)"


def find_program(written: str) -> str | None:
    """Never relative to the project, which could have a program of that name."""
    name = os.path.expanduser(written)
    if os.path.dirname(name) and not os.path.isabs(name):
        return None
    return shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, os.get_exec_path())))


def end_group(pid: int, gently: bool = False) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGTERM if gently else signal.SIGKILL)


@asynccontextmanager
async def child(*command: str, **options: Any) -> AsyncIterator[asyncio.subprocess.Process]:
    """However the block ends, the process and all that it started end with it."""
    process = await asyncio.create_subprocess_exec(*command, start_new_session=True, **options)
    with guarded(process.pid):
        try:
            yield process
        finally:
            end_group(process.pid)
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(), GRACE_SECONDS)


@contextmanager
def guarded(pid: int) -> Iterator[None]:
    if sys.platform == "win32":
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
