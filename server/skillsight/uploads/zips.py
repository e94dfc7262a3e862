"""Writing a zip that depends on its files alone, and reading one without unpacking it."""

import os
import stat
import zipfile
import zlib
from collections.abc import Mapping
from io import BytesIO

from skillsight_model import limits
from skillsight_model.faults import files as faults
from skillsight_model.hosts import claude_ai
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.text import START

_UNIX = 3
_LARGEST_ZIP_BYTES = 50 * limits.MIB
_DAMAGE = (zipfile.BadZipFile, OSError, EOFError, ValueError, RuntimeError, zlib.error)


def zipped(files: Mapping[str, bytes], executable: set[str]) -> bytes:
    """Nothing is compressed, since builds of zlib differ in the bytes that they write."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_STORED) as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)  # Its date is the earliest that a zip can hold.
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, files[name])
    return packed.getvalue()


def read_zip(path: str) -> tuple[dict[str, int], Document | Fault | None]:
    """The size of each file, and the text of the SKILL.md if there is exactly one."""
    if not os.path.isfile(path):
        return {}, faults.unreadable_file("it is not a regular file")
    if (size := os.path.getsize(path)) > _LARGEST_ZIP_BYTES:
        what = f"the zip takes {size / limits.MIB:,.1f} MB, so it was not opened"
        cure = f"cut it down to {claude_ai.MOST_BYTES // limits.MIB} MB"
        return {}, faults.upload_refused(START, what, cure)
    try:
        with zipfile.ZipFile(path) as archive:
            members = {at.orig_filename: at for at in archive.infolist() if at.filename[-1:] != "/"}
            sizes = {name: member.file_size for name, member in members.items()}
            if len(found := claude_ai.skill_files(sizes)) != 1:
                return sizes, None
            return sizes, _text(archive, members[found[0]])
    except _DAMAGE as error:
        what = f"the file cannot be read as a zip ({error})"
        return {}, faults.upload_refused(START, what, "make one with `skillsight pack`")


def _text(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Document | Fault:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed with deflate")  # The others cannot be read in parts.
    with archive.open(member) as packed:
        data = packed.read(limits.FILE_BYTES + 1)
    return faults.past_file_limit() if len(data) > limits.FILE_BYTES else Document.decode(data)
