"""Between a folder on the disk and a skill's files as data."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from skillsight.changes.disk_entries import is_there
from skillsight.workspace.links import is_link, link_text
from skillsight_model import limits
from skillsight_model.market.files import CACHES, Allowance, File, Files
from skillsight_model.market.hashes import digest, listed_digest
from skillsight_model.market.refusal import RefusedError
from skillsight_model.wording import code

UNREAD: Files = {"/": File(b"")}
"""Stands for a folder that is past the limits, or has a pipe or the like. It is no package's."""


def read_source(folder: Path, top: Path, skipped: frozenset[str]) -> tuple[Files, Files]:
    """The files with links followed, and as they are. No link may lead out of `top`."""
    original = dict(_walk(folder, "", skipped | {".git"}, allowance := Allowance()))
    files: dict[str, File] = {}
    pending = list(original.items())
    while pending:
        name, file = pending.pop()
        if not file.is_link:
            files[name] = file
            continue
        if _leads_nowhere(folder / name):
            continue
        real = Path(os.path.realpath(folder / name))
        if not real.is_relative_to(top) or ".git" in real.relative_to(top).as_posix().split("/"):
            raise RefusedError(f"The link {code(name, 200)} leads out of its source.")
        if not os.path.exists(real) or (folder / name).parent.resolve().is_relative_to(real):
            raise RefusedError(f"The link {code(name, 200)} leads in a circle.")
        if real.is_dir():
            pending += _walk(real, f"{name}/", skipped | {".git"}, allowance)
        else:
            files[name] = _read(real, name, allowance)
    return files, original


def _leads_nowhere(link: Path) -> bool:
    try:
        link.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def read_installed(path: Path) -> Files:
    """All that someone may have changed, which includes turning the folder into something else."""
    try:
        if is_link(path) or not path.is_dir():
            return {".": _read(path, path.name, Allowance())}
        return dict(_walk(path, "", CACHES, Allowance()))
    except RefusedError:
        return UNREAD


def fingerprint(files: Files) -> str:
    return digest(
        (listed_digest(files) + str([files[name].is_link for name in sorted(files)])).encode()
    )


def fingerprint_at(path: Path) -> str | None:
    return fingerprint(read_installed(path)) if is_there(path) else None


def _walk(
    folder: Path, prefix: str, skipped: frozenset[str], allowance: Allowance
) -> Iterator[tuple[str, File]]:
    if prefix.count("/") > limits.NESTING_LEVELS:
        raise RefusedError(f"Its folders have more than {limits.NESTING_LEVELS} levels.")
    for path in sorted(folder.iterdir()):
        if path.name in skipped:
            continue
        if not is_link(path) and path.is_dir():
            yield from _walk(path, f"{prefix}{path.name}/", skipped, allowance)
        else:
            yield prefix + path.name, _read(path, prefix + path.name, allowance)


def _read(path: Path, name: str, allowance: Allowance) -> File:
    status = path.lstat()
    allowance.spend(status.st_size)
    if is_link(path):
        return File(os.fsencode(link_text(path)), is_link=True)
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for a writer.
        raise RefusedError(f"{code(name, 200)} is not a regular file.")
    return File(path.read_bytes(), bool(status.st_mode & stat.S_IXUSR))
