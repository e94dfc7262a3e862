"""An agent that is a program: the prompt on its stdin, the answer on its stdout, and no shell."""

import asyncio
import codecs
import os
from collections.abc import Callable
from contextlib import suppress

from skillsight.processes import APART, GRACE_SECONDS, end_group, guarded
from skillsight.programs import find_program
from skillsight.store.records import Outcome
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.host import Answer
from skillsight_model.user_only_settings import Agent
from skillsight_model.wording import code
from skillsight_protocol.run_status import RunStatus

_STDERR_BYTES = 2000


class _Pipes(asyncio.SubprocessProtocol):
    """Unlike asyncio's streams, this tells the program's end from that of its pipes."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write, self._decoder = write, codecs.getincrementaldecoder("utf-8")("replace")
        self.stderr = b""
        self.exited, self.drained = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self._write(self._decoder.decode(data))
        else:
            self.stderr = (self.stderr + data)[-_STDERR_BYTES:]

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


async def ask_command(
    agent: Agent, prompt: str, folder: str, withheld: tuple[str, ...], write: Callable[[str], None]
) -> Outcome:
    """Run the program to its end. `withheld` names the variables that it does not get."""
    answer = HOSTS[agent.preset].answer() if agent.preset else Answer()
    transport, pipes = await asyncio.get_running_loop().subprocess_exec(
        lambda: _Pipes(lambda text: write(answer.feed(text))),
        find_program(agent.command[0]) or agent.command[0],
        *agent.command[1:],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name not in withheld}
        | {"PWD": folder},
        **APART,
    )
    with guarded(transport.get_pid()):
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
        return Outcome(RunStatus.SUCCESS)
    message = answer.failure or pipes.stderr.decode(errors="replace").strip()
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return Outcome(RunStatus.FAILED, f"{code(agent.command[0], 200)} {how}. {message}".strip())


async def _end_group(pid: int, pipes: _Pipes) -> None:
    """However the run ends, nothing that it started stays behind."""
    for gently, awaited in ((True, pipes.exited), (False, pipes.drained)):
        end_group(pid, gently)
        with suppress(TimeoutError):
            await asyncio.wait_for(awaited.wait(), GRACE_SECONDS)
