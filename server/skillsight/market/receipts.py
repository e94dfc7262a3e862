"""What Skillsight last wrote to each folder on this machine.

A folder that differs from its lock was edited, or else the lock was, as by a pull. The content
cannot tell which, since an edit may bring back an earlier version. The files' times can.
"""

import os
from pathlib import Path

from skillsight.changes.data_paths import data_path
from skillsight.market.folders import fingerprint, read_installed
from skillsight_model.market.files import Files
from skillsight_model.market.hashes import digest


def keep_receipt(folder: Path) -> None:
    path = _path(folder)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(_stamp(folder, read_installed(folder)))


def drop_receipt(folder: Path) -> None:
    _path(folder).unlink(missing_ok=True)


def is_as_written(folder: Path, files: Files) -> bool:
    try:
        return _path(folder).read_bytes() == _stamp(folder, files)
    except OSError:
        return False


def _path(folder: Path) -> Path:
    return data_path("market", "receipts", digest(os.fsencode(folder)).removeprefix("sha256:"))


def _stamp(folder: Path, files: Files) -> bytes:
    times = [(folder / name).lstat().st_mtime_ns for name in files]
    return digest(f"{fingerprint(files)}{times}".encode()).encode()
