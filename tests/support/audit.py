"""The command line, with a log of some of the events that Python reports to audit hooks."""

import sys

_PROGRAM = """
import os, sys
from skillsight.cli.main import run
watched, log = sys.argv.pop(1).split(), open(os.path.expanduser("~/events"), "a", buffering=1)
sys.addaudithook(lambda event, details: event in watched and print(event, details[:1], file=log))
run()
"""


def audited(*events):
    """It writes a line for each to `~/events`."""
    return [sys.executable, "-c", _PROGRAM, " ".join(events)]
