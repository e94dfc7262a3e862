"""Making a link: a symbolic one, or else a junction, for which Windows asks for no right."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from skillsight.workspace.links import is_link


class LinkError(OSError):
    """No link can be made here, as on a FAT disk. A copy may still work."""

    def __init__(self, path: Path, cause: OSError) -> None:
        super().__init__(cause.errno, cause.strerror, str(path))
        self.path = path


def make_link(new: Path, target: str, place: Path | None = None) -> None:
    """`place` is where the link will be renamed to, from which a relative target counts."""
    place = place or new
    meant = os.path.normpath(place.parent / target)
    is_to_folder = not os.path.isfile(meant)
    cause = OSError(errno.ENOTSUP, "No link can be made")
    try:
        new.symlink_to(target, is_to_folder)
    except OSError as error:
        cause = error
    # Only a look tells: Wine reports success and makes nothing.
    if is_to_folder and not is_link(new):
        make_junction(new, meant)
    if not is_link(new):
        raise LinkError(place, cause) from cause


def make_junction(new: Path, target: str) -> None:
    """It may make none. Python's own function refuses a target that is yet to be written."""
    if sys.platform == "win32":
        import subprocess

        # In variables, no character of a path means anything to the shell.
        env = os.environ | {"LINK": str(new), "TARGET": target}
        command = 'mklink /J "%LINK%" "%TARGET%"'
        subprocess.run(command, shell=True, env=env, input=b"", capture_output=True)


def takes_links(root: Path) -> bool:
    """Whether links to folders can be made in a root, which need not be there yet."""
    folder = next(above for above in root.parents if above.is_dir())
    if not os.access(folder, os.W_OK):
        return True
    probe = folder / f".skillsight-{uuid4().hex}"
    with suppress(OSError):
        make_link(probe, f"{probe.name}-target")
        probe.unlink()
        return True
    return False
