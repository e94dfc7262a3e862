"""Records a release for `test_releases.py`. Run it from the top, with that release's Python:

CHECKOUT/.venv/bin/python -B -m tests.release.record
"""

import re
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from skillsight import __version__
from tests.release import disk, recording, script, surface
from tests.release.comparing import ANY_NUMBER, ANY_TEXT
from tests.release.doors import DOORS
from tests.release.surroundings import surround
from tests.support.servers import Server
from tests.support.world import World

_USERS_TEXT = ("output", "description", "value", "schedule")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)")


@contextmanager
def _scratch():
    server = Server()
    try:
        with tempfile.TemporaryDirectory() as top:
            world = World(Path(top).resolve())
            world.env["https_proxy"] = server.url
            yield world, server
    finally:
        server.stop()


def _answers(name, door, requests):
    with _scratch() as (world, server):
        values = recording.restore(__version__, world, server, jobs_due=name == "stored")
        answers = DOORS[door](world, disk.specialise(requests, values))
        return disk.generalise(answers, values)


def _promised(first, second, stored_at, key=""):
    """What two tries agree on. Wording, new times and the checkout's path are no promise."""
    if isinstance(first, dict):
        return {name: _promised(first[name], second[name], stored_at, name) for name in first}
    if isinstance(first, list):
        return [_promised(*pair, stored_at, key) for pair in zip(first, second, strict=True)]
    if isinstance(first, str):
        is_wording = key not in _USERS_TEXT and (re.search(r"\s", first) or not first)
        is_new_time = _TIME.fullmatch(first) and datetime.fromisoformat(first) > stored_at
        is_ours = str(surface.CHECKOUT) in first or first == __version__
        return ANY_TEXT if first != second or is_wording or is_new_time or is_ours else first
    return first if first == second and not key.endswith(("Characters", "Seconds")) else ANY_NUMBER


def main():
    with _scratch() as (world, server):
        surround(world, server)
        script.use(world, server)
        files = disk.generalise(disk.pack(world), disk.placeholders(world, server))
    recording.write(__version__, "files", files)
    stored_at = datetime.now(UTC)
    for name, (door, requests) in script.CONVERSATIONS.items():
        tries = [_answers(name, door, requests) for _ in range(2)]
        exchanges = zip(requests, _promised(*tries, stored_at), strict=True)
        recording.write(__version__, name, list(exchanges))
    python = {name: surface.python_object(name) for name in surface.protocol_names()}
    recording.write(__version__, "python", python)
    for part in (surface.command_line, surface.wire, surface.editors):
        recording.write(__version__, part.__name__, part())


if __name__ == "__main__":
    main()
