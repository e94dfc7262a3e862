"""Agents that are small programs, and a clock for jobs."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from select import select

from tests.support.servers import configure
from tests.support.world import SKILLSIGHT

# It and a child of its own hold a pipe open, ignore SIGTERM, and never end.
STUBBORN = """
import os, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
alive = open(os.path.expanduser("~/alive"), "w")
if os.fork():
    print("Begun.", flush=True)
signal.pause()
"""


def use_program(world, source, settings="", tenant=None):
    command = json.dumps([sys.executable, "-I", "-S", str(world.write("~/agent.py", source))])
    configure(world, tenant=tenant, agent=f"command = {command}\n{settings}")
    world.run("trust")


def watch_agent(world):
    """A pipe that `STUBBORN` holds. Reading it returns once none of its processes is left."""
    os.mkfifo(world.path("~/alive"))
    reading = os.open(world.path("~/alive"), os.O_RDONLY | os.O_NONBLOCK)

    def all_ended():
        with os.fdopen(reading, "rb") as pipe:
            return bool(select([pipe], [], [], 20)[0]) and pipe.read() == b""

    return all_ended


@contextmanager
def start(world, *arguments):
    """The command line in the background, where a shell would have it ignore Ctrl+C."""
    ignored = signal.signal(signal.SIGINT, signal.default_int_handler)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*SKILLSIGHT, *arguments], cwd=world.project, env=world.env, text=True, **pipes
    ) as process:
        signal.signal(signal.SIGINT, ignored)
        try:
            yield process
        finally:
            process.kill()


def sql(world, statement):
    with (
        closing(sqlite3.connect(world.path("~/.local/share/skillsight/store.sqlite"), 60)) as db,
        db,
    ):
        return db.execute(statement).fetchall()


def make_due(world):
    """As if a month had passed."""
    sql(world, "UPDATE jobs SET due = strftime('%s') - 30 * 86400")
