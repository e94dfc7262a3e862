"""Single files: reading one within the limits, and replacing one without risk to its content."""

import os
import re
import stat
import sys
from collections.abc import Sequence
from pathlib import Path, PurePath

from skillsight.path_wording import quoted_path, slashed
from skillsight.programs import find_program
from skillsight.workspace.paths import links_on_the_way
from skillsight_model import limits
from skillsight_model.faults import files as faults
from skillsight_model.findings import Finding
from skillsight_model.hosts.parsers.settings_files import bad_setting
from skillsight_model.machine import Machine, Platform, is_within
from skillsight_model.rules import Fault
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.wording import sentence
from skillsight_protocol.errors import ErrorCode, SkillsightError

Entries = dict[str, os.DirEntry[str]]
Signature = int
"""What tells one version of a file from another, short of reading it."""

_PLATFORMS: dict[str, Platform] = {"win32": "windows", "darwin": "macos"}


def this_machine() -> Machine:
    platform = _PLATFORMS.get(sys.platform, "linux")
    return Machine(platform, Path.home().resolve(), dict(os.environ), _is_on_path)


def _is_on_path(program: str) -> bool:
    """A name from a skill's file may be any text. One with a folder in it is not on the PATH."""
    is_name = program.isprintable() and os.path.basename(program) == program
    return is_name and bool(find_program(program))


def list_folder(path: str) -> Entries:
    with os.scandir(path) as entries:
        return {entry.name: entry for entry in entries}


def signature(status: os.stat_result) -> Signature:
    return hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def signature_of(path: str) -> Signature | None:
    try:
        return signature(os.lstat(path))
    except OSError:
        return None


def read_document(path: str, status: os.stat_result | None = None) -> Document | Fault:
    """It follows any link. For a path that a project may have made, there is `read_guarded`."""
    try:
        status = status or os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for a writer.
            return faults.unreadable_file("it is not a regular file")
        if status.st_size > limits.FILE_BYTES:
            return faults.past_file_limit()
        with open(path, "rb", buffering=0) as file:
            return Document.decode(file.readall())
    except OSError as error:
        return faults.unreadable_file((error.strerror or str(error)).lower())


def real_entry(path: str) -> str:
    """A path with links resolved in all but its last part: the name that an event has for it."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name) if name else path


def leads_outside(path: str, real: str, projects: Sequence[str]) -> bool:
    """Whether an untrusted project's link makes a path lead to an outside file of another name."""
    return os.path.basename(path) != os.path.basename(real) and escapes(path, real, projects)


def escapes(path: str, real: str, projects: Sequence[str]) -> bool:
    """Whether a path leaves a project that is not trusted, by one of that project's links.

    The path itself may lie elsewhere, as when a root at home links to a project's skill. And to
    end in another of the projects is to leave this one.
    """
    if path == real or all(is_within(real, top) for top in projects):
        return False
    innermost = (
        max((top for top in projects if is_within(link, top)), key=len, default=None)
        for link in links_on_the_way(path)
    )
    if not (left := {top for top in innermost if top and not is_within(real, top)}):
        return False
    from skillsight.store.trust import is_trusted  # `check` rarely needs SQLite.

    try:
        return not all(map(is_trusted, left))
    except SkillsightError:  # A store that cannot be read grants no trust, and stops no scan.
        return True


def require_trusted_way(path: str, projects: Sequence[str]) -> None:
    """For a file that the user names, without knowing that a project has made it a link."""
    if leads_outside(path, real := os.path.realpath(path), projects):
        message = f"{quoted_path(path)} links to {quoted_path(real)}, outside the project."
        hint = "Run `skillsight trust` if you trust the project, or name that path itself."
        raise SkillsightError(ErrorCode.NEEDS_TRUST, message, hint)


def read_guarded(path: str, projects: Sequence[str]) -> Document | Fault:
    real = os.path.realpath(path)
    return (
        faults.outside_link(slashed(real))
        if leads_outside(path, real, projects)
        else read_document(real)
    )


def replace_file(path: str, data: bytes, read_only: bool = False) -> None:
    """Write beside the real file and rename, so that a failure leaves the old content whole."""
    import tempfile  # It is slow to import, and `check` seldom writes.

    real = Path(path).resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=real.parent, prefix=".skillsight-") as folder:
        staged = Path(folder, "staged")
        staged.write_bytes(data)
        if read_only or real.exists():
            staged.chmod(stat.S_IRUSR if read_only else stat.S_IMODE(real.stat().st_mode))
        if read_only and os.name == "nt" and real.exists():
            real.chmod(stat.S_IWUSR)  # Windows does not replace a read-only file.
        staged.replace(real)


class DiskFiles:
    """The model's `Files`. It remembers what was asked for, which is what has to be watched."""

    def __init__(self, projects: Sequence[str]) -> None:
        """`projects` are the folders whose links need trust."""
        self.projects = projects
        self.asked: dict[str, bool] = {}
        self.listed: set[str] = set()
        self.mentions: dict[str, tuple[str, bool]] = {}
        """For a file that was only searched, the pattern and whether it was found."""
        self.unreadable: list[Finding] = []
        self._texts: dict[PurePath, str | None] = {}

    def exists(self, path: PurePath) -> bool:
        if (name := str(path)) not in self.asked:
            self.asked[name] = os.path.exists(name)
        return self.asked[name]

    def is_file(self, path: PurePath) -> bool:
        return self.exists(path) and os.path.isfile(path)

    def real(self, path: PurePath) -> PurePath:
        self.exists(path)  # So that the links on the way are watched.
        return PurePath(os.path.realpath(path))

    def folders(self, parent: PurePath, holding: str = "") -> list[str]:
        if not self.exists(parent):
            return []
        self.listed.add(folder := str(parent))
        try:
            names = os.listdir(folder)
        except OSError:
            return []
        # A root may hold thousands of skills, and `os.path` would take several times as long.
        ending = f"{os.sep}{holding or os.curdir}"
        return sorted(
            name for name in names if os.access(f"{folder}{os.sep}{name}{ending}", os.F_OK)
        )

    def text(self, path: PurePath) -> str | None:
        if path not in self._texts:
            self._texts[path] = self._read(str(path)) if self.exists(path) else None
        return self._texts[path]

    def mentions_the_same(self, path: str) -> bool:
        """Whether a file was only searched, and a new search would have the same result."""
        if path not in self.mentions or os.path.islink(path):
            return False
        (pattern, was_found), read = self.mentions[path], read_document(path)
        return isinstance(read, Document) and bool(re.search(pattern, read.text)) == was_found

    def is_outdated(self) -> bool:
        """Whether the disk would now give another answer than one that was given."""
        now = DiskFiles(self.projects)
        return any(os.path.exists(path) != existed for path, existed in self.asked.items()) or any(
            now.text(path) != text for path, text in self._texts.items()
        )

    def _read(self, path: str) -> str | None:
        found = read_guarded(path, self.projects)
        if isinstance(found, Document) and found.utf8 and "\0" not in found.text:
            return found.text
        fault = faults.not_utf8(found) if isinstance(found, Document) else found
        message = f"{sentence(fault.what)} Its settings are left out of account."
        self.unreadable.append(bad_setting(path, EMPTY, 0, message))
        return None
