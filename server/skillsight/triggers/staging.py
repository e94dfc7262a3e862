"""The stage: a temporary folder in which an agent finds the user's files, but for a few changes.

A path's double is the stage followed by that path. Only the folders on the way to a change are
made. All else in them is a link to the real thing, so nothing is copied, and no login is read.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from secrets import token_hex

from skillsight.changes.linking import make_link

# Waits for its stdin to close, which happens even if we are killed. An agent may still be writing.
_SWEEPER = """
import shutil, sys, time
sys.stdin.read()
for pause in (0.2, 0.3, 1.5):
    time.sleep(pause)
    shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It is removed however this process ends."""
    folder = Path(tempfile.gettempdir()).resolve() / f"skillsight-{token_hex(4)}"
    sweeper = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _SWEEPER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        sweeper.kill()
        sweeper.communicate()


def double(stage: Path, path: PurePath) -> Path:
    return stage.joinpath(*path.parts[1:])


def build_stage(
    stage: Path,
    tops: Collection[PurePath],
    files: Mapping[PurePath, str],
    left_out: Collection[PurePath],
    patterns: Collection[PurePath],
) -> None:
    """Mirror `tops`, with `files` written, and without what is `left_out` or fits a pattern."""
    folders = {folder for path in (*files, *left_out, *patterns) for folder in path.parents}
    for folder in folders:
        double(stage, folder).mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        double(stage, path).write_bytes(text.encode(errors="replace"))
    # The links come last, so that nothing above can have been written through one.
    absent = set(left_out)
    for folder in folders:
        if not (any(map(folder.is_relative_to, tops)) and os.path.isdir(folder)):
            continue
        unwanted = [pattern.name for pattern in patterns if pattern.parent == folder]
        for path in (folder / name for name in os.listdir(folder)):
            is_unwanted = path in absent or any(fnmatchcase(path.name, name) for name in unwanted)
            if not (is_unwanted or double(stage, path).exists()):
                make_link(double(stage, path), str(path))
