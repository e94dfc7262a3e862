"""A release's recording: a folder of JSON files, and a world that is restored from it."""

import json
from pathlib import Path

from tests.release import disk
from tests.release.surroundings import surround
from tests.support.running import sql

RECORDINGS = Path(__file__).parent / "recordings"


def read(release, name):
    return json.loads((RECORDINGS / release / f"{name}.json").read_text("utf-8"))


def write(release, name, entries):
    """One entry to a line, which keeps the files short and a search in them useful."""
    if isinstance(entries, dict):
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        text = "{\n" + ",\n".join(lines) + "\n}\n"
    else:
        text = "[\n" + ",\n".join(map(json.dumps, entries)) + "\n]\n"
    (RECORDINGS / release).mkdir(parents=True, exist_ok=True)
    (RECORDINGS / release / f"{name}.json").write_text(text, "utf-8")


def restore(release, world, server, jobs_due=False):
    """Returns the placeholders' values. The jobs get new times, so no test goes by the date."""
    surround(world, server)
    values = disk.placeholders(world, server)
    disk.unpack(world, disk.specialise(read(release, "files"), values))
    sql(world, f"UPDATE jobs SET due = strftime('%s') + {-60 if jobs_due else 3600}")
    return values
