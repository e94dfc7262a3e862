"""Asking the user. Questions go to stderr, and only to a terminal."""

import sys

from skillsight.cli.output import Output, printable


def can_ask(out: Output) -> bool:
    return sys.stdin.isatty() and not out.as_json


def ask(question: str) -> str:
    print(printable(question), end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise KeyboardInterrupt
    return line.rstrip("\r\n")


def agrees(question: str) -> bool:
    return ask(f"{question} [y/N] ").strip().lower() in ("y", "yes")
