"""Failing, or being killed, at a chosen step of IO."""

import errno
import itertools
import os
import shutil
import signal
import sys

import pytest

WRITES = {"os.mkdir", "os.rename", "os.symlink", "os.remove", "os.rmdir", "os.chmod", "os.utime"}
READS = {"open", "os.listdir", "os.scandir"}


def forks(test):
    test = pytest.mark.skipif(not hasattr(os, "fork"), reason="Each try is a fork.")(test)
    return pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")(test)


def interrupted(world, act, stops, kill):
    """Call `act` until `stops` says so of some IO from its first write on. Was it stopped?"""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, 1, -signal.SIGKILL), "It crashed."
        return status != 0
    begun = stopped = False

    def hook(event, arguments):
        nonlocal begun, stopped
        begun = begun or (event == "os.mkdir" and str(arguments[0]).endswith("market"))
        is_write = event in WRITES or (event == "open" and arguments[2] & os.O_WRONLY)
        is_ours = event in READS and str(arguments[0]).startswith(str(world.top))
        if (
            begun
            and not stopped
            and (is_write or (is_ours and not kill))
            and stops(event, arguments)
        ):
            stopped = True
            if kill:
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.EIO, "Input/output error")

    status = 2
    try:
        sys.addaudithook(hook)
        act()
        status = int(stopped)
    finally:
        os._exit(status)


def at_step(number):
    steps = itertools.count()
    return lambda *_: next(steps) == number


class Saved:
    def __init__(self, world):
        self._places = {
            folder: world.top / f"saved-{folder.name}" for folder in (world.project, world.home)
        }
        for place, copy in self._places.items():
            shutil.copytree(place, copy, symlinks=True)

    def put_back(self):
        for place, copy in self._places.items():
            shutil.rmtree(place)
            shutil.copytree(copy, place, symlinks=True)
        os.chdir(next(iter(self._places)))
