"""A skill's files as plain data, and which of them may be written to a disk."""

import re
from collections.abc import Iterator, Mapping
from difflib import unified_diff
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.market.refusal import RefusedError
from skillsight_model.wording import code

MOST_BYTES = 50 * limits.MIB
MOST_FILES = 1000
CACHES = frozenset({"__pycache__", ".DS_Store"})
"""Made by using a skill. They are neither installed nor counted as a change."""

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_SCRIPT = re.compile(
    r"(?i).*\.(sh|bash|zsh|fish|py|[cm]?[jt]s|rb|pl|php|lua|ps1|bat|cmd|vbs|exe|jar|applescript)"
)


class File(NamedTuple):
    data: bytes
    executable: bool = False
    is_link: bool = False
    """`data` is then where it leads."""


Files = Mapping[str, File]
"""By relative path, with forward slashes."""


class Allowance:
    """Counts a package's files before they are read."""

    def __init__(self) -> None:
        self.files, self.bytes_left = 0, MOST_BYTES

    def spend(self, size: int, files: int = 1) -> None:
        self.files += files
        self.bytes_left -= size
        if self.files > MOST_FILES:
            raise RefusedError(f"It has more than {MOST_FILES:,} files.")
        if self.bytes_left < 0:
            raise RefusedError(f"It is larger than {MOST_BYTES // limits.MIB} MiB.")


def safe_path(name: str) -> str:
    """The plain form of a path in a package, which on no system leads out of it."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if re.match(r"[/\\]|[A-Za-z]:", name):
        raise RefusedError(f"{code(name, 200)} is an absolute path.")
    if ".." in re.split(r"[/\\]", name):
        raise RefusedError(f"{code(name, 200)} leads out of the skill's folder.")
    if re.search(r"[\x00-\x1f\\]|/[A-Za-z]:", name) or len(parts) > limits.NESTING_LEVELS:
        raise RefusedError(f"{code(name, 200)} is not a name that every system can give a file.")
    return "/".join(parts)


def installable(files: Files) -> Files:
    """Leave out caches, and a repository, whose settings could name commands."""
    kept = {
        safe_path(name): file
        for name, file in files.items()
        if CACHES.isdisjoint(name.split("/")) and ".git" not in name.lower().split("/")
    }
    folders = {name[: slash.start()] for name in kept for slash in re.finditer("/", name)} | {""}
    if both := sorted(folders & kept.keys()):
        raise RefusedError(f"{code(both[0] or '.', 200)} is both a file and a folder.")
    if "SKILL.md" not in kept:
        raise RefusedError("It has no `SKILL.md` at its top.")
    return dict(sorted(kept.items()))


def scripts(files: Files) -> list[str]:
    return [
        name
        for name, file in files.items()
        if file.executable or file.data.startswith((b"#!", b"\x7fELF")) or _SCRIPT.fullmatch(name)
    ]


def lfs_pointers(files: Files) -> list[str]:
    return [name for name, file in files.items() if file.data.startswith(_LFS_POINTER)]


def with_unix_lines(files: Files) -> Files:
    """git may turn the line ends of a project's text files, and that is nobody's edit."""
    return {
        name: file if b"\0" in file.data else file._replace(data=file.data.replace(b"\r\n", b"\n"))
        for name, file in files.items()
    }


def with_windows_lines(files: Files, but: tuple[str, ...] = ()) -> Files:
    """As git checks them out on Windows by default, which also makes a file of each link."""

    def checked_out(name: str, file: File) -> bytes:
        stays = file.is_link or name.endswith(but) or b"\0" in file.data or b"\r" in file.data
        return file.data if stays else file.data.replace(b"\n", b"\r\n")

    return {name: File(checked_out(name, file)) for name, file in files.items()}


def diff(before: Files, after: Files, labels: tuple[str, str]) -> str:
    before, after = with_unix_lines(before), with_unix_lines(after)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for name in sorted({*before, *after})
        for line in _diff_file(
            before.get(name), after.get(name), *(f"{label}/{name}" for label in labels)
        )
    )


def _diff_file(old: File | None, new: File | None, old_name: str, new_name: str) -> Iterator[str]:
    sides = [file.data if file else b"" for file in (old, new)]
    if old and new and old.data == new.data:
        return
    if not any(sides) or any(b"\0" in side or len(side) > limits.FILE_BYTES for side in sides):
        yield f"Files {old_name} and {new_name} differ\n"
        return
    was, now = (re.findall(r".*\n|.+", side.decode(errors="replace")) for side in sides)
    yield from unified_diff(
        was, now, old_name if old else "/dev/null", new_name if new else "/dev/null"
    )
