"""Printing. Whatever a skill's text holds, it reaches the terminal as text."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from skillsight.operations.session import Client, Session
from skillsight.path_wording import slashed
from skillsight.uris import is_file, to_path
from skillsight.workspace.workspace import Workspace
from skillsight_model.machine import is_within
from skillsight_protocol.errors import SkillsightError

Piece = str | tuple[str, str]
"""Text, or text with a style as rich names it."""

_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"


class StandardError(Client):
    def warn(self, message: str) -> None:
        print(printable(f"warning: {message}"), file=sys.stderr)


def here() -> Session:
    workspace = Workspace([Path.cwd()])
    # Freeing a snapshot would take a twentieth of a command's time. A cycle leaves it to the exit.
    kept: list[object] = [workspace]
    kept.append(kept)
    return Session(workspace, StandardError())


def printable(text: str) -> str:
    """One visible character for each that would steer the terminal, so that columns stay."""
    return text if text.isprintable() else re.sub(_CONTROLS, "\ufffd", text)


def shown(uri: str) -> str:
    """A path from the current folder or from `~`."""
    path, cwd, home = to_path(uri), os.getcwd(), os.path.realpath(os.path.expanduser("~"))
    if is_within(path, cwd) and cwd != home:
        return slashed(os.path.relpath(path, cwd))
    return slashed(f"~/{os.path.relpath(path, home)}" if is_within(path, home) else path)


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.is_terminal = sys.stdout.isatty()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would turn a CRLF that is passed on into CR, CR and LF.
                stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")

    def json(self, result: object) -> None:
        """An operation's result, with paths where the wire has URIs."""
        from skillsight_protocol.wire import to_json  # `check` starts without attrs.

        self.data(_with_paths(to_json(result)))

    def data(self, value: object) -> None:
        print(json.dumps(value, indent=2))

    def lines(self, lines: Iterable[Iterable[Piece]]) -> None:
        pieces = [
            [(piece, "") if isinstance(piece, str) else piece for piece in line] for line in lines
        ]
        if not self.is_terminal:  # Importing rich takes as long as checking a hundred skills.
            sys.stdout.writelines(
                f"{printable(''.join(text for text, _ in line))}\n" for line in pieces
            )
            return
        from rich.console import Console
        from rich.text import Text

        texts = (
            Text.assemble(*((printable(text), style) for text, style in line)) for line in pieces
        )
        Console(soft_wrap=True).print(Text("\n").join(texts))

    def text(self, text: str) -> None:
        """Text that may be piped on, and is then left exactly as it is."""
        sys.stdout.write(printable(text.replace("\r\n", "\n")) if self.is_terminal else text)
        sys.stdout.flush()

    def note(self, text: str) -> None:
        print(printable(text), file=sys.stderr)

    def failure(self, error: SkillsightError) -> None:
        if self.as_json:
            self.data(
                {"error": {"code": error.code.value, "message": error.message, "hint": error.hint}}
            )
        else:
            self.note(f"skillsight: {error.with_hint}")


def _with_paths(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_paths(element) for element in value]
    if not isinstance(value, dict):
        return value
    converted = {}
    for key, inner in value.items():
        if key == "uri" or key.endswith("Uri"):
            converted["path" if key == "uri" else f"{key[:-3]}Path"] = (
                to_path(inner) if inner and is_file(inner) else inner
            )
        elif key == "rows":  # Their keys and values are a site's own.
            converted[key] = inner
        elif key in ("uris", "copyUris"):
            converted["paths" if key == "uris" else "copyPaths"] = [to_path(uri) for uri in inner]
        else:
            converted[key] = _with_paths(inner)
    return converted
