"""Agents that are small programs, and a clock for jobs."""

import json
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from select import select

import pytest

from tests.support.servers import configure
from tests.support.world import SKILLSIGHT

# The first lines of an agent that `watch_agent` can see, for as long as it lives.
WATCHED = """
import os, socket
with open(os.path.expanduser("~/port")) as port:
    alive = socket.create_connection(("127.0.0.1", int(port.read())))
"""
# It and a child of its own ignore SIGTERM, and never end.
STUBBORN = f"""{WATCHED}
import signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdout.reconfigure(newline="")
if sys.argv[1:]:
    print("Begun.", flush=True)
else:
    subprocess.Popen([sys.executable, "-I", "-S", __file__, "child"], stdout=sys.stdout)
time.sleep(3600)
"""


def use_program(world, source, settings="", tenant=None):
    command = json.dumps([sys.executable, "-I", "-S", str(world.write("~/agent.py", source))])
    configure(world, tenant=tenant, agent=f"command = {command}\n{settings}")
    world.run("trust")


def watch_agent(world):
    """Returns a function that waits until none of the `WATCHED` processes is left."""
    listener = socket.create_server(("127.0.0.1", 0))
    world.write("~/port", str(listener.getsockname()[1]))

    def has_ended(connection):
        with connection:
            return bool(select([connection], [], [], 20)[0])  # It sends nothing but its end.

    def all_ended():
        ended = []
        with listener:
            while select([listener], [], [], 0)[0]:
                ended.append(has_ended(listener.accept()[0]))
        return bool(ended) and all(ended)

    return all_ended


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline, f"{path} was never written."
        time.sleep(0.02)


def open_terminal():
    return pytest.importorskip("pty", reason="Windows has no such terminals.").openpty()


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
