"""An agent that is a program: the prompt on its stdin, the answer on its stdout, and no shell."""

import asyncio
import codecs
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from skillsight.store.records import Outcome, Status
from skillsight_model.connections import Agent
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.host import Answer
from skillsight_model.wording import code

_COMPLAINT_BYTES = 2000
_GRACE_SECONDS = 2
# Waits for its stdin to close, which happens even if we are killed, and then ends the group.
_GUARD = "import os, signal, sys\nsys.stdin.read(); os.killpg(int(sys.argv[1]), signal.SIGKILL)"


def find_program(agent: Agent) -> str | None:
    """Never relative to the project, which could have a program of that name."""
    name = os.path.expanduser(agent.command[0])
    if os.path.dirname(name) and not os.path.isabs(name):
        return None
    return shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, os.get_exec_path())))


class _Pipes(asyncio.SubprocessProtocol):
    """Unlike asyncio's streams, this tells the program's end from that of its pipes."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write, self._decoder = write, codecs.getincrementaldecoder("utf-8")("replace")
        self.complaint = b""
        self.exited, self.drained = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self._write(self._decoder.decode(data))
        else:
            self.complaint = (self.complaint + data)[-_COMPLAINT_BYTES:]

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


async def ask_command(
    agent: Agent, prompt: str, folder: str, withheld: tuple[str, ...], write: Callable[[str], None]
) -> Outcome:
    """`withheld` names the variables that the program does not get."""
    answer = HOSTS[agent.preset].answer() if agent.preset else Answer()
    transport, pipes = await asyncio.get_running_loop().subprocess_exec(
        lambda: _Pipes(lambda text: write(answer.feed(text))),
        find_program(agent) or agent.command[0],
        *agent.command[1:],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name not in withheld}
        | {"PWD": folder},
        start_new_session=True,
    )
    with _guarded(transport.get_pid()):
        try:
            stdin = transport.get_pipe_transport(0)
            assert isinstance(stdin, asyncio.WriteTransport)
            stdin.write(prompt.encode(errors="replace"))
            stdin.write_eof()
            await pipes.exited.wait()
        finally:
            await _end_group(transport.get_pid(), pipes)
            transport.close()
    write(answer.close())
    if not (status := transport.get_returncode()):
        return Outcome(Status.SUCCESS)
    said = answer.failure or pipes.complaint.decode(errors="replace").strip()
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return Outcome(Status.FAILED, f"{code(agent.command[0], 200)} {how}. {said}".strip())


async def _end_group(pid: int, pipes: _Pipes) -> None:
    """However the run ends, nothing that it started stays behind."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True)
    else:
        for sign, awaited in ((signal.SIGTERM, pipes.exited), (signal.SIGKILL, pipes.drained)):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, sign)
            with suppress(TimeoutError):
                await asyncio.wait_for(awaited.wait(), _GRACE_SECONDS)


@contextmanager
def _guarded(pid: int) -> Iterator[None]:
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
