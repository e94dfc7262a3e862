"""Putting one request to a real agent, and ending it as soon as its choice is known."""

import asyncio
import json
import os
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from skillsight.processes import GRACE_SECONDS, child, end_group
from skillsight.programs import find_program
from skillsight.triggers.staging import build_stage, double
from skillsight_model import limits
from skillsight_model.hosts.parsers.settings_files import parse_table
from skillsight_model.hosts.trial import Acted, Failed, Picked, Reply, Scene, Sign, Trial
from skillsight_model.triggers.lineups import AgentLineup
from skillsight_model.wording import code

MOST_STEPS = 8
"""A model that has called this many other tools has set to work without a skill."""
_MOST_RETRIES = 3
_STDERR_CHARACTERS = 400
_PIPE = asyncio.subprocess.PIPE


class Start(NamedTuple):
    command: Sequence[str]
    folder: PurePath
    env: Mapping[str, str]


async def set_stage(
    stage: Path, lineup: AgentLineup, model: str, withheld: Sequence[str]
) -> Start | Failed:
    """Lay out the stage, and say how to start the agent on it, without the `withheld` variables."""
    trial = lineup.trial
    place, project = trial.place, trial.place.project()[-1]
    files, patterns = {**trial.files(), **lineup.files}, list(trial.records())
    changed = [*files, *lineup.left_out, *patterns]
    moved = {
        name: folder
        for name, folder in trial.movable().items()
        if any(path.is_relative_to(folder) for path in changed)
    }
    tops = list(moved.values())
    if is_moved := any(path.is_relative_to(project) for path in changed):
        tops.append(project)
        patterns.append(place.start / "-")  # The start has to be a folder, and not a link.
        if os.path.isdir(project / ".git"):  # Git would take the links for changes.
            patterns.append(project / ".git/*")
            files[project / ".git/HEAD"] = "ref: refs/heads/main\n"
    build_stage(stage, tops, files, lineup.left_out, patterns)
    (stage / ".tmp").mkdir(parents=True)
    folder = double(stage, place.start) if is_moved else place.start
    env = {name: value for name, value in os.environ.items() if name not in withheld}
    env |= {name: str(double(stage, real)) for name, real in moved.items()}
    env |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(stage / ".tmp"))
    env |= {"PWD": str(folder), "GIT_OPTIONAL_LOCKS": "0"}
    answers = []
    for inquiry in trial.inquiries:
        async with _started(Start(inquiry.command, folder, env)) as process:
            printed, logged = await process.communicate(b"")
        if process.returncode:
            return Failed(
                f"It could not {inquiry.purpose}. {_last_words(logged.decode(errors='replace'))}"
            )
        answers.append(printed.decode(errors="replace"))
    try:
        launch = trial.launch(
            Scene(partial(double, stage), is_moved, model, lineup.plugins, answers)
        )
    except ValueError:
        return Failed("It did not tell its MCP servers, so they could not be turned off.")
    merged = {**env, **launch.env}
    return Start(launch.command, folder, {name: v for name, v in merged.items() if v is not None})


async def ask_agent(start: Start, lineup: AgentLineup, query: str) -> Picked | Failed:
    trial, signs, log = lineup.trial, asyncio.Queue[Sign | None](), list[str]()
    async with _started(start) as process:
        assert process.stdin and process.stdout and process.stderr
        readers = asyncio.gather(
            _read_events(process.stdout, lineup, signs),
            _read_log(process.stderr, trial, log, signs),
        )
        readers.add_done_callback(lambda _: signs.put_nowait(None))
        try:
            process.stdin.write(trial.opening(query).encode(errors="replace"))
            if not trial.converses:
                process.stdin.close()
            if ending := await _follow(signs, process.stdin):
                return ending
            await readers
            status = await process.wait()
        except ValueError:
            return Failed(f"It sent an event of more than {limits.OUTPUT_BYTES // limits.MIB} MiB.")
        finally:
            readers.cancel()
            await asyncio.gather(readers, return_exceptions=True)
    return Failed(f"It ended with status {status} before its choice. {_last_words(''.join(log))}")


async def _follow(
    signs: "asyncio.Queue[Sign | None]", stdin: asyncio.StreamWriter
) -> Picked | Failed | None:
    """None if the agent falls silent first."""
    steps = retries = 0
    while (sign := await signs.get()) is not None:
        match sign:
            case Reply(message):
                stdin.write(f"{json.dumps(message)}\n".encode())
            case Acted():
                steps, retries = steps + 1, 0
                if steps == MOST_STEPS:
                    return Picked(None)
            case Failed(will_retry=True) if retries + 1 < _MOST_RETRIES:
                retries += 1
            case Picked() | Failed():
                return sign
    return None


async def _read_events(
    stdout: asyncio.StreamReader, lineup: AgentLineup, signs: "asyncio.Queue[Sign | None]"
) -> None:
    async for line in stdout:
        for sign in lineup.trial.read(parse_table(line.decode(errors="replace")), lineup.paths):
            signs.put_nowait(sign)


async def _read_log(
    stderr: asyncio.StreamReader, trial: Trial, log: list[str], signs: "asyncio.Queue[Sign | None]"
) -> None:
    async for data in stderr:
        line = data.decode(errors="replace")
        log[:] = [*log[-20:], line]
        if trial.retrying and (said := re.search(trial.retrying, line)):
            signs.put_nowait(Failed(said[1], will_retry=True))


@asynccontextmanager
async def _started(start: Start) -> AsyncIterator[asyncio.subprocess.Process]:
    program, *arguments = start.command
    async with child(
        find_program(program) or program,
        *arguments,
        cwd=start.folder,
        env=start.env,
        stdin=_PIPE,
        stdout=_PIPE,
        stderr=_PIPE,
        limit=limits.OUTPUT_BYTES,
    ) as process:
        try:
            yield process
        finally:  # Ended gently, an agent takes away its locks.
            end_group(process.pid, gently=True)
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), GRACE_SECONDS)


def _last_words(log: str) -> str:
    lines = re.sub(r"\x1b\[[\d;]*m", "", log).splitlines()
    said = " ".join(line for line in lines if not re.match(r"\s+at ", line)).strip()
    return f"It said {code(said[-_STDERR_CHARACTERS:], _STDERR_CHARACTERS)}." if said else ""
