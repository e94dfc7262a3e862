"""Single files: reading one within the limits, and replacing one without risk to its content."""

import os
import stat
import sys
from collections.abc import Sequence
from pathlib import Path, PurePath

from skillsight_model import limits
from skillsight_model.faults import files as faults
from skillsight_model.findings import Finding
from skillsight_model.hosts.parsers.settings_files import bad_setting
from skillsight_model.machine import Machine, Platform, is_within
from skillsight_model.rules import Fault
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.wording import sentence
from skillsight_protocol.errors import SkillsightError

_PLATFORMS: dict[str, Platform] = {"win32": "windows", "darwin": "macos"}


def this_machine() -> Machine:
    return Machine(_PLATFORMS.get(sys.platform, "linux"), Path.home().resolve(), dict(os.environ))


def read_document(path: str, status: os.stat_result | None = None) -> Document | Fault:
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
    """Whether an untrusted project's file is a link to a file of another name outside it."""
    if os.path.basename(path) == os.path.basename(real) or any(
        is_within(real, top) for top in projects
    ):
        return False
    from skillsight.store.trust import is_trusted

    try:
        return any(is_within(path, top) and not is_trusted(top) for top in projects)
    except SkillsightError:  # A store that cannot be read grants no trust, and stops no scan.
        return True


def read_guarded(path: str, projects: Sequence[str]) -> Document | Fault:
    real = os.path.realpath(path)
    return faults.outside_link(real) if leads_outside(path, real, projects) else read_document(real)


def link_folder(link: str, target: str) -> None:
    """The link is relative, so that it holds in every clone of a project."""
    os.makedirs(parent := os.path.dirname(link), exist_ok=True)
    os.symlink(
        os.path.relpath(os.path.realpath(target), os.path.realpath(parent)),
        link,
        target_is_directory=True,
    )


def replace_file(path: str, data: bytes, read_only: bool = False) -> None:
    """Write beside the real file and rename, so that a failure leaves the old content whole."""
    import tempfile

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

    def __init__(self) -> None:
        self.projects: Sequence[str] = ()
        self.asked: dict[str, bool] = {}
        self.listed: set[str] = set()
        self.unreadable: list[Finding] = []
        self._texts: dict[PurePath, str | None] = {}

    def exists(self, path: PurePath) -> bool:
        if (name := str(path)) not in self.asked:
            self.asked[name] = os.path.exists(name)
        return self.asked[name]

    def is_file(self, path: PurePath) -> bool:
        return self.exists(path) and os.path.isfile(path)

    def real(self, path: PurePath) -> PurePath:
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

    def _read(self, path: str) -> str | None:
        found = read_guarded(path, self.projects)
        if isinstance(found, Document) and found.utf8 and "\0" not in found.text:
            return found.text
        fault = faults.not_utf8(found) if isinstance(found, Document) else found
        message = f"{sentence(fault.what)} Its settings are left out of account."
        self.unreadable.append(bad_setting(path, EMPTY, 0, message))
        return None
