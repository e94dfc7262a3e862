"""A file that a skill tells the agent to run."""

from typing import NamedTuple

from skillsight_model.skills.document import Document
from skillsight_model.text import BOM, ScriptRepair


class Script(NamedTuple):
    document: Document | None
    """None if it is no text, is too large, or may not be read."""
    has_run_bit: bool | None
    """None on a system that has no such bit."""
    has_run_bit_in_git: bool | None
    """What git's index says, which is what a clone gets. None if git does not track the file."""


def repaired(data: bytes, repair: ScriptRepair) -> bytes:
    """A script's content after a repair. The run bit is no part of that."""
    if repair == "line ends":
        return data.replace(b"\r\n", b"\n")
    return data.removeprefix(BOM.encode()) if repair == "byte order mark" else data
