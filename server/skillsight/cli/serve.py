"""`serve`."""

import os
import re
import sys
from argparse import Namespace
from urllib.parse import quote

from skillsight.cli.output import Output
from skillsight.lsp.server import create_server
from skillsight.uris import to_uri
from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError

_MOUNT = re.compile(r"((?:/|[A-Za-z]:[/\\]).*?)=((?:[/~]|[A-Za-z]:[/\\]).*)")
_THREAD_SLICE_SECONDS = 0.001
"""An answer changes threads many times, and beside background work waits a slice each time."""


def serve(arguments: Namespace, out: Output) -> int:
    sys.setswitchinterval(_THREAD_SLICE_SECONDS)
    return create_server([_mount(written) for written in arguments.mounts]).run()


def _mount(written: str) -> tuple[str, str]:
    match = _MOUNT.fullmatch(written)
    if not match or not os.path.isdir(folder := os.path.expanduser(match[2])):
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS,
            f"{code(written, 400)} does not map a client's folder to one that the server has.",
            "Write `--path-map CLIENT=SERVER`, with two absolute paths.",
        )
    # The client's path may be a Windows one, whatever system this is.
    client = match[1] if match[1].startswith("/") else "/" + match[1].replace("\\", "/")
    return f"file://{quote(os.fsencode(client), safe='/:')}", to_uri(os.path.realpath(folder))
