"""Comparing and copying what stands at a path: a file, a link or a whole folder."""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from skillsight.changes.linking import make_link
from skillsight.workspace.links import is_link, link_text
from skillsight_model.market.files import CACHES, Files

_FOLDER = stat.FILE_ATTRIBUTE_DIRECTORY


def is_there(path: Path) -> bool:
    """Whether anything is at the path. Unlike `lexists`, it raises if access is denied."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def is_folder(path: Path) -> bool:
    return path.is_dir() and not is_link(path)


def is_file(path: Path) -> bool:
    return path.is_file() and not is_link(path)


def walk(path: Path) -> Iterator[Path]:
    """The path and all below it, without following links, and without what using a skill leaves."""
    yield path
    for child in sorted(path.iterdir()) if is_folder(path) else ():
        if child.name not in CACHES:
            yield from walk(child)


def fingerprint_at(path: Path) -> str | None:
    """A hash of names, modes, contents and the targets of links. None if nothing is there."""
    if not is_there(path):
        return None
    facts = [(str(entry.relative_to(path)), *_mode_and_content(entry)) for entry in walk(path)]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _mode_and_content(path: Path) -> tuple[int, str]:
    if is_link(path):
        return stat.S_IFLNK, link_text(path)
    mode = path.lstat().st_mode
    if not stat.S_ISREG(mode):  # Opening a pipe would wait for a writer.
        return mode, ""
    with path.open("rb") as file:
        return mode, hashlib.file_digest(file, "sha256").hexdigest()


def copy_entry(source: Path, target: Path) -> None:
    """Copy with links, modes and times, and with the owners as far as this user may give them."""
    if is_folder(source):
        shutil.copytree(source, target, symlinks=True)
    elif is_link(source) and not source.is_symlink():  # `shutil` would follow a junction.
        make_link(target, link_text(source))
    elif sys.platform == "win32" and source.lstat().st_file_attributes & _FOLDER:
        target.symlink_to(link_text(source), True)  # `shutil` would make it a link to a file.
    else:
        shutil.copy2(source, target, follow_symlinks=False)
    for original in walk(source):
        give_owner(original, target / original.relative_to(source))


def give_owner(original: Path, copy: Path) -> bool:
    """Returns whether the copy now has the original's owner and group."""
    wanted, given = original.lstat(), copy.lstat()
    if (wanted.st_uid, wanted.st_gid) != (given.st_uid, given.st_gid):
        try:
            os.chown(copy, wanted.st_uid, wanted.st_gid, follow_symlinks=False)
        except PermissionError:
            return False
    return True


def write_folder(folder: Path, files: Files) -> None:
    """It fails if two names mean one file on this disk."""
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch(0o777 if file.executable else 0o666, exist_ok=False)
        (folder / name).write_bytes(file.data)


def write_whole(path: Path, text: str) -> None:
    """Write one of our own files so that a reader finds all of it or none."""
    staged = path.with_suffix(".new")
    staged.write_text(text, encoding="utf-8")
    staged.replace(path)
