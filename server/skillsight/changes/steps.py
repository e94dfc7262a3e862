"""What a change can do to one path. Missing folders above the path are made."""

import os
from pathlib import Path

from attrs import frozen

from skillsight.workspace.disk import real_entry
from skillsight_model.market.files import Files


@frozen
class Write:
    """Give a file this content. It keeps its mode and owner, and a link to it stays a link."""

    path: Path
    data: bytes
    keeps_time: bool = False
    """Whether it keeps its time of change too, so that an editor will still save over it."""
    based_on: bytes | None = None
    """The content that `data` was made from. A file that no longer has it is a conflict."""
    private: bool = False
    """Whether the file may hold credentials, which its diff then leaves out."""
    sets_run_bit: bool = False
    """Whether all who may read it may then run it too."""


@frozen
class WriteFolder:
    """Put a folder with these files in place of whatever is at the path."""

    path: Path
    files: Files


@frozen
class Link:
    """Put a link in place of whatever is at the path."""

    path: Path
    target: str
    """As the link stores it. `relative_link` works it out."""


@frozen
class Copy:
    """Put a copy of a file, link or folder in place of whatever is at the path."""

    path: Path
    source: Path
    """It is read before the first step is taken."""


@frozen
class Move:
    """Rename `source` to a path at which there is nothing, on the same file system."""

    path: Path
    source: Path


@frozen
class Remove:
    """Take away a file, link or folder. The history keeps it."""

    path: Path


Step = Write | WriteFolder | Link | Copy | Move | Remove


def relative_link(path: Path, target: Path) -> Link:
    """A relative link holds in every clone of a project."""
    real_target = real_entry(str(target))
    try:
        return Link(path, os.path.relpath(real_target, os.path.realpath(path.parent)))
    except ValueError:  # They are on two drives of Windows.
        return Link(path, real_target)
